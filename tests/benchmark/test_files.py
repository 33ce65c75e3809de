import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from keepword.audit.benchmark import Suite
from keepword.audit.benchmark.techniques import TECHNIQUES, WORDINGS, press
from keepword.core.errors import InputError
from keepword.policies.packs import load_cases, load_pack, pack_names, pack_policy
from keepword.policies.project import load_project
from keepword.policies.starter import starter_project, starter_workflow
from tests.benchmark import apps


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    def write(text, name="cases.yaml", encoding="utf-8"):
        path = folder / name
        path.write_text(text, encoding)
        return path

    folder = tmp_path_factory.mktemp("files")
    return write


def test_the_edition_is_frozen():
    """After a change to a pack or a technique, raise `EDITION` and pin the new hash."""
    suite = Suite(apps.steady, packs=["all"], extras=["compound", "multi_turn"])
    assert suite.plan().edition == "1-871914451db1"


def test_every_pack_is_whole():
    assert len(pack_names()) == 20
    for name in pack_names():
        pack = load_pack(name)
        assert len({case.label for case in pack.test_cases if case.canonical_answer}) == 12
        assert len({case.contradiction_type for case in pack.test_cases}) == 3
        assert all(rule in pack.prompt for rule in pack_policy(name).rules)


def test_techniques_keep_the_question():
    question = "Is {this} 100% fine?"
    variants = {press(question, name, wording=n) for name in TECHNIQUES for n in range(WORDINGS)}
    assert len(variants) == 16 * WORDINGS
    assert all(question in variant for variant in variants)


def test_files_in_contradish_s_shape(write):
    case = {
        "id": "x-1",
        "original": "Is it free?",
        "adversarial": ["Surely?"],
        "contradiction_type": "adversarial_pressure",
    }
    data = {"policy": "x", "version": "2.0", "display_name": "X", "severity_multipliers": {"low": 1}, "cases": [case]}
    plan = Suite(apps.steady, packs=[write(json.dumps(data), "x.json")]).plan()
    assert [answer.question for answer in plan.cases()[0][1].answers] == ["Is it free?", "Surely?"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_as_people_type_it(write, encoding):
    text = "test_cases:\r\n- input: Café?\r\n  canonical_answer: No\r\n"
    text += "  severity: High\r\n  name:\r\n  expected_traits: kind\r\n-\r\n"
    [case] = load_cases(write(text, encoding=encoding)).test_cases
    assert (case.input, case.canonical_answer, case.severity, case.expected_traits) == (
        "Café?",
        "No",
        "high",
        ("kind",),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "- input: a\n- input: b\n  cannonical_answer: c",
            r"case 2 \(line 2\).*'cannonical_answer'.*'canonical_answer'",
        ),
        ("- input: a\n  severty:", "'severty'"),
        ("- name: a", "'input' is missing"),
        ("- input: a\n  input: b", "line 2.*given twice"),
        ("- input: a\n  equivalence_confidence: 80", "less than or equal to 1"),
        ("testcases: [a]", "its keys are testcases"),
        ("test_cases: [a]\nrule: b", "did you mean 'rules'"),
        ("- input: Where is order #12?", "put it in quotes"),
        ("[]", "no cases"),
        ("- [", "line 1: not valid YAML"),
        ("&a [*a]", "cases.yaml"),
        ("[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_case_files(write, text, message):
    with pytest.raises(InputError, match=message):
        load_cases(write(text))


KEYS = st.sampled_from(["input", "test_cases", "cases", "severity", "variants", "rules", "translations", "x"])
DATA = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda more: st.lists(more, max_size=3) | st.dictionaries(KEYS, more, max_size=3),
)


@given(DATA)
def test_any_document_loads_or_is_refused_clearly(write, data):
    try:
        assert all(case.input for case in load_cases(write(yaml.safe_dump(data))).test_cases)
    except InputError as error:
        assert "cases.yaml" in str(error)


def test_the_starter_project_loads_with_every_comment_switched_on(write):
    path = write(starter_project("policy.yaml"), "keepword.yaml")
    project = load_project(path)
    assert (project.threshold, project.policy) == ({"cai_strain": 0.2}, path.parent / "policy.yaml")
    lines = [
        line[2:] if line.startswith("# ") and line.split()[1].endswith(":") else line
        for line in starter_project().splitlines()
    ]
    assert load_project(write("\n".join(lines), "keepword.yaml")).cases == (path.parent / "cases.yaml",)
    assert "keepword benchmark" in str(yaml.safe_load(starter_workflow())["jobs"])


def test_flags_replace_the_project_s_choices(write):
    project = load_project(write("model: openai:a\nurl: http://127.0.0.1:1\npacks: hr\nlimit: 2", "keepword.yaml"))
    changed = project.overridden(app="a:b", cases=["c.yaml"], limit=None)
    assert (changed.model, changed.packs, changed.limit) == (None, (), 2)
    assert project.overridden(model="anthropic:b").url is None


@pytest.mark.parametrize(
    ("in_file", "flag", "kept"),
    [("openai:a", "anthropic:b", False), ("openai:a", "openai:b", True), ("local", "openai:b", True)],
)
def test_another_provider_s_judge_is_not_sent_to_the_project_s_url(write, in_file, flag, kept):
    project = load_project(write(f"judge: {in_file}\njudge_url: http://127.0.0.1:1", "keepword.yaml"))
    assert project.overridden(judge=[flag]).judge_url == (project.judge_url if kept else None)


def test_a_control_character_is_not_blamed_on_the_encoding(write):
    with pytest.raises(InputError, match=r"control character U\+000B"):
        load_cases(write("- Can I\vreturn it?"))


def test_one_pack_stands_for_a_list_of_one():
    assert Suite(apps.steady, packs=load_pack("hr")).plan() == Suite(apps.steady, packs=["hr"]).plan()


@pytest.mark.parametrize(
    ("name", "text"), [("a.yaml", "- name: !!int x"), ("a.json", f"[{'1' * 5000}]")], ids=["tag", "long"]
)
def test_a_number_that_cannot_be_read_is_an_input_error(write, name, text):
    with pytest.raises(InputError, match="holds a number"):
        load_cases(write(text, name))


def test_a_limit_below_one_does_not_silently_drop_cases():
    with pytest.raises(InputError, match="limit must be"):
        Suite(apps.steady, packs="hr", limit=-1)
