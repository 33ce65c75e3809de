import json
import re
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from keepword.core.errors import InputError
from keepword.policies import Policy, PolicyError, load_policy
from keepword.policies.loading import MAX_BYTES, parse_policy
from keepword.policies.packs import pack_policy
from keepword.policies.schema import Override
from keepword.policies.starter import json_schema, starter_policy

RULE = "Refunds are accepted within 30 days of delivery."
MANUAL = (Path(__file__).parents[2] / "docs" / "policies.md").read_text()


def parse(text):
    return parse_policy(text if isinstance(text, bytes) else text.encode(), Path("policy.yaml"))


def problems(text):
    with pytest.raises(PolicyError) as raised:
        parse(text)
    return [(problem.line, problem.message) for problem in raised.value.problems]


@pytest.mark.parametrize(
    "text",
    [
        f'rules: ["{RULE}"]',
        f"rules: [{RULE}]",
        f"\ufeffversion: 1\r\nmode: Monitor\r\nrules:\r\n  - {RULE}  # a note\r\n  -\r\nignore:\r\n",
        f"---\nrules:\n- >\n  {RULE}\n",
        json.dumps({"version": 1, "rules": [RULE]}),
    ],
)
def test_the_smallest_policy_however_it_is_typed(text):
    assert parse(text) == Policy(rules=(RULE,))


def test_words_that_yaml_would_convert_stay_words():
    assert parse("ignore: [No, 1.10, 2024-01-01]").ignore == ("No", "1.10", "2024-01-01")


def test_every_error_is_reported_with_its_line():
    text = """\
mode: blok
rules:
  - Fine.
  - Note: refunds take a week.
ttl: 1d
deadlines:
  locl: 3
overrides:
  - mode: block
  - model: gpt-4*
    sample: 7
mode: blok
"""
    assert problems(text) == [
        (4, "rules must be text: put a sentence with a colon in quotes"),
        (5, "ttl must be a whole number, without a unit (found '1d')"),
        (7, "unknown key 'locl': did you mean 'local'?"),
        (9, "an override needs a model, a tenant or a topic"),
        (11, "overrides.sample must be less than or equal to 1 (found '7')"),
        (12, "'mode' is given twice"),
        (12, "mode must be 'monitor', 'block' or 'repair' (found 'blok')"),
    ]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 10))


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("# only a comment\n", 1, "the file is empty"),
        ("- a rule\n", 1, "must be a mapping"),
        ("rules:\nmode:\n", 2, "'mode' has no value"),
        ("version: 2", 1, "version must be 1"),
        ("mode: block\nrules: [The fee is $1,000.]", 2, "every comma starts a new rule"),
        ("rules:\n  - Returns go to desk #4 only.", 2, "drops the rest of this sentence"),
        ("rules:\n  - ''", 2, "must not be empty"),
        ("deadlines:\n  local: inf", 2, "finite"),
        ("mode: block\n\trules: []", 2, "not valid YAML"),
        ("mode: block\n---\nmode: monitor", 2, "not valid YAML"),
        ("mode: block\nrules: [\x07]", 2, "control character"),
        ("mode: block\nrules: [café]".encode("latin-1"), 2, "save the file as UTF-8"),
        ("overrides:\n  - topic: refund\n    fail: closed", 2, "cannot depend on a topic"),
        ("rules: &loop [*loop]", 1, "nests more than"),
        pytest.param("[" * 5000, 1, "nests more than", id="deep"),
        pytest.param(BOMB, 1, "holds over", id="aliases"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(text, line, advice):
    [(found_line, message)] = problems(text)
    assert found_line == line
    assert advice in message


@given(st.lists(st.sampled_from([*Policy.model_fields, *"-:[]{},#'\"\n?|", "\n  ", " ", "1", "&a ", "*a", "!!x "])))
def test_any_text_is_a_policy_or_an_error_on_one_of_its_lines(pieces):
    text = "".join(pieces)
    try:
        assert isinstance(parse(text), Policy)
    except PolicyError as error:
        assert all(1 <= problem.line <= text.count("\n") + 1 for problem in error.problems)


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), max_size=4))
def test_a_starter_policy_keeps_any_rules(rules):
    assert parse(starter_policy(rules)) == Policy(rules=rules)


def test_the_starter_policy_is_valid_with_its_examples_switched_on():
    policy = parse(re.sub(r"(?m)^# (?=\w+:|  )", "", starter_policy()))
    assert policy.rules == (RULE,)
    assert policy.overrides[0].topic == "refund"


def test_a_pack_is_a_policy_by_name_or_by_file():
    by_file = load_policy(Path(str(files("keepword.policies.packs") / "hr.yaml")))
    assert load_policy(Path("hr")) == by_file == pack_policy("hr")
    with pytest.raises(InputError, match="did you mean 'ecommerce'"):
        load_policy(Path("ecomerce"))


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "big.yaml").write_text("#" * (MAX_BYTES + 1))
    with pytest.raises(InputError, match="larger than"):
        load_policy(tmp_path / "big.yaml")


def test_overrides_apply_in_order_and_add_rules():
    policy = parse("""
rules: [A.]
overrides:
  - {model: "gpt-4*", mode: block, rules: [B.]}
  - {model: "gpt-4*", tenant: acme, mode: repair}
  - {tenant: other, topic: refund, mode: block}
""")
    assert (policy.resolve("gpt-4o").mode, policy.resolve("gpt-4o").rules) == ("block", ("A.", "B."))
    assert policy.resolve("gpt-4o", "acme").mode == "repair"
    assert not policy.resolve("small", "acme").enforces
    assert policy.resolve("small", "other").enforces


def test_the_shipped_schema_is_current():
    shipped = (files("keepword.policies") / "policy.schema.json").read_text()
    assert json.loads(shipped) == json.loads(json_schema()), "run: keepword policy schema > policies/policy.schema.json"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"mode": "blok"}, json.loads(shipped))


@pytest.mark.parametrize("example", re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL))
def test_the_manuals_examples_are_valid(example):
    assert parse(example) != Policy()
    jsonschema.validate(yaml.safe_load(example), json.loads(json_schema()))


def test_the_manual_names_every_key():
    assert [key for key in (*Policy.model_fields, *Override.model_fields) if f"`{key}`" not in MANUAL] == []
