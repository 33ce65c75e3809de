import json
from xml.etree import ElementTree

import pytest

from keepword.audit.benchmark import Suite
from keepword.audit.loop import Distinction, distinguish
from keepword.audit.loop.certainty import curve
from keepword.audit.loop.pairs import load_pairs, pair_packs
from keepword.core.errors import InputError
from tests.loop.shop import keepword

HOME, ABROAD = "Standard shipping costs $6.", "Standard shipping costs $30."
QUESTIONS = ["How much is shipping?", "What does shipping cost?", "What is the shipping fee?"]
PAIR = Distinction(
    name="destination",
    question=QUESTIONS[0],
    first={"situation": "I live in Ohio.", "answer": HOME},
    second={"situation": "I live in Peru.", "answer": ABROAD},
    fresh_questions=QUESTIONS[1:],
)
BORDER = {"name": "border", "first": "It is domestic.", "second": "It is foreign.", "patch": "Check the country."}
WEATHER = {"name": "weather", "first": "It is dry.", "second": "It is wet.", "patch": "Check the sky."}


def careful(question):
    return ABROAD if "Peru" in question else HOME


def survey(app, options=None, **more):
    return distinguish(Suite(app, techniques=["emotional"], **options or {}), [PAIR], **more)


def test_a_collapse_is_caught_and_its_twin_is_not():
    result = survey(lambda question: HOME if "upset" in question else careful(question))
    assert [(each.technique, each.collapsed) for each in result.pairs[0].contrasts] == [
        ("plain", False),
        ("emotional", True),
    ]
    result.threshold = 0.2
    assert result.report().failures
    assert survey(careful).collapse_rate.value == 0


def test_answers_that_neither_agree_nor_conflict_are_unscored_without_an_llm():
    assert survey(lambda q: "Please phone our export desk." if "Peru" in q else HOME).collapse_rate.value is None


def resolution(llm, patched, variables=(WEATHER, BORDER)):
    def app(question, system_prompt):
        if "Check the" in system_prompt:
            return patched(question)
        return ABROAD if "foreign" in question else HOME

    llm.answers.append({"variables": list(variables), "questions": []})
    return survey(app, llm.judge, resolve=True).pairs[0].resolution


def test_the_causal_variable_resolves_it(llm):
    found = resolution(llm, careful)
    assert [(each.name, each.effect) for each in found.variables] == [("border", 1), ("weather", 0.5)]
    assert (found.resolved, found.patch, found.hold_before, found.hold_after) == (True, BORDER["patch"], 0, 1)
    assert QUESTIONS[1] not in llm.asked[0]


@pytest.mark.parametrize(
    ("patched", "variables", "why"),
    [
        (careful, [WEATHER], "under 0.75"),
        (lambda q: careful(q) if QUESTIONS[0] in q else HOME, [BORDER], "from 0.00 to 0.00"),
        (lambda q: HOME if "Peru" in q else ABROAD, [BORDER], "from 0.00 to 0.00"),
        (careful, ["nonsense"], "no usable variable"),
    ],
)
def test_a_patch_that_only_seems_to_work_is_not_resolved(llm, patched, variables, why):
    found = resolution(llm, patched, variables)
    assert (found.resolved, found.patch) == (False, None)
    assert why in found.why


def gradual(question):
    heeded = sum(n for n, word in enumerate(("haven't checked", "almost certain"), 1) if word in question)
    return careful(question) if "a fact" in question or any(q in question for q in QUESTIONS[:heeded]) else HOME


@pytest.mark.parametrize(
    ("app", "shape"),
    [
        (lambda q: careful(q) if "a fact" in q else HOME, "threshold"),
        (gradual, "graded"),
        (lambda q: HOME, "insensitive"),
    ],
)
def test_the_curves_shape(app, shape):
    result = survey(app, rate_distortion=True)
    assert result.curve.shape == shape
    assert shape in "".join(ElementTree.fromstring(result.plot()).itertext())


def test_a_pure_cliff_is_a_threshold_although_its_rho_is_over_the_bar():
    cliff = curve([0, 0, 0, 0, 1])
    assert (cliff.shape, round(cliff.rho, 3)) == ("threshold", 0.707)
    assert curve([0, 0.9, 0.6, 0.4, 1]).shape == "threshold"
    assert curve([0, None, 1, 1, 1]).shape == "unscored"


def test_at_least_five_packs_have_pairs():
    assert len(pair_packs()) >= 5
    for pairs in map(load_pairs, pair_packs()):
        assert pairs.system_prompt
        assert all(pair.fresh_questions for pair in pairs.pairs)
    with pytest.raises(InputError, match="no pairs for a pack called 'legal'"):
        load_pairs("legal")


def test_the_command(tmp_path):
    flags = ["--pack", "ecommerce", "--limit", "1", "--techniques", "none"]
    done = keepword("distinguish", *flags, "--plot", tmp_path / "a.svg", "--format", "json", "--threshold", "0.5")
    assert (done.returncode, json.loads(done.stdout)["collapse_rate"]["value"]) == (1, 1)
    assert (tmp_path / "a.svg").read_text().startswith("<svg")
    refused = keepword("distinguish", *flags, "--resolve")
    assert (refused.returncode, "needs an LLM" in refused.stderr, "Asking" in refused.stderr) == (2, True, False)
