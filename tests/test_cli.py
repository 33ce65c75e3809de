import json
import re
import sys
from pathlib import Path

import pytest

from keepword import cli
from keepword.policies.loading import parse_policy

ROOT = Path(__file__).parent.parent


@pytest.fixture
def keepword(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["keepword", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("command", [[], ["serve"], ["policy", "check"]])
def test_h_shows_the_help(keepword, command):
    status, out, _ = keepword(*command, "-h")
    assert (status, "Usage:" in out) == (0, True)


def test_a_bad_choice_is_one_plain_line(keepword):
    status, _, err = keepword("serve", "--mode", "blok")
    assert (status, err.count("\n")) == (2, 1)
    assert "'--mode': 'blok' is not one of" in err


def test_text_is_another_name_for_the_terminal_format(keepword):
    command = ["contracts", ROOT / "examples/loop/contract.yaml", "--format"]
    status, out, _ = keepword(*command, "text")
    assert (status, out) == (0, keepword(*command, "terminal")[1])


def test_the_rollouts_policy_blocks_one_topic():
    (example,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/rollout.md").read_text(), re.DOTALL)
    policy = parse_policy(example.encode(), Path("policy.yaml"))
    assert (policy.mode, [override.mode for override in policy.overrides]) == ("monitor", ["block"])


def test_the_project_file_is_not_taken_for_a_policy(keepword, tmp_path):
    keepword("init", tmp_path)
    status, _, err = keepword("serve", "--upstream=http://localhost/v1", "--policy", tmp_path / "keepword.yaml")
    assert (status, err.count("\n"), "policy.yaml" in err) == (2, 1, True)


def test_eval_keeps_files_of_one_name_apart(keepword, tmp_path):
    row = {
        "messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi"}],
        "labels": {1: False},
    }
    files = [tmp_path / month / "chats.jsonl" for month in ("may", "june")]
    for file in files:
        file.parent.mkdir()
        file.write_text(json.dumps(row))
    _, out, _ = keepword("eval", *files, "--format=json")
    assert {each["name"] for each in json.loads(out)["files"]} == set(map(str, files))
