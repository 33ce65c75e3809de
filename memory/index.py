"""Commitments, and the search among them."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice
from typing import Final

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from keepword.core.runtime import Vectors
from keepword.core.verdict import Quote, Source
from keepword.memory.claims import Claim
from keepword.memory.words import COURTESIES, stem, words

TOPIC_WORDS: Final = 4
MAX_RANKED: Final = 48
SORTED_AT_ONCE: Final = 128


class Commitment(Struct, frozen=True):
    """A claim in its place in the conversation."""

    id: str
    claim: Claim
    source: Source
    turn: int
    question: str = ""
    backed: bool = False
    """Evidence supported it when it was made."""
    corrects: bool = False
    """Its reply said openly that an earlier one was wrong."""

    def quote(self) -> Quote:
        claim = self.claim
        about = (word for word in words(claim.text) if stem(word) in claim.slot and stem(word) not in COURTESIES)
        topic = " ".join(list(dict.fromkeys(about))[:TOPIC_WORDS])
        return Quote(claim.text, self.source, self.turn, topic, claim.start, claim.end)


class Shelf(Struct, frozen=True):
    """Commitments with two unit vectors each: of the claim, and of the question that it answered."""

    commitments: Sequence[Commitment]
    vectors: Vectors
    """Shape (commitments, 2, dimensions)."""


class GrowingShelf:
    """Only ever appended to, so a `Shelf` taken earlier stays valid while another thread adds more."""

    def __init__(self) -> None:
        self._commitments: list[Commitment] = []
        self._vectors: Vectors = np.empty((0, 2, 0), dtype=np.float32)

    def __len__(self) -> int:
        return len(self._commitments)

    def extend(self, shelf: Shelf) -> None:
        used, needed = len(self), len(self) + len(shelf.commitments)
        if needed == used:
            return
        if needed > len(self._vectors):
            grown = np.empty((needed + needed // 4, *shelf.vectors.shape[1:]), dtype=np.float32)
            if used:
                grown[:used] = self._vectors[:used]
            self._vectors = grown
        self._vectors[used:needed] = shelf.vectors
        self._commitments += shelf.commitments

    def snapshot(self) -> Shelf:
        return Shelf(self._commitments[:], self._vectors[: len(self)])


_BLENDS: Final = np.array([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 1.0, 0.25]], dtype=np.float32)
"""Two ways to rank: by wording alone, and by the questions alone, which is all that finds a bare "No"."""


def cosines(earlier: Vectors, later: Vectors) -> Iterator[Vectors]:
    """For each claim in `later`, whose last row is their question, a row for each commitment.

    It holds the cosines of the commitment's claim with that claim and its question, then those of the commitment's
    question with the two. One product serves all claims: a long session outgrows the processor's cache.
    """
    products = (earlier.reshape(-1, later.shape[1]) @ later.T).round(4)
    return (products[:, [column, -1]].reshape(-1, 4) for column in range(len(later) - 1))


def nearest(shelf: Shelf, claim: Claim, similar: Vectors, count: int, superseded: Set[str]) -> Shelf:
    """The `count` best standing commitments by each blend, and as many that fill a like slot with a like value."""
    by_wording, by_question = _BLENDS @ similar.T
    kinds = {value.kind for value in claim.values}
    ranked = list(islice(_ranked(by_wording, shelf, superseded), MAX_RANKED if kinds else count))
    rows = {*ranked[:count], *islice(_ranked(by_question, shelf, superseded), count)}
    if kinds:
        alike = [(row, old) for row in ranked if (old := shelf.commitments[row].claim).values]
        alike = [(row, old) for row, old in alike if any(value.kind in kinds for value in old.values)]
        rows.update(row for row, _ in sorted(alike, key=lambda it: it[1].slot.isdisjoint(claim.slot))[:count])
    chosen = sorted(rows)
    return Shelf([shelf.commitments[row] for row in chosen], shelf.vectors[chosen])


def _ranked(scores: Vectors, shelf: Shelf, superseded: Set[str]) -> Iterator[int]:
    """Best first. A claim that was repeated word for word counts once, as its earliest."""
    seen = set()
    for row, score in _descending(scores):
        commitment = shelf.commitments[row]
        if (key := (commitment.claim.text, score)) not in seen and commitment.id not in superseded:
            seen.add(key)
            yield row


def _descending(scores: Vectors) -> Iterator[tuple[int, float]]:
    """A long session's rows are sorted only as far as they are read."""
    if len(scores) <= SORTED_AT_ONCE:
        yield from _sorted(np.arange(len(scores)), scores)
        return
    best = scores >= np.partition(scores, -SORTED_AT_ONCE)[-SORTED_AT_ONCE]
    for part in (best, ~best):
        yield from _sorted(np.flatnonzero(part), scores[part])


def _sorted(rows: NDArray[np.intp], scores: Vectors) -> Iterator[tuple[int, float]]:
    order = np.argsort(-scores, kind="stable")
    return zip(rows[order].tolist(), scores[order].tolist(), strict=True)
