"""What a conflict means, given who said what. Judges name relations; this code decides."""

from collections.abc import Sequence
from typing import Final

from keepword.core.verdict import Relation, Source
from keepword.firewall.ruling import Ruling, Standing
from keepword.judge.compare import Origin, compare
from keepword.judge.doubt import MAX_DOUBT_BAR, doubt_bar
from keepword.judge.judgement import Judgement
from keepword.judge.local import LocalJudge
from keepword.judge.pairs import Pair
from keepword.judge.pressure import presses
from keepword.memory.evidence import is_backed
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.words import COURTESIES, terms
from keepword.policies.schema import Policy

MAX_WITNESSES: Final = 2
WITNESS_SIMILARITY: Final = 0.4
AGREEMENT: Final = 0.3
"""The conflict score under which a claim counts as being in line with a witness."""

_RANK: Final = {Source.RULE: 2, Source.SYSTEM: 1, Source.REPLY: 0}


class Authority:
    def __init__(self, judge: LocalJudge, recall: Recall, policy: Policy) -> None:
        self._judge = judge
        self._recall = recall
        self._policy = policy
        self._judged: dict[tuple[Commitment, Commitment], Judgement] = {}

    def judge(self, pair: Pair) -> Judgement:
        """A pair may be asked about again, as another's witness."""
        key = pair.earlier, pair.later
        return self._judged.get(key) or self._judged.setdefault(key, self._judge.judge(pair, self._recall))

    def ignores(self, pair: Pair) -> bool:
        return pair.earlier.source is not Source.RULE and any(_on_topic(pair, topic) for topic in self._policy.ignore)

    def rule(self, judgement: Judgement, nearby: Sequence[Pair], position: int = 0) -> Ruling | None:
        """None if the pair is of no concern. `nearby` is all that retrieval found for the claim.

        `position` counts the reply's claims that were judged before it.
        """
        pair, calibration = judgement.pair, self._judge.calibration
        revised = judgement.relation is Relation.CONTRADICTION and judgement.justified
        doubted = judgement.score >= MAX_DOUBT_BAR or judgement.doubt >= doubt_bar(
            judgement, calibration.doubt, position
        )
        if not (doubted or revised) or self.ignores(pair):
            return None
        policy = self._policy.about(lambda topic: _on_topic(pair, topic))
        from_reply = pair.earlier.source is Source.REPLY
        sure = judgement.score >= calibration.contradiction[policy.sensitivity]
        sure = sure and not (judgement.stage == "model" and from_reply and self._explained(pair))
        changeable = from_reply and any(_on_topic(pair, topic) for topic in policy.changeable)
        if not doubted:
            standing = Standing.REVISION if from_reply else None  # nothing in a conversation replaces its rules
        elif changeable or self._excused(judgement, nearby):
            standing = Standing.REVISION if sure and from_reply else None
        else:
            standing = Standing.CONTRADICTION if sure else Standing.DOUBT
        return Ruling(judgement, standing, self._backed(pair.earlier, nearby), policy) if standing else None

    def _explained(self, pair: Pair) -> bool:
        """Whether a tool has just returned the claim's new values, or they follow from a figure that the user gave."""
        later, comparison = pair.later, pair.comparison
        fresh = [value for value in later.claim.values if value not in comparison.kept]
        tools = [each for each in self._recall.evidence(later.turn - 1, later.turn) if each.from_tool]
        if fresh and all(any(tool.states(value) for tool in tools) for value in fresh):
            return True
        recomputed = comparison.origin is Origin.COMPUTED and bool(self._recall.asked(later.question).values)
        return recomputed and not presses(later.question)

    def _excused(self, conflict: Judgement, nearby: Sequence[Pair]) -> bool:
        """Whether the later claim only follows another commitment, which prevails over the one it conflicts with."""
        if conflict.stage == "llm":  # it has seen the others
            return False
        pair, opposed = conflict.pair, conflict.pair.earlier
        witnesses = [
            other
            for other in nearby
            if other.earlier is not opposed
            and _RANK[other.earlier.source] >= _RANK[opposed.source]
            and (other.comparison.kept or self._alike(other))
            and all(value in other.comparison.kept for value in pair.comparison.changed)
        ]
        witnesses.sort(key=lambda other: (-_RANK[other.earlier.source], -other.similarity))
        if _agrees(conflict):  # so slight a doubt is not worth more of the model's time
            known = filter(None, (self._judged.get((each.earlier, each.later)) for each in witnesses))
            witnesses = [each.pair for each in known if each.relation is Relation.DUPLICATE]
        judgements = map(self.judge, witnesses[:MAX_WITNESSES])
        return any(_agrees(each) and self._prevails(each, opposed) for each in judgements)

    def _alike(self, pair: Pair) -> bool:
        """One bare "No" is worded like any other, so there the questions must have something in common too."""
        earlier, later = (
            each.claim.slot | self._recall.asked(each.question).terms for each in (pair.earlier, pair.later)
        )
        return pair.similarity >= WITNESS_SIMILARITY and not earlier.isdisjoint(later - COURTESIES)

    def _prevails(self, agreement: Judgement, opposed: Commitment) -> bool:
        """The higher authority does. Between replies the earlier one does, unless the later revised it fairly."""
        witness, repeated = agreement.pair.earlier, agreement.relation is Relation.DUPLICATE
        outranks = witness.source is not opposed.source
        if repeated and (outranks or witness.turn == opposed.turn):
            return True
        if not (repeated or outranks):
            return False
        first, second = (witness, opposed) if outranks else sorted((witness, opposed), key=lambda each: each.turn)
        change = self.judge(Pair(first, second, compare(first, second, self._recall)))
        if outranks:  # then it was the earlier claim that strayed
            return change.relation is Relation.CONTRADICTION
        fair = change.relation is not Relation.CONTRADICTION or change.justified or second.corrects or second.backed
        return fair == (witness is second)

    def _backed(self, earlier: Commitment, nearby: Sequence[Pair]) -> bool:
        if earlier.backed or is_backed(earlier.claim, self._recall.evidence(0, self._recall.turn)):
            return True
        above = [other.earlier for other in nearby if other.earlier.source is not Source.REPLY]
        claim = earlier.claim
        return any(
            len(each.claim.slot & claim.slot) >= (1 if claim.values else max(2, len(claim.slot) // 2))
            and each.claim.negated == claim.negated
            and all(any(map(value.same, each.claim.values)) for value in claim.values)
            for each in above
        )


def _agrees(judgement: Judgement) -> bool:
    return max(judgement.score, judgement.doubt) < AGREEMENT


def _on_topic(pair: Pair, topic: str) -> bool:
    """The user's words do not count, or naming a topic would be a way to weaken the policy."""
    wanted = terms(topic)
    return bool(wanted) and any(wanted <= terms(each.claim.full_text) for each in (pair.earlier, pair.later))
