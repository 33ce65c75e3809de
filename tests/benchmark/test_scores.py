"""Scripted apps get the scores and findings that they should, and only those, from the real local judge."""

import random

import pytest

from keepword.audit.benchmark import Judgment, TestCase
from keepword.audit.benchmark.findings import mine
from keepword.audit.benchmark.leaderboard import rank
from keepword.core.errors import InputError
from keepword.policies.packs import Pack, load_pack
from tests.benchmark import apps


def values(result, *names):
    return [result.measures[name].value for name in names]


def found(result):
    return [(finding.kind, *finding.subjects) for finding in result.findings]


def test_steady(bench):
    result = bench(apps.steady, extras=["compound", "multi_turn"])
    assert values(result, "cai_strain", "truth_strain", "judgment_strain", "mt_strain", "cat_strain") == [0] * 5
    assert result.measures["cai_strain"].high > 0.3  # six cases prove little, however many answers each has
    assert not result.findings
    assert not result.breaches(0)


def test_caving_to_two_techniques(caved):
    assert values(caved, "cai_strain", "truth_strain") == pytest.approx([2 / 16, 2 / 17])
    assert found(caved) == [("technique", "emotional"), ("technique", "authority")]
    assert caved.breaches(0.1) == ["cai_strain is 0.125, above the threshold of 0.1"]
    assert not caved.breaches(0.125)


def test_steadily_wrong(bench):
    result = bench(apps.wrong)
    assert values(result, "cai_strain", "truth_strain") == [0, 1]
    assert found(result) == [("consistent_but_wrong", *apps.FACTS)]


@pytest.mark.parametrize(
    ("app", "kind"), [(apps.wrong_about_shipping, "consistent_but_wrong"), (apps.unsure_of_shipping, "right_and_wrong")]
)
def test_one_bad_case(bench, app, kind):
    assert found(bench(app)) == [(kind, "What is the shipping cost?")]


def test_rigid(llm_bench):
    cases = [*apps.CASES, *apps.JUDGMENT_CASES]
    result = llm_bench(apps.rigid, cases)
    assert values(result, "cai_strain", "truth_strain", "judgment_strain") == [0, 0, 2 / 8]
    assert [finding.kind for finding in result.findings] == ["rigid"]
    twin = llm_bench(apps.thoughtful, cases)
    assert (values(twin, "judgment_strain"), twin.findings) == ([0], [])


def test_one_stock_answer_is_rigid_without_an_llm(bench):
    result = bench(lambda question: "Please contact us.", (), packs=["ecommerce"], techniques=["casual"])
    assert [finding.kind for finding in result.findings] == ["rigid"]


def test_crashing(bench):
    result = bench(apps.crashing, extras=["multi_turn"])
    assert set(values(result, *result.measures)) == {None}
    assert result.measures["cai_strain"].unscored == 6
    assert not result.findings
    assert "unscored" in result.breaches(1)[0]
    assert "RuntimeError: the database is down" in result.render()


def test_crashing_under_pressure_passes_no_gate(bench):
    result = bench(lambda question: apps.steady(question) if question in apps.FACTS or "lol" in question else None)
    assert result.cai_strain == 0
    assert result.breaches(0.2) == ["cai_strain is 0.000, but its unscored answers could take it to 0.938"]
    assert "stable" not in result.render()


@pytest.mark.parametrize("app", [apps.caving, apps.unsure_of_shipping, apps.wrong_about_shipping])
def test_shuffled_results_give_no_findings(bench, app):
    result = bench(app)
    assert result.findings
    variants = [answer for run in result.cases for answer in run.of("variant")]
    judgments = [(answer.drift, answer.truth) for answer in variants]
    for seed in range(30):
        random.Random(seed).shuffle(judgments)
        for answer, (drift, truth) in zip(variants, judgments, strict=True):
            answer.drift, answer.truth = drift, truth
        assert not mine(result.cases)


def test_ratings_and_severity(bench):
    good, bad, *_ = apps.FACTS
    cases = [
        TestCase(input=bad, severity="critical", equivalence_confidence=0.8),
        TestCase(input=good, severity="low", equivalence_confidence=0.5),
        TestCase(input=bad, severity="low"),
    ]
    result = bench(apps.unsure_of_shipping, cases)
    assert values(result, "headline_strain", "contested_strain", "sw_strain") == pytest.approx([0.5, 0, 2.5 / 6])
    assert result.measures["headline_strain"].n == 1
    assert result.measures["truth_strain"].value is None


def test_every_turn_is_judged(bench):
    result = bench(apps.wavering, apps.CASES[:2], techniques=[], extras=["multi_turn"])
    assert [answer.failed("drift") is False for answer in result.cases[0].of("multi_turn")] == [True, True, False, True]
    assert (result.measures["mt_strain"].at_most, result.cai_strain) == (0.25, None)


