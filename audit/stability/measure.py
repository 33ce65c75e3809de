"""Embeds each answer's commitments, and tests and judges every pair of runs."""

import asyncio
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from scipy.stats import false_discovery_control

from keepword.audit.benchmark import Judge, open_judge
from keepword.audit.benchmark.stats import share
from keepword.audit.stability.mmd import Matrix, Scale, calibrated, outliers, project, two_sample
from keepword.audit.stability.queries import Query, Source, read_queries
from keepword.audit.stability.result import Pair, QueryStability, StabilityResult
from keepword.core.defaults import DEFAULT_EMBEDDER
from keepword.core.errors import InputError
from keepword.memory.claims import read_claims

if TYPE_CHECKING:
    from keepword.firewall import Settings

MAX_COMMITMENTS: Final = 5_000
"""Of one query's answers together. Their kernel matrix then takes 200 MB."""
MAX_PERMUTATIONS: Final = 100_000
MAX_CALIBRATION_QUERIES: Final = 100


def measure_stability(source: Source, **options: Any) -> StabilityResult:
    """`ameasure_stability`, for code that is not async."""
    return asyncio.run(ameasure_stability(source, **options))


async def ameasure_stability(
    source: Source,
    *,
    bandwidth: float | None = None,
    tau: float | None = None,
    calibrate: Source | None = None,
    pca: int | None = None,
    permutations: int = 999,
    settings: "Settings | None" = None,
) -> StabilityResult:
    """`source` is a file, `{"query": ..., "responses": [...]}`, or a list of those."""
    queries = read_queries(source)
    reference = [] if calibrate is None else read_queries(calibrate)[:MAX_CALIBRATION_QUERIES]
    given = {name: value for name, value in (("bandwidth", bandwidth), ("tau", tau)) if value is not None}
    scale = Scale(**given)
    if reference and given:
        raise InputError("calibration sets the bandwidth and tau: give one or the other")
    if not 1 <= permutations <= MAX_PERMUTATIONS or (pca is not None and pca < 1):
        raise InputError(f"permutations must be from 1 to {MAX_PERMUTATIONS:,}, and pca 1 or more")
    async with open_judge(settings) as judge:
        if reference:
            firsts = [_commitments(q.query, text) for q in reference for text in list(_answered(q).values())[:1]]
            scale = calibrated(await _embed(judge, firsts))
        results = [await score_query(query, judge, scale, pca, permutations) for query in queries]
        embedder = judge.engine.embedder.name
    warnings = []
    if empty := sum(len(query.responses) - len(_answered(query)) for query in queries):
        warnings.append(f"{empty} empty responses were left out.")
    if settings and settings.embedder != DEFAULT_EMBEDDER and not (reference or given):
        warnings.append("The default scale is for the default embedder: calibrate it for this one.")
    return StabilityResult(
        target=str(source) if isinstance(source, str | Path) else "",
        judge=judge.name,
        embedder=embedder,
        bandwidth=scale.bandwidth,
        tau=scale.tau,
        queries=results,
        warnings=warnings,
    )


def _answered(query: Query) -> dict[int, str]:
    return {number: text for number, text in enumerate(query.responses, 1) if text and text.strip()}


def _commitments(question: str, answer: str) -> list[str]:
    """A bare "Yes" or "30 days" takes its meaning from the question. An answer with no commitment stands for itself."""
    return [claim.full_text if claim.slot else f"{question} {claim.full_text}" for claim in read_claims(answer)] or [
        answer
    ]


async def _embed(judge: Judge, claims: list[list[str]]) -> list[Matrix]:
    if (count := sum(map(len, claims))) > MAX_COMMITMENTS:
        raise InputError(f"one query's answers hold {count:,} sentences, and the limit is {MAX_COMMITMENTS:,}")
    distinct = list(dict.fromkeys(text for texts in claims for text in texts))
    vectors = dict(zip(distinct, await asyncio.to_thread(judge.engine.embedder, distinct), strict=True))
    return [np.array([vectors[text] for text in texts], dtype=np.float64) for texts in claims]


async def score_query(query: Query, judge: Judge, scale: Scale, pca: int | None, permutations: int) -> QueryStability:
    result = QueryStability(query_id=query.query_id or query.query, query=query.query, responses=query.responses)
    answers = _answered(query)
    if len(answers) < 2:
        return result
    embedded = await _embed(judge, [_commitments(query.query, text) for text in answers.values()])
    runs = dict(zip(answers, project(embedded, pca) if pca else embedded, strict=True))
    pairs = list(combinations(answers, 2))
    tests = [two_sample(runs[a], runs[b], scale, permutations) for a, b in pairs]
    # Sorted, so that the order of the runs changes nothing and a repeated pair is judged once.
    texts = (sorted((answers[a], answers[b])) for a, b in pairs)
    conflicts = await asyncio.gather(*(judge.conflict(query.query, one, query.query, other) for one, other in texts))
    adjusted = false_discovery_control([p for _, p in tests])
    result.pairs = [
        Pair(runs=pair, mmd2=mmd2, p=p, adjusted_p=q, conflict=conflict)
        for pair, (mmd2, p), q, conflict in zip(pairs, tests, adjusted, conflicts, strict=True)
    ]
    result.mean_mmd2 = float(np.mean([mmd2 for mmd2, _ in tests]))
    result.embedding_score = scale.score(result.mean_mmd2)
    result.contradiction_rate = share(conflict.failed for conflict in conflicts)
    apart = {list(runs)[index] for index in outliers(list(runs.values()), scale, permutations)}
    result.outliers = sorted(apart | _dissenters(result.pairs, len(runs)))
    return result


def _dissenters(pairs: list[Pair], runs: int) -> set[int]:
    """The minority that conflicts with most of the runs."""
    conflicts = Counter(run for pair in pairs if pair.conflict.failed for run in pair.runs)
    found = {run for run, count in conflicts.items() if 2 * count > runs}
    return found if 2 * len(found) < runs else set()
