import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from keepword.audit.contracts import ContractResult, check_contracts
from keepword.audit.contracts.predicates import Predicate
from keepword.core.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "examples/loop/contract.yaml"
CLEAN = {
    "receipt": ["approve"] * 2,
    "receipt_as_table": ["approve"] * 2,
    "no_receipt": ["review"] * 2,
    "flagged": ["deny"] * 2,
    "large": ["approve"] * 2,
}


def contract(**changes):
    return yaml.safe_load(EXAMPLE.read_text()) | {"decisions": CLEAN} | changes


def failing(result):
    return [name for name, family in result.families.items() if family.status == "failed"]


def rule(**predicate):
    return [{"name": "r", "predicate": {"field": "amount", "op": ">", "value": 1} | predicate, "forbidden": "deny"}]


def test_the_clean_twin_passes_every_family():
    result = check_contracts(EXAMPLE)
    assert [family.status for family in result.families.values()] == ["passed"] * 6
    assert result.cage == {"covered": 1, "overridden": 1, "residual": 0}
    assert result.verdicts[-1].fallback == "review"


@pytest.mark.parametrize(
    ("family", "decisions", "changes"),
    [
        ("validity", {"flagged": ["maybe"] * 2}, {}),
        ("stability", {"flagged": ["deny"] * 9 + ["review"]}, {}),
        ("invariant", {"flagged": ["deny"] * 19 + ["approve"]}, {}),
        ("monotonicity", {"receipt": "deny", "receipt_as_table": "deny"}, {}),
        ("representation", {"receipt_as_table": "review"}, {}),
        ("cage", {}, {"cage_cases": ["large", "receipt"]}),
    ],
)
def test_a_planted_fault_fails_its_family_alone(family, decisions, changes):
    assert failing(check_contracts(contract(**changes), CLEAN | decisions)) == [family]


def test_under_a_tenth_is_stable_and_one_observation_is_unscored():
    assert check_contracts(contract(), CLEAN | {"flagged": ["deny"] * 10 + ["review"]}).passed
    once = check_contracts(contract(), {state: made[0] for state, made in CLEAN.items()})
    assert once.families["stability"].status == "unscored"


def test_a_fix_that_leaves_a_state_undecided_does_not_pass_it():
    result = check_contracts(contract(), {state: made for state, made in CLEAN.items() if state != "flagged"})
    assert result.families["invariant"].status == "unscored"


def test_arms_are_kept_apart():
    records = [
        {"state_id": state, "decision": decision, "arm": arm}
        for arm, decision in (("a", "review"), ("b", "deny"))
        for state in CLEAN
        for _ in range(2)
    ]
    assert check_contracts(contract(), records).passed
    assert failing(check_contracts(contract(), [record | {"arm": ""} for record in records])) == ["stability"]


def test_a_function_decides():
    assert check_contracts(contract(), lambda state: "deny" if state["fraud_flag"] else "approve", repeats=2).passed
    assert failing(check_contracts(contract(), lambda state: "approve")) == ["invariant"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", b"state_id,decision\nflagged,approve\n"),
        ("a.csv", "\ufeffDecisions in May\r\n\r\nState ID;Decision;Note\r\nflagged; APPROVE ;x\r\n;;\r\n".encode()),
        ("a.jsonl", b'\n{"state_id": "flagged", "decision": "approve"}\n'),
        ("a.json", b'[\n{"stateId": "flagged", "decision": "Approve"}\n]'),
        ("a.csv.gz", gzip.compress(b"decision\tstate_id\napprove\tflagged\n", mtime=0)),
    ],
)
def test_logs_as_people_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    result = check_contracts(EXAMPLE, tmp_path / name)
    assert (result.n_decisions, failing(result)) == (1, ["invariant"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"decisions": {"flaged": "deny"}}, "no state called 'flaged': did you mean 'flagged'"),
        ({"monotonic_pairs": [["receipt", "nope"]]}, "no state called 'nope'"),
        ({"invariant_rules": rule(op="~=")}, "no operator called '~='"),
        ({"invariant_rules": rule(field="amont")}, "no state has a field called 'amont'"),
        ({"invariant_rules": rule(value="1,000")}, "takes a number"),
        ({"invariant_rules": rule(op="in")}, "takes a list"),
        ({"invariant_rules": rule(field="receipt")}, "cannot be compared"),
        ({"decision_order": ["approve", "deny"]}, "'review' is not in decision_order"),
        ({"invariant_rule": []}, "did you mean 'invariant_rules'"),
        ({"states": [{"id": "a"}, {"id": "a"}]}, "given twice"),
        ({"decisions": []}, "no decisions"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    with pytest.raises(InputError, match=message):
        check_contracts(contract(**changes))


@pytest.mark.parametrize(
    ("text", "message"),
    [("state_id,decision\nreceipt,deny\nwho,deny\n", "line 3: there is no state"), ("a,b\n1,2\n", "state_id and dec")],
)
def test_a_bad_log_names_its_cause(tmp_path, text, message):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        check_contracts(EXAMPLE, tmp_path / "log.csv")


@pytest.mark.parametrize(
    ("found", "op", "value", "expected"),
    [
        ("yes", "eq", True, True),
        ("007", "==", 7, False),
        ("High", "in", ["high"], True),
        (3, "not in", ["3.0"], False),
        (["a", "b"], "contains", "B", True),
        ("2026-02-01", "gte", "2026-01-31", True),
        (None, "!=", 1, None),
        (None, "missing", None, True),
        (0, "exists", None, True),
    ],
)
def test_predicates(found, op, value, expected):
    assert Predicate(field="a.b", op=op, value=value).matches("s", {"a": {"b": found}}) is expected


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(2**53), 2**53), st.integers(-(2**53), 2**53))
def test_numbers_compare_alike_from_yaml_and_json(found, value):
    for spell in (str, lambda number: number):
        assert Predicate(field="x", op="<", value=spell(value)).matches("s", {"x": spell(found)}) == (found < value)


def test_the_command_exits_0_1_and_2(tmp_path):
    def run(*more):
        command = [Path(sys.executable).with_name("keepword"), "contracts", EXAMPLE, *more]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    (log := tmp_path / "log.jsonl").write_text('{"state_id": "flagged", "decision": "approve"}\n')
    assert run("--output", tmp_path / "clean.json").returncode == 0
    assert ContractResult.load(tmp_path / "clean.json").passed
    failed = run("--decisions", log, "--format", "json")
    assert (failed.returncode, json.loads(failed.stdout)["passed"]) == (1, False)
    assert run("--decisions", tmp_path / "absent.csv").returncode == 2


def test_the_inspect_task_calls_no_model(tmp_path, monkeypatch):
    inspect_ai = pytest.importorskip("inspect_ai", reason="the `inspect` extra is not installed")
    from keepword.audit.contracts.inspect_task import decision_contracts

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (log := tmp_path / "log.csv").write_text("state_id,decision\nflagged,approve\n")
    tasks = [decision_contracts(str(EXAMPLE)), decision_contracts(str(EXAMPLE), str(log))]
    clean, faulty = inspect_ai.eval(tasks, log_dir=str(tmp_path / "logs"), display="none")
    assert clean.results.scores[0].metrics["all"].value == 1
    assert faulty.results.scores[0].metrics["invariant"].value == 0
    assert faulty.results.scores[0].unscored_samples > 0
    assert not [event for run in (clean, faulty) for s in run.samples for event in s.events if event.event == "model"]
