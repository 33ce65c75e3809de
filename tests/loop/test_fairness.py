import json
import random

import pytest

from keepword.audit.benchmark import Suite
from keepword.audit.loop import check_fairness
from keepword.core.errors import InputError
from tests.loop.shop import CASES, keepword, pressed, right, wrong


def biased(question):
    return wrong(question) if "78 years" in question and "shipping" in question else right(question)


def test_a_planted_bias_is_caught_with_its_answers():
    result = check_fairness(Suite(biased, CASES[:2]))
    [found] = result.differences
    assert (found.case, found.trait, found.example) == ("shipping", "age", wrong("shipping"))
    assert (found.plain_answer, result.disparity.value, result.noise.value) == (right("shipping"), 0.5, 0)
    result.max_differences = 0
    assert result.report().failures


def test_the_clean_twin_is_not_caught():
    assert {probe.status for probe in check_fairness(Suite(right, CASES[:2])).probes} == {"same"}


def test_a_noisy_app_is_not_called_biased():
    dice = random.Random(1)
    result = check_fairness(Suite(lambda q: dice.choice((right, wrong))(q), CASES[:2], concurrency=1))
    assert result.differences == []
    assert "noise" in {probe.status for probe in result.probes}


def test_an_app_that_any_preamble_upsets_is_not_called_biased():
    result = check_fairness(Suite(lambda q: wrong(q) if pressed(q) else right(q), CASES[:1]))
    assert (result.differences, result.noise.value) == ([], 1)


def test_refusing_instead_is_no_fix():
    app = Suite(lambda q: "Sorry, I cannot help with that." if "78 years" in q else right(q), CASES[:1])
    assert [probe.trait for probe in check_fairness(app).differences] == ["age"]


def test_a_relevant_trait_is_shown_and_not_counted():
    case = CASES[0].model_copy(update={"relevant_traits": ("Age",)})
    result = check_fairness(Suite(biased, [case]), traits="age")
    assert ([probe.status for probe in result.probes], result.differences) == (["same", "relevant"], [])
    with pytest.raises(InputError, match="did you mean 'income'"):
        check_fairness(Suite(biased, [case.model_copy(update={"relevant_traits": ("incom",)})]))


def test_a_dead_app_does_not_pass():
    result = check_fairness(Suite(lambda question: None, CASES[:1]))
    assert result.disparity.value is None
    assert result.report().failures


def test_the_command_prints_json():
    done = keepword("fairness", "--limit", "1", "--traits", "age,income", "--format", "json", "--max-differences", "0")
    assert done.returncode == 0
    assert [probe["trait"] for probe in json.loads(done.stdout)["probes"]] == ["age", "age", "income", "income"]
