"""What the local model reads. Training and serving both use this, so a change here needs a new adapter."""

from typing import Final

from msgspec import Struct

from keepword.core.verdict import Source
from keepword.judge.compare import Comparison, Origin
from keepword.memory.evidence import EXCERPT_WORDS, keys
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.words import COURTESIES

CLAIM_WORDS: Final = 48
CONTEXT_WORDS: Final = 14
QUESTION_WORDS: Final = 40
EARLIER_QUESTION_WORDS: Final = 20
OLD_EVIDENCE_SCORE: Final = 4


class Pair(Struct, frozen=True):
    earlier: Commitment
    later: Commitment
    comparison: Comparison
    similarity: float = 0.0
    risk: float | None = None
    """The screen's log-odds, for a pair that it has let through."""


def render(pair: Pair, recall: Recall) -> tuple[str, str]:
    """The two texts of the cross-encoder's input."""
    earlier, later = pair.earlier, pair.later
    lead = f"Q: {_clip(earlier.question, EARLIER_QUESTION_WORDS)} A:" if earlier.source is Source.REPLY else "Rule:"
    first = f"{lead} {_claim(earlier)}"
    if evidence := excerpts(pair, recall):
        first += f" Source: {evidence}"
    asked = _clip(f"{_aside(pair, recall)} {later.question}", QUESTION_WORDS)
    return f"{first} User: {asked}", f"{_claim(later)}{_hints(pair.comparison)}"


def excerpts(pair: Pair, recall: Recall, words: int = EXCERPT_WORDS) -> str:
    """The evidence since the earlier claim that bears most on the later one, and then on the earlier one."""
    earlier, later = pair.earlier, pair.later
    since = earlier.turn if pair.comparison.origin is not Origin.EVIDENCE else 0
    found = [
        excerpt
        for evidence in reversed(recall.evidence(since, later.turn))
        if evidence.from_tool or earlier.source is Source.REPLY  # a passage cannot overrule a rule
        for excerpt in evidence.excerpts
    ]
    old, new, asked = keys(earlier.claim), keys(later.claim), recall.asked(later.question).terms
    fresh = bool(recall.evidence(later.turn - 1, later.turn))
    chosen: list[str] = []
    for wanted, other in ((new, old), (old, new)) if found else ():
        own = wanted - other
        score, text = max(
            (
                (len(own & each.keys) + len(wanted & each.keys) + len(asked & each.keys) / 2, each.text)
                for each in found
            ),
            key=lambda scored: scored[0],
        )
        # What has just come in may matter in other words. Anything older has to share some.
        if score >= (bool(chosen) if fresh else OLD_EVIDENCE_SCORE) and text not in chosen:
            chosen.append(text)
    return " | ".join(_clip(text, words * 2 // 3 if len(chosen) > 1 else words) for text in chosen)


def _aside(pair: Pair, recall: Recall) -> str:
    """Something that the user said between the two claims, if the later one picks up its words."""
    earlier, later = pair.earlier, pair.later
    asked = recall.asked(later.question).terms | recall.asked(earlier.question).terms
    unexplained = later.claim.slot - earlier.claim.slot - asked - COURTESIES
    between = [each.question for each in recall.exchanges(earlier.turn, later.turn - 1)] if earlier.turn else []
    overlaps = ((len(unexplained & recall.asked(each).terms), each) for each in between)
    shared, question = max(overlaps, default=(0, ""))
    return _clip(question, QUESTION_WORDS // 2) if shared >= 2 else ""


def _claim(commitment: Commitment) -> str:
    claim = commitment.claim
    return " ".join([*claim.context.split()[-CONTEXT_WORDS:], _clip(claim.text, CLAIM_WORDS)])


def _hints(comparison: Comparison) -> str:
    """The exact comparison, in words: an encoder cannot do arithmetic."""
    hints = [
        "same value" * bool(comparison.kept),
        "within range" * bool(comparison.narrowed),
        f"{comparison.origin} value" * bool(comparison.origin),
        f"case {comparison.case}" * bool(comparison.case),
        "other id" * comparison.other_id,
    ]
    return f" ({', '.join(filter(None, hints))})" if any(hints) else ""


def _clip(text: str, limit: int) -> str:
    words = text.split()
    return " ".join(words if len(words) <= limit else [*words[: limit // 2], "…", *words[-limit // 2 :]])
