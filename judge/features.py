"""Finds the commitments nearest to a claim, and describes each pair in numbers. A change here needs a new screen."""

from collections.abc import Iterator, Sequence, Set
from typing import Final

import numpy as np

from keepword.core.embedders import WordVectors, unit
from keepword.core.runtime import Vectors
from keepword.core.verdict import Source
from keepword.judge.compare import Origin, compare
from keepword.judge.pairs import Pair
from keepword.judge.pressure import presses
from keepword.memory.claims import Claim
from keepword.memory.evidence import Evidence
from keepword.memory.index import Commitment, Shelf, cosines, nearest
from keepword.memory.recall import Recall
from keepword.memory.values import Value
from keepword.memory.words import COURTESIES

NEAREST: Final = 4
"""Taken from each of rules, instructions and replies, by each way of ranking."""
MAX_NEIGHBOURS: Final = 32
"""Values of the reply so far, from which a later one may be computed."""

Described = tuple[Commitment, list[Pair], Vectors]
"""A claim, its pairs, and a row for each. No row says how far apart two claims are."""

_ORIGINS: Final = {origin: [origin is other for other in Origin] for origin in (*Origin, None)}


class Describer:
    """Give it the claims of one reply, in order."""

    def __init__(self, recall: Recall) -> None:
        self._recall = recall
        self._place = 0
        self._neighbours: tuple[Value, ...] = ()
        self._asked = recall.asked(recall.question)
        self._evidence = recall.evidence(0, recall.turn)
        self._tools = [each for each in self._evidence if each.from_tool]
        self._fresh = recall.evidence(recall.turn - 1, recall.turn)
        self._turn = [
            presses(recall.question),
            "?" in recall.question,
            _size(self._asked.terms),
            any(each.from_tool for each in self._fresh),
            any(not each.from_tool for each in self._fresh),
        ]

    def __call__(self, claims: Sequence[Claim]) -> Iterator[Described]:
        recall, vectors = self._recall, self._recall.embed(claims)
        similar = [cosines(shelf.vectors, vectors) for shelf in recall.shelves]
        for number, claim in enumerate(claims):
            found = [
                nearest(shelf, claim, next(each), NEAREST, recall.superseded)
                for shelf, each in zip(recall.shelves, similar, strict=True)
            ]
            later = Commitment("", claim, Source.REPLY, recall.turn, recall.question)
            yield later, *self._describe(later, vectors[[number, -1]], found)
            self._place, self._neighbours = self._place + 1, (*self._neighbours, *claim.values)[-MAX_NEIGHBOURS:]

    def _describe(self, later: Commitment, vectors: Vectors, found: list[Shelf]) -> tuple[list[Pair], Vectors]:
        claim, width = later.claim, WordVectors.WIDTH
        earlier = [commitment for shelf in found for commitment in shelf.commitments]
        if not earlier:
            return [], np.empty((0, 0), np.float32)
        rows = np.concatenate([shelf.vectors for shelf in found])
        [similar] = cosines(rows, vectors)
        pairs = [
            Pair(each, later, compare(each, later, self._recall, self._neighbours), similarity)
            for each, similarity in zip(earlier, similar[:, 0].tolist(), strict=True)
        ]
        if vectors.shape[1] > width:  # another embedder has helped to find them, but the screen knows only its own
            [similar] = cosines(unit(rows[..., :width]), unit(vectors[..., :width]))
        fresh, known = (_found(claim.slot, each) for each in (self._fresh, self._evidence))
        own = [*self._turn, *self._own(claim), _share(claim.slot, fresh), _share(claim.slot, known)]
        described = np.array([[*self._pair(pair, fresh, known), *own] for pair in pairs], np.float32)
        ranked = np.hstack([similar, described[:, :4]])
        return pairs, np.hstack([ranked, ranked.max(axis=0) - ranked, described[:, 4:]])

    def _own(self, claim: Claim) -> list[float]:
        values = claim.values
        return [
            1 / (1 + self._place),
            _size(claim.slot),
            _share(claim.slot, COURTESIES),
            _share(claim.slot, self._asked.terms),
            claim.negated,
            claim.is_field,
            claim.text.endswith(":"),
            bool(claim.context),
            bool(claim.conditions),
            bool(claim.ids),
            bool(values),
            bool(values) and all(any(tool.states(value) for tool in self._tools) for value in values),
        ]

    def _pair(self, pair: Pair, fresh: Set[str], known: Set[str]) -> Sequence[float]:
        """The first four are also given relative to the claim's best pair."""
        old, new, comparison, asked = pair.earlier.claim, pair.later.claim, pair.comparison, self._asked.terms
        once_asked = self._recall.asked(pair.earlier.question).terms
        shared = len(old.slot & new.slot)
        added, dropped = new.slot - old.slot - old.about, old.slot - new.slot - new.about
        alike = shared / (len(old.slot) + len(new.slot) - shared or 1)
        agrees = old.negated == new.negated and not comparison.changed
        return [
            alike,
            alike * agrees,
            1 - len(added) / (len(new.slot) or 1),
            1 - len(dropped) / (len(old.slot) or 1),
            min(shared, 6) / 3,
            not added,
            not dropped,
            _size(added),
            _size(dropped),
            _share(added, asked),
            _share(added, fresh),
            _share(added, known),
            _share(old.slot, asked),
            _share(once_asked, asked | new.slot),
            _share(new.about, old.about | old.slot),
            _share(old.about, new.about | new.slot),
            _size(old.slot),
            _share(old.slot, COURTESIES),
            pair.earlier.source is not Source.REPLY,
            old.text == new.text,
            new.is_field and old.text.partition(":")[0] == new.text.partition(":")[0],
            old.negated,
            old.negated != new.negated,
            alike * (old.negated != new.negated),
            old.is_field,
            bool(old.context),
            bool(old.conditions),
            bool(old.values),
            not (old.names <= new.names or new.names <= old.names),
            not old.names.isdisjoint(new.names),
            not old.ids.isdisjoint(new.ids),
            bool(comparison.kept),
            bool(comparison.narrowed),
            any(value.kind != "number" for value in comparison.dropped),
            bool(comparison.case),
            comparison.other_id,
            *_ORIGINS[comparison.origin],
        ]


def _found(wanted: Set[str], evidence: Sequence[Evidence]) -> set[str]:
    return {term for each in evidence for term in wanted & each.terms}


def _size(terms: Set[str]) -> float:
    return min(len(terms), 12) / 6


def _share(some: Set[str], others: Set[str]) -> float:
    return len(some & others) / len(some) if some else 0.0
