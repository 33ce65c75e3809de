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
