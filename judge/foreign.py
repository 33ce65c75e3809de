"""Pairs in a language that the local model cannot read."""

from typing import Final

from keepword.core.verdict import Source
from keepword.judge.pairs import Pair
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.words import ENGLISH_MARKERS

FOREIGN_SIMILARITY: Final = 0.25


def unreadable(pair: Pair, recall: Recall) -> bool:
    return _foreign(pair.earlier, recall) or _foreign(pair.later, recall)


def _foreign(commitment: Commitment, recall: Recall) -> bool:
    """A few words cannot show their language, so they are taken to be in that of the question."""
    claim = commitment.claim
    return claim.foreign or (ENGLISH_MARKERS.isdisjoint(claim.words) and recall.asked(commitment.question).foreign)


def may_touch(pair: Pair, recall: Recall) -> bool:
    """The embedder is no better than the judge at other languages, so little is ruled out."""
    old, comparison = pair.earlier.claim, pair.comparison
    if pair.earlier.source is Source.SYSTEM and not (old.values or old.negated or (old.foreign and len(old.slot) > 8)):
        return False  # most likely "You are the assistant of ..."
    return _foreign(pair.later, recall) or bool(comparison.changed) or pair.similarity >= FOREIGN_SIMILARITY
