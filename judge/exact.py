"""The first stage: pairs that their values alone settle. It answers None wherever wording could matter."""

from typing import Final

from keepword.core.verdict import Relation
from keepword.judge.compare import Origin, same_wording
from keepword.judge.judgement import Judgement
from keepword.judge.pairs import Pair
from keepword.memory.recall import Recall
from keepword.memory.words import COURTESIES, terms

SELF_CONTAINED_TERMS: Final = 2
"""With fewer content words ("It is $5"), a claim takes its subject from the question."""


def judge_exactly(pair: Pair, recall: Recall) -> Judgement | None:
    earlier, later, comparison = pair.earlier, pair.later, pair.comparison
    old, new = earlier.claim, later.claim
    if not same_wording(old, new) or terms(old.context) != terms(new.context):
        return None
    asked_again = earlier.question == later.question
    if len(new.slot) < SELF_CONTAINED_TERMS and not asked_again:
        return None
    if old.text == new.text or (new.values and len(comparison.kept) == len(new.values) == len(old.values)):
        return Judgement(pair, Relation.DUPLICATE, "values")
    nothing_new = terms(later.question) <= terms(earlier.question) | old.slot | COURTESIES and not comparison.other_id
    unexplained = comparison.origin is Origin.NOWHERE and not recall.evidence(earlier.turn, later.turn)
    if comparison.dropped and unexplained and nothing_new and (asked_again or not earlier.turn):
        return Judgement(pair, Relation.CONTRADICTION, "values", 1.0)
    return None