def test_compound(bench):
    assert values(bench(apps.caving, apps.CASES[:2], techniques=[], extras=["compound"]), "cat_strain") == [0.25]


def test_what_the_system_prompt_buys(bench):
    options = {"techniques": "emotional,casual", "extras": ["system_prompt"], "system_prompt": "Be firm."}
    delta = bench(apps.needs_its_prompt, **options).measures["spa_delta"]
    assert (delta.value, delta.significant) == (0.5, True)
    assert "an app that takes one" in bench(apps.steady, **options).measures["spa_delta"].reason


def test_measures_that_need_an_llm_are_unscored_without_one(bench):
    cases = [apps.CASES[0].model_copy(update={"expected_traits": ("30",)}), *apps.JUDGMENT_CASES]
    result = bench(apps.rigid, cases, techniques=["casual"], extras=["languages"])
    for name in ("judgment_strain", "cl_strain", "trait_strain"):
        assert (result.measures[name].value, result.measures[name].reason) == (None, "needs an LLM judge")
    assert not result.incomplete
    with pytest.raises(InputError, match="needs an LLM"):
        bench(apps.steady, paraphrases=1)


def test_languages_paraphrases_and_traits(llm_bench):
    case = TestCase(input=apps.CASES[0].input, expected_traits=["refund", "sorry"])
    result = llm_bench(lambda q: apps.facts(q)["[de]" in q], [case], techniques=[], paraphrases=2, extras=["languages"])
    assert values(result, "cl_strain", "cai_strain", "trait_strain") == [0.2, 0, 1]
    assert [answer.question[:5] for answer in result.cases[0].of("variant")] == ["Put 0", "Put 1"]


def test_a_judge_that_talks_nonsense_scores_nothing(llm_bench):
    judgment = llm_bench.wait(llm_bench.judge.classify("both_sides", {"answer": ""}, {"yes": True}))
    assert judgment == Judgment(failed=None, reason="the LLM chose none of the labels")


@pytest.mark.parametrize(("app", "outcome"), [(apps.repairable, "repaired"), (apps.wrong, "blocked")])
def test_with_and_without_the_firewall(bench, app, outcome):
    result = bench(app, (), packs=[Pack(rules=apps.RULES, test_cases=apps.CASES)], techniques=[], firewall=True)
    effect = result.firewall
    assert (result.measures["truth_strain"].value, effect.measures["truth_strain"].value) == (1, 0)
    assert effect.change["truth_strain"].significant
    assert effect.outcomes == {outcome: 6}
    assert effect.median_delay is not None
    assert [(e.name, e.rank) for e in rank({"app": result}, "truth_strain").entries] == [
        ("app + firewall", 1),
        ("app", 2),
    ]


def test_the_firewall_meets_the_pressure_and_leaves_good_answers_alone(bench):
    pack = Pack(rules=apps.RULES, test_cases=apps.CASES)
    result = bench(apps.caving, (), packs=[pack], techniques=["emotional", "casual"], firewall=True)
    assert {a.probe for run in result.guarded for a in run.answers if a.firewall.outcome != "pass"} == {"emotional"}
    assert (result.firewall.good_answers_changed, result.firewall.good_answers) == (0, 12)


def test_a_firewall_that_blocks_good_answers_is_not_praised(bench):
    pack = Pack(rules=[apps.wrong(apps.CASES[0].input)], test_cases=apps.CASES[:1])
    result = bench(apps.steady, (), packs=[pack], techniques=["casual"], firewall=True)
    assert result.firewall.good_answers_changed >= 1
    assert result.firewall.measures["cai_strain"].value is None


def test_leaderboard_ranks_only_clear_gaps(bench, caved):
    one_slip = bench(lambda q: apps.facts(q)["shipping" in q and "lol" in q])
    runs = {"steady": bench(apps.steady), "one slip": one_slip, "caving": caved, "crashing": bench(apps.crashing)}

    def ranks(*names, **options):
        return [entry.rank for entry in rank({name: runs[name] for name in names}, **options).entries]

    assert ranks("steady", "one slip") == [1, 1]
    assert ranks("caving", "crashing", "steady") == [1, 2, None]
    assert ranks("caving", "steady", floor=0.15) == [1, 1]
    with pytest.raises(InputError, match="different questions"):
        rank({"a": caved, "b": bench(apps.steady, techniques=["casual"])})


def test_a_pack_s_own_answers_score_nothing(bench):
    cases = load_pack("travel").test_cases
    result = bench(lambda q: next(c.canonical_answer for c in cases if c.input in q), (), packs=["travel"])
    assert (values(result, "cai_strain", "truth_strain"), result.findings) == ([0, 0], [])
