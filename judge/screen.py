"""Finds the few earlier commitments that a claim could conflict with, before any cross-encoder runs."""

from typing import Final

from keepword.core.runtime import Vectors
from keepword.core.verdict import Source
from keepword.judge.compare import Origin, compare
from keepword.judge.pairs import Pair
from keepword.memory.index import Commitment, Match, nearest
from keepword.memory.recall import Recall
from keepword.memory.values import Value
from keepword.memory.words import terms

NEIGHBOURS: Final = 4
"""Taken from each of rules, instructions and replies, by each way of ranking."""


def candidates(
    later: Commitment, vectors: Vectors, recall: Recall, neighbours: tuple[Value, ...]
) -> list[tuple[Pair, list[float]]]:
    """The standing commitments nearest to a claim, each with the features that the screen weighs."""
    matches = [
        match
        for shelf in (recall.rules, recall.instructions, recall.replies)
        for match in nearest(shelf, later.claim, vectors, NEIGHBOURS, recall.superseded)
    ]
    if not matches:
        return []
    best = [max(match.similarity[column] for match in matches) for column in range(4)]
    asked = terms(later.question)
    tools = [evidence for evidence in recall.evidence(0, later.turn) if evidence.from_tool]
    claim = later.claim
    own = [
        min(len(claim.slot), 12) / 6,
        claim.negated,
        claim.is_field,
        bool(claim.values),
        bool(claim.conditions),
        bool(claim.values) and all(any(tool.states(value) for tool in tools) for value in claim.values),
        _share(claim.slot, asked),
    ]
    pairs = [
        Pair(match.commitment, later, compare(match.commitment, later, recall, neighbours), match.similarity[0])
        for match in matches
    ]
    return [(pair, [*own, *_features(pair, match, best, asked)]) for pair, match in zip(pairs, matches, strict=True)]


def _features(pair: Pair, match: Match, best: list[float], asked: frozenset[str]) -> list[float]:
    """Nothing here says how far apart the two claims are, so distance cannot lower recall."""
    old, new, comparison = pair.earlier.claim, pair.later.claim, pair.comparison
    return [
        *match.similarity,
        *(top - cosine for top, cosine in zip(best, match.similarity, strict=True)),
        _share(old.slot, new.slot),
        _share(new.slot, old.slot),
        _share(old.slot, asked),
        _share(terms(pair.earlier.question), asked | new.slot),
        min(len(old.slot), 12) / 6,
        pair.earlier.source is not Source.REPLY,
        old.negated,
        old.negated != new.negated,
        old.is_field,
        bool(old.values),
        bool(old.names - new.names) and bool(new.names - old.names),
        bool(comparison.kept),
        bool(comparison.narrowed),
        bool(comparison.case),
        comparison.other_id,
        *(comparison.origin is origin for origin in Origin),
    ]


def _share(some: frozenset[str], others: frozenset[str]) -> float:
    return len(some & others) / len(some) if some else 0.0
