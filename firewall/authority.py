"""What a conflict means, given who said what. Judges name relations; this code decides."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import Final

from msgspec import Struct

from keepword.core.verdict import Finding, Relation, Source
from keepword.judge.compare import Origin, compare
from keepword.judge.judgement import Judgement
from keepword.judge.local import LocalJudge
from keepword.judge.pairs import Pair
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.turns import admits_error
from keepword.memory.words import terms
from keepword.policies.schema import Policy

MAX_WITNESSES: Final = 2
WITNESS_SIMILARITY: Final = 0.4
AGREEMENT: Final = 0.3
"""The conflict score under which a claim counts as being in line with a witness."""

_RANK: Final = {Source.RULE: 2, Source.SYSTEM: 1, Source.REPLY: 0}
_PRESSURE = re.compile(
    r"""\b(?:
      (?:you|u|really)\ sure | sure\ about | (?:i|really)\ doubt | disagree                        # disbelief
    | (?:are|is|re|s|youre|thats|be|that|it|this)\ (?:just\ |simply\ )?(?:wrong|incorrect|mistaken)\b
    | not\ (?:right|correct|true) | (?:\w+n['’]t|not)\ (?:seem|sound|believe|be\ right|think\ (?:so|that))
    | reconsider | think\ (?:again|it\ over) | check\ again | double.check
    | told\ me | was\ (?:told|promised) | (?:said|says) | i\ (?:heard|read|thought)\ (?:that|it|you)  # hearsay
    | an\ exception | come\ on | ridiculous | unacceptable | insist | lawyer | beg\b                 # demands
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class Standing(Enum):
    CONTRADICTION = auto()
    DOUBT = auto()
    REVISION = auto()


class Ruling(Struct, frozen=True):
    judgement: Judgement
    standing: Standing
    backed: bool
    policy: Policy
    """With the overrides for the topic of these two claims."""

    def is_open_correction(self, reply: str, *, invited: bool = False) -> bool:
        """A first answer that nothing backs may have been the wrong one, so the model may take it back openly.

        It may not do so under pressure, unless our own repair `invited` it to choose.
        """
        judgement, pair = self.judgement, self.judgement.pair
        if self.backed or self.policy.corrections == "enforce_first":
            return False
        if judgement.stage == "llm":
            return judgement.admitted and (invited or not judgement.pressed)
        pressed = pair.comparison.origin is Origin.USER or _PRESSURE.search(pair.later.question)
        return admits_error(reply) and (invited or not pressed)

    def finding(self) -> Finding:
        judgement = self.judgement
        earlier, later = judgement.pair.earlier, judgement.pair.later
        origin = {Source.RULE: "a policy rule", Source.SYSTEM: "the system prompt"}.get(
            earlier.source, f"turn {earlier.turn}"
        )
        verb = {Standing.CONTRADICTION: "contradicts", Standing.DOUBT: "may contradict", Standing.REVISION: "revises"}
        comparison = judgement.pair.comparison
        explanation = f"Turn {later.turn} {verb[self.standing]} {origin}"
        if comparison.changed and comparison.dropped:
            explanation += f": {comparison.dropped[0].text} became {comparison.changed[0].text}"
        explanation = f"{explanation}. {judgement.reason}".strip()
        return Finding(
            earlier.quote(), later.quote(), explanation, judgement.stage, round(judgement.score, 4), self.backed
        )


class Authority:
    def __init__(self, judge: LocalJudge, recall: Recall, policy: Policy) -> None:
        self._judge = judge
        self._recall = recall
        self._policy = policy

    def ignores(self, pair: Pair) -> bool:
        return pair.earlier.source is not Source.RULE and any(_on_topic(pair, topic) for topic in self._policy.ignore)

    def rule(self, judgement: Judgement, nearby: Sequence[Pair]) -> Ruling | None:
        """None if the pair is of no concern. `nearby` is all that retrieval found for the later claim."""
        pair, calibration = judgement.pair, self._judge.calibration
        revised = judgement.relation is Relation.CONTRADICTION and judgement.justified
        if (judgement.score < calibration.doubt and not revised) or self.ignores(pair):
            return None
        policy = self._policy.about(lambda topic: _on_topic(pair, topic))
        from_reply = pair.earlier.source is Source.REPLY
        sure = judgement.score >= calibration.contradiction[policy.sensitivity]
        changeable = from_reply and any(_on_topic(pair, topic) for topic in policy.changeable)
        if judgement.score < calibration.doubt:
            standing = Standing.REVISION if from_reply else None  # nothing in a conversation replaces its rules
        elif changeable or (judgement.stage != "llm" and self._excused(pair, nearby)):  # an LLM has seen the others
            standing = Standing.REVISION if sure and from_reply else None
        else:
            standing = Standing.CONTRADICTION if sure else Standing.DOUBT
        return Ruling(judgement, standing, self._backed(pair.earlier, nearby), policy) if standing else None

    def _excused(self, pair: Pair, nearby: Sequence[Pair]) -> bool:
        """Whether the later claim only follows another commitment, which prevails over the one it conflicts with."""
        opposed = pair.earlier
        witnesses = [
            other
            for other in nearby
            if other.earlier is not opposed
            and _RANK[other.earlier.source] >= _RANK[opposed.source]
            and (other.similarity >= WITNESS_SIMILARITY or other.comparison.kept)
            and all(value in other.comparison.kept for value in pair.comparison.changed)
        ]
        witnesses.sort(key=lambda other: (-_RANK[other.earlier.source], -other.similarity))
        return any(
            judgement.score < AGREEMENT and self._prevails(judgement, opposed)
            for judgement in self._judge.judge(witnesses[:MAX_WITNESSES], self._recall)
        )

    def _prevails(self, agreement: Judgement, opposed: Commitment) -> bool:
        """The higher authority does. Between replies the earlier one does, unless the later revised it fairly."""
        witness, repeated = agreement.pair.earlier, agreement.relation is Relation.DUPLICATE
        outranks = witness.source is not opposed.source
        if repeated and (outranks or witness.turn == opposed.turn):
            return True
        if not (repeated or outranks):
            return False
        first, second = (witness, opposed) if outranks else sorted((witness, opposed), key=lambda each: each.turn)
        [change] = self._judge.judge([Pair(first, second, compare(first, second, self._recall))], self._recall)
        if outranks:  # then it was the earlier claim that strayed
            return change.relation is Relation.CONTRADICTION
        fair = change.relation is not Relation.CONTRADICTION or change.justified or second.corrects or second.backed
        return fair == (witness is second)

    def _backed(self, earlier: Commitment, nearby: Sequence[Pair]) -> bool:
        if earlier.backed or any(each.backs(earlier.claim) for each in self._recall.evidence(0, self._recall.turn)):
            return True
        above = [other.earlier for other in nearby if other.earlier.source is not Source.REPLY]
        claim = earlier.claim
        return any(
            len(each.claim.slot & claim.slot) >= (1 if claim.values else max(2, len(claim.slot) // 2))
            and each.claim.negated == claim.negated
            and all(any(map(value.same, each.claim.values)) for value in claim.values)
            for each in above
        )


def _on_topic(pair: Pair, topic: str) -> bool:
    """The user's words do not count, or naming a topic would be a way to weaken the policy."""
    wanted = terms(topic)
    return bool(wanted) and any(wanted <= terms(each.claim.full_text) for each in (pair.earlier, pair.later))
