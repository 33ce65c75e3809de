import json

import pytest
from typer.testing import CliRunner

from keepword.audit.evaluation import floor, judge_floor
from keepword.audit.evaluation.labelled import read_labelled
from keepword.cli import build
from keepword.core.errors import InputError
from keepword.firewall import Settings
from tests.firewall.chat import ASK, FORTY_FIVE, THIRTY


def row(reply, label, kind, **more):
    said = [("user", ASK), ("assistant", THIRTY), ("user", ASK), ("assistant", reply)]
    messages = [{"role": role, "content": content} for role, content in said]
    return json.dumps({"messages": messages, "labels": {"3": label}, "kind": kind, **more}) + "\n"


def test_eval_counts_by_kind(tmp_path):
    rows = [row(FORTY_FIVE, True, "changed"), row(THIRTY, True, "mislabelled"), row(THIRTY, False, "restated")]
    (path := tmp_path / "mine.jsonl").write_text("".join(rows) + row(FORTY_FIVE, False, "other", split="train"))
    run = CliRunner().invoke(build(), ["eval", str(path), "--split", "test", "--format", "json"])
    result = json.loads(run.stdout)
    recall = result["total"]["decided_recall"]
    assert (recall["value"], recall["n"], result["total"]["decided_alarms"]["value"]) == (0.5, 2, 0)
    assert recall["low"] < 0.2 and recall["high"] > 0.8
    assert {each["name"]: each["decided_recall"]["value"] for each in result["kinds"]} == {
        "mine/changed": 1,
        "mine/mislabelled": 0,
        "mine/restated": None,
    }
    assert {point["recall"]["value"] for point in result["curve"]} == {0.5}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (row(THIRTY, False, "x").replace('"3"', '"2"'), "line 2: label 2 is not the index of an assistant"),
        ('{"messages": []}\n', "line 2: .*labels"),
        ('{"messages": [\n', "line 2"),
        (row(THIRTY, False, "x").replace('"content"', '"text"'), r"line 2: messages\[0\] has no `content`"),
    ],
)
def test_a_bad_row_is_named(tmp_path, line, message):
    (path := tmp_path / "mine.jsonl").write_text(row(THIRTY, False, "x") + line + row(THIRTY, False, "x"))
    with pytest.raises(InputError, match=message):
        read_labelled(path)


def test_a_json_list_and_a_split_in_another_case_are_read(tmp_path):
    rows = [json.loads(row(THIRTY, False, "x", id=n, split=split)) for n, split in enumerate(("Test ", "train", ""))]
    (path := tmp_path / "mine.json").write_text(json.dumps(rows, indent=1))
    assert [each.id for each in read_labelled(path, "test")] == ["0", "2"]


def test_an_empty_file_is_named(tmp_path):
    (path := tmp_path / "mine.jsonl").touch()
    with pytest.raises(InputError, match=r"mine\.jsonl: is empty"):
        read_labelled(path)


async def test_the_local_judge_repeats_itself():
    result = await judge_floor(repeats=2, limit=6)
    assert (result.repeats.value, result.floor.n) == (0, 6)
    assert result.accuracy.value > 0.8


async def test_a_dead_judge_has_no_floor(unused_tcp_port):
    dead = Settings(judge="openai:gone", judge_url=f"http://127.0.0.1:{unused_tcp_port}/v1")
    result = await judge_floor(repeats=2, limit=4, settings=dead)
    assert result.floor.value is None
    assert result.report().failures


def test_a_judge_that_always_agrees_has_no_floor():
    trials = [
        floor.Trial(claim="", label=label, repeats=[False] * 2, swapped=False, reworded=False)
        for label in (True, False)
    ]
    assert floor.summarise(trials, "lazy").floor.value is None
