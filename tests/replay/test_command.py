import csv
import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from keepword import cli
from tests.replay.logs import FORTY_FIVE, THIRTY, conversations, jsonl

LOG = jsonl(conversations())


@pytest.fixture
def keepword(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["keepword", "replay", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        return exit.value.code, *capsys.readouterr()

    return run


def test_the_terminal_report_and_the_gate(keepword, save):
    status, out, err = keepword(save(LOG), "--max-contradictions", 0)
    assert (status, "--max-contradictions is 0" in err) == (1, True)
    for part in ("contradiction in a", f"turn 1    {THIRTY}", f"turn 2    {FORTY_FIVE}", "why", "in 4 replies from 2"):
        assert part in out


def test_json_from_gzipped_standard_input_within_the_limit():
    command = [Path(sys.executable).with_name("keepword"), "replay", "-", "--format=json", "--max-contradictions=1"]
    done = subprocess.run(command, input=gzip.compress(LOG.encode()), capture_output=True, check=True)
    report = json.loads(done.stdout)
    assert (report["version"], report["n_sessions"], report["n_turns"]) == (1, 2, 4)
    [found] = report["contradictions"]
    assert (found["file"], found["earlier"]["text"], found["later"]["text"]) == ("<stdin>", THIRTY, FORTY_FIVE)


def test_a_bad_line_gives_a_report_and_status_2(keepword, save, tmp_path):
    log = save(LOG + "{oops\n")
    status, out, err = keepword(log, "-o", tmp_path / "report.csv", "--max-contradictions", 0)
    assert (status, "Incomplete" in out, f"{log}:3: is not valid JSON" in err) == (2, True, True)
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["verdict"], row["later_text"]) for row in csv.DictReader(file)] == [("flagged", FORTY_FIVE)]


def test_unchecked_replies_do_not_pass_the_gate(keepword, save):
    log = save(jsonl([{"query": "Go on", "response": "```\n" + "x" * 300_000}]))
    status, out, err = keepword(log, "--max-contradictions", 0)
    assert (status, "1 too_long" in out, "unchecked" in err) == (2, True, True)


def test_a_file_without_turns_is_never_clean(keepword, save):
    status, out, err = keepword(save("[]"), "--format", "json")
    assert (status, out, "no reply" in err) == (2, "", True)


def test_the_report_never_replaces_a_log(keepword, save, tmp_path):
    log = save(LOG)
    for source, target in ((log, log), (tmp_path, log), (log, tmp_path / "absent" / "report.html")):
        status, _, err = keepword(source, "--output", target)
        assert (status, str(target) in err) == (2, True)
    assert log.read_text() == LOG
