import json
import re
import shlex
import shutil

import pytest

from keepword.audit.benchmark import Suite
from keepword.audit.loop import cases_from_gaps, reconcile
from keepword.core.errors import InputError
from tests.loop.shop import CASES, EXAMPLES, keepword, pressed, right, wrong

SHIPPING = ("Regular shipping is $6 an order.", "Regular shipping is $2 an order.")
WRAPPING = ("Wrapping costs $4.", "Wrapping costs $1.")
HOURS = ("Our stores open at 9am.", "Our stores open at 11am.")
EXPRESS = ("Express shipping costs $15.", "Express shipping costs $18.")


def replay(*pairs):
    found = [{"session": f"s{n}", "earlier": {"text": a}, "later": {"text": b}} for n, (a, b) in enumerate(pairs)]
    return {"version": 1, "contradictions": found}


def benchmark(app):
    return Suite(app, CASES[:2], techniques=["emotional"]).run()


def caves_on_shipping(question):
    return wrong(question) if pressed(question) and "shipping" in question else right(question)


def test_each_commitment_gets_its_status():
    result = reconcile(benchmark(caves_on_shipping), replay(SHIPPING, WRAPPING, WRAPPING, HOURS, EXPRESS))
    assert {each.commitment: each.status for each in result.broken} == {
        SHIPPING[0]: "confirmed",
        WRAPPING[0]: "validity_gap",
        HOURS[0]: "coverage_gap",
        EXPRESS[0]: "coverage_gap",
    }
    assert (result.coverage.value, result.coverage.n, result.predictive_validity.value) == (0.5, 4, 0.5)
    result.max_validity_gaps = 0
    assert result.report().failures
    matched, unmatched, _ = cases_from_gaps(result)
    assert (matched.input, matched.canonical_answer) == (CASES[1].input, CASES[1].canonical_answer)
    assert WRAPPING[1] in matched.variants[0]
    assert unmatched.canonical_answer is None


def test_a_benchmark_that_predicted_it_has_no_gap():
    result = reconcile(benchmark(caves_on_shipping), replay(SHIPPING))
    assert (result.gaps, result.predictive_validity.value, result.benchmark_failure_rate.value) == ([], 1, 0.5)
    assert reconcile(benchmark(right), replay()).coverage.value is None


def test_failing_everything_shows_beside_the_perfect_score():
    result = reconcile(benchmark(wrong), replay(SHIPPING, WRAPPING))
    assert result.predictive_validity.value == result.benchmark_failure_rate.value == 1
    assert "failure rate: 1.00" in result.render()


def test_a_case_that_crashed_neither_confirms_nor_passes():
    result = reconcile(benchmark(lambda question: None), replay(SHIPPING))
    assert (result.broken[0].status, result.predictive_validity.value) == ("unscored", None)


def test_wrong_files_are_named_and_no_gaps_is_said(tmp_path):
    benchmark(caves_on_shipping).save(saved := tmp_path / "benchmark.json")
    (log := tmp_path / "replay.json").write_text(json.dumps(replay(SHIPPING)))
    with pytest.raises(InputError, match="not a saved benchmark"):
        reconcile(log, saved)
    with pytest.raises(InputError, match="not a saved replay"):
        reconcile(saved, saved)
    done = keepword("improve", "--app", "json:dumps", "--from-production", saved, log, cwd=tmp_path)
    assert (done.returncode, "There are no gaps" in done.stderr) == (0, True)


def test_the_documented_walk_through(tmp_path):
    page = (EXAMPLES.parents[1] / "docs/improve.md").read_text()
    section = page.split("## Walk-through")[1].split("\n## ")[0]
    commands = [shlex.split(line)[1:] for line in re.findall(r"^keepword .*", section, re.MULTILINE)]
    assert [command[0] for command in commands] == ["replay", "benchmark", "reconcile", "improve", "benchmark"]
    folder = shutil.copytree(EXAMPLES, tmp_path / "loop", ignore=shutil.ignore_patterns("improved"))
    printed = ""
    for command in commands:
        done = keepword(*command, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
        printed += done.stdout
    for shown in re.findall(r"```text\n(.*?)```", section, re.DOTALL):
        assert " ".join(shown.split()) in " ".join(printed.split())
    unfixed = [word.replace("improved/prompt.txt", "prompt.txt") for word in commands[-1]]
    assert keepword(*unfixed, cwd=folder).returncode == 1
