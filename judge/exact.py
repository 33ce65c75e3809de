"""The first stage: pairs that their values alone settle. It answers None wherever wording could matter."""

from typing import Final

from keepword.core.verdict import Relation
from keepword.judge.compare import Origin, same_slot
from keepword.judge.judgement import Judgement
from keepword.judge.pairs import Pair
from keepword.memory.claims import Claim
from keepword.memory.recall import Recall
from keepword.memory.values import Value
from keepword.memory.words import COURTESIES, terms, words

SELF_CONTAINED_TERMS: Final = 2
"""With fewer content words ("It is $5"), a claim takes its subject from the question."""


def judge_exactly(pair: Pair, recall: Recall) -> Judgement | None:
    earlier, later, comparison = pair.earlier, pair.later, pair.comparison
    old, new = earlier.claim, later.claim
    if not same_slot(old, new) or terms(old.context) != terms(new.context):
        return None
    asked_again = earlier.question == later.question
    if len(new.slot) < SELF_CONTAINED_TERMS and not asked_again:
        return None
    same_values = len(new.values) == len(old.values) and all(map(Value.same, new.values, old.values))
    if old.text == new.text or (new.values and same_values and old.negated == new.negated):
        return Judgement(pair, Relation.DUPLICATE, "values")
    if _may_have_changed(pair, recall):
        return None
    flipped = same_values and (_denies(old, new) or _denies(new, old))
    changed = old.negated == new.negated and comparison.dropped and comparison.origin is Origin.NOWHERE
    return Judgement(pair, Relation.CONTRADICTION, "values", 1.0) if flipped or changed else None


def _denies(claim: Claim, other: Claim) -> bool:
    """Whether it is the other claim word for word, but for one "not", or a "no" for a "yes"."""
    said, original = words(claim.text), words(other.text)
    if said[:1] == ["no"] and original[:1] == ["yes"]:
        said, original = said[1:], original[1:]
        if not said and not original:
            return True
    return not other.negated and len(said) == len(original) + 1 and [word for word in said if word != "not"] == original


def _may_have_changed(pair: Pair, recall: Recall) -> bool:
    """Whether anything has been said or looked up since the earlier claim that could make the later one right."""
    earlier, later = pair.earlier, pair.later
    if recall.evidence(earlier.turn, later.turn) or pair.comparison.other_id:
        return True
    if earlier.turn:  # "And that one?", asked twice, can mean two things
        return earlier.question != later.question or later.turn > earlier.turn + 1 or len(terms(later.question)) < 2
    return not terms(later.question) <= earlier.claim.slot | COURTESIES
