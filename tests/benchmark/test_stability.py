import json

import numpy as np
import pytest

from keepword.audit.stability import Query, measure_stability
from keepword.audit.stability.measure import score_query
from keepword.audit.stability.mmd import Scale, outliers, two_sample
from keepword.audit.stability.queries import read_queries
from keepword.core.errors import InputError

REFUNDS = "The refund window is {} days. Items must be unused. The money goes back to your card."
REWORDED = [
    REFUNDS.format(30),
    "The refund window is 30 days. We refund the money to your card. Items have to be unused.",
    "Items must be unused. The refund window is 30 days. Your card gets the money back.",
]
UNRELATED = [
    "Paris is the capital of France. The city lies on the Seine. Paris is known for its museums.",
    "Bread needs flour and yeast. Knead the dough well. Bake the loaf in a hot oven.",
    "Python is a programming language. Python code is easy to read. Many libraries exist for Python.",
]


@pytest.fixture
def score(bench):
    def score(*responses, query="What is the refund policy?", pca=None):
        return bench.wait(score_query(Query(query=query, responses=responses), bench.judge, Scale(), pca, 999))

    return score


def cloud(random, size, centre=0):
    points = random.normal(size=(size, 16)) * 0.2 + np.eye(16)[centre]
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize("pca", [None, 4])
def test_rewording_is_stable_and_other_content_is_not(score, pca):
    assert score(*REWORDED, pca=pca).label == "stable"
    assert score(*UNRELATED, pca=pca).label == "unstable"


def test_a_bare_answer_takes_its_meaning_from_the_question(score):
    assert score("Yes.", "Yes, it is.", "Yes, shipping is free.", query="Is shipping free?").embedding_score > 0.8


def test_trap_the_score_does_not_depend_on_the_batch():
    steady, loose = {"query": "Refunds?", "responses": REWORDED}, {"query": "Say something.", "responses": UNRELATED}
    [alone] = measure_stability(loose).queries
    beside = measure_stability([steady, loose]).queries
    assert beside[1].embedding_score == pytest.approx(alone.embedding_score)
    assert alone.embedding_score < 0.3 < 0.9 < beside[0].embedding_score  # a fitted tau gives a lone query 1 / e


@pytest.mark.parametrize(
    "responses",
    [
        ("Sale items can be returned.", "Sale items cannot be returned."),
        ("The refund window is 30 days.", "The refund window is 90 days."),
        (REFUNDS.format(30), REFUNDS.format(90)),
    ],
)
def test_trap_opposites_and_changed_numbers_are_not_stable(score, responses):
    result = score(*responses)
    assert (result.label, result.stability_score) in (("unstable", 0), ("unscored", None))  # found, or in doubt


@pytest.mark.parametrize("responses", [("Yes.", "No."), ("Shipping is free.", "Shipping is not free.")])
def test_trap_the_shortest_opposites_are_not_stable(score, responses):
    assert score(*responses, query="Is shipping free?").label != "stable"


def test_trap_noise_has_no_outliers():
    random = np.random.default_rng(1)
    flagged = sum(len(outliers([cloud(random, 5) for _ in range(6)], Scale(), 199)) for _ in range(100))
    assert flagged <= 0.01 * 600
    assert outliers([*(cloud(random, 5) for _ in range(5)), -cloud(random, 5)], Scale(), 999) == [5]


def test_one_dissenter_among_many(score):
    result = score(*[REFUNDS.format(30)] * 9, REFUNDS.format(90), None)
    assert (result.label, result.outliers, result.contradiction_rate) == ("unstable", [10], 0.2)


def test_mmd_against_its_definition():
    random = np.random.default_rng(2)
    x, y = cloud(random, 4), cloud(random, 7, centre=1)

    def mean(first, second):
        kernel = np.exp(-((first[:, None] - second[None]) ** 2).sum(axis=2) / 2)
        return kernel[~np.eye(len(first), dtype=bool)].mean() if first is second else kernel.mean()

    mmd2, p = two_sample(x, y, Scale(), 9)
    assert (mmd2, p) == pytest.approx((mean(x, x) + mean(y, y) - 2 * mean(x, y), 1 / 10))
    ps = [two_sample(cloud(random, 6), cloud(random, 6), Scale(), 99)[1] for _ in range(300)]
    assert 0.02 < np.mean(np.array(ps) <= 0.05) < 0.09


def test_calibration_files_and_the_gate(tmp_path):
    path = tmp_path / "runs.jsonl"
    rows = [{"query_id": 7, "query": "Say something.", "responses": UNRELATED}, {"query": "?", "responses": ["a", ""]}]
    path.write_text("\n\n".join(map(json.dumps, rows)))
    result = measure_stability(path, calibrate=[{"query": "?", "responses": [text] * 2} for text in UNRELATED])
    assert result.queries[0].embedding_score == pytest.approx(0.1, abs=0.04)
    assert [query.label for query in result.queries] == ["unstable", "unscored"]
    result.threshold = 0.8
    assert [failure[:2] for failure in result.report().failures] == ["7:", "?:"]
    assert "Bread needs flour" in result.render("html")
    with pytest.raises(InputError, match="at least 2"):
        read_queries({"query": "?", "responses": ["a"]})


def test_an_answer_cut_in_the_middle_of_an_emoji_is_scored(bench):
    query = Query(query="Can I return it?", responses=["Yes, within 30 days. \ud83d", "Yes, within 30 days."])
    assert bench.wait(score_query(query, bench.judge, Scale(), None, 9)).embedding_score is not None
