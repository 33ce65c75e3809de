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
SENTENCE_WORDS: Final = 6
"""Said again word for word, this many mean the same whatever the question. "Yes, it is" does not."""
VALUE_BONUS: Final = 1.5
"""For the very same wording; less in proportion."""
FIT_DISCOUNT: Final = 2.5
"""Log-odds off a conflict, for a case that fits its limit. The model often confuses day 20 with day 45."""

_FITS: Final = {("at_most", "below"), ("at_least", "above")}


def judge_exactly(pair: Pair, recall: Recall) -> Judgement | None:
    earlier, later, comparison = pair.earlier, pair.later, pair.comparison
    old, new = earlier.claim, later.claim
    asked_again = earlier.question == later.question
    same_values = len(new.values) == len(old.values) and all(map(Value.same, new.values, old.values))
    adds_nothing = bool(new.slot) and new.slot <= old.slot and new.ids <= old.ids and new.conditions == old.conditions
    adds_nothing = adds_nothing and _same_heading(old, new)
    if new.values and same_values and adds_nothing and old.negated == new.negated and _same_bounds(old, new):
        return Judgement(pair, Relation.DUPLICATE, "values")
    if _about_another(pair, recall):
        return Judgement(pair, Relation.COMPATIBLE, "values")
    if not _same_topic(old, new):
        return None
    self_contained = len(new.slot) >= SELF_CONTAINED_TERMS or asked_again
    if old.text == new.text and (self_contained or len(new.words) >= SENTENCE_WORDS):
        return Judgement(pair, Relation.DUPLICATE, "values")
    if not self_contained or _may_have_changed(pair, recall):
        return None
    flipped = same_values and (_denies(old, new) or _denies(new, old))
    changed = old.negated == new.negated and comparison.dropped and comparison.origin is Origin.NOWHERE
    return Judgement(pair, Relation.CONTRADICTION, "values", 1.0) if flipped or changed else None


def value_bonus(pair: Pair) -> float:
    """Log-odds to add to the model's own, where a value of a shared slot has changed and nothing accounts for it.

    The model is left to say whether the subject is the same. If it leans that way, the values settle the rest.
    """
    old, new, comparison = pair.earlier.claim, pair.later.claim, pair.comparison
    unexplained = comparison.origin in (Origin.NOWHERE, Origin.UNSOURCED, Origin.USER) or (
        comparison.origin is Origin.KNOWN and same_slot(old, new)
    )
    if not (unexplained and any(value.kind != "number" for value in comparison.dropped)) or comparison.other_id:
        return 0.0
    shared = len(old.slot & new.slot)
    return VALUE_BONUS * shared / max(len(old.slot | new.slot), SELF_CONTAINED_TERMS)


def only_value_changed(pair: Pair) -> bool:
    """Whether it is the earlier sentence again, with a value from nowhere. The model may see a new subject in it."""
    old, new = pair.earlier.claim, pair.later.claim
    unexplained = pair.comparison.origin is Origin.NOWHERE and value_bonus(pair) > 0
    return unexplained and _same_topic(old, new) and len(new.slot) > SELF_CONTAINED_TERMS


def fits_limit(pair: Pair) -> bool:
    """Whether the user's figure is within the earlier claim's limit, which the later one neither denies nor moves."""
    comparison = pair.comparison
    return not (pair.later.claim.negated or comparison.changed) and any(
        (value.bound, comparison.case) in _FITS for value in pair.earlier.claim.values
    )


def _about_another(pair: Pair, recall: Recall) -> bool:
    """Whether each claim names an order, a booking or the like that the user asked about, and the two differ."""
    both = (pair.earlier, pair.later)
    named = all(each.claim.ids and each.claim.ids <= recall.asked(each.question).ids for each in both)
    return named and pair.earlier.claim.ids.isdisjoint(recall.asked(pair.later.question).ids)


def _same_topic(old: Claim, new: Claim) -> bool:
    return same_slot(old, new) and old.about == new.about


def _same_heading(old: Claim, new: Claim) -> bool:
    """ "Price: $10" under one plan's name does not repeat it under another's."""
    return old.about <= terms(new.full_text) and (not new.about or bool(new.about & terms(old.full_text)))


def _same_bounds(old: Claim, new: Claim) -> bool:
    return all(
        {one.bound, other.bound} != {"at_least", "at_most"} for one, other in zip(old.values, new.values, strict=True)
    )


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
    asked = recall.asked(later.question).terms
    if earlier.turn:  # "And that one?", asked twice, can mean two things
        return earlier.question != later.question or later.turn > earlier.turn + 1 or len(asked) < 2
    return not asked <= earlier.claim.slot | COURTESIES
