"""What the firewall holds about one conflict."""

from enum import Enum, auto

from msgspec import Struct

from keepword.core.verdict import Finding, Source
from keepword.judge.compare import Origin
from keepword.judge.judgement import Judgement
from keepword.judge.pressure import presses
from keepword.memory.turns import admits_error
from keepword.policies.schema import Policy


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
        pressed = pair.comparison.origin is Origin.USER or presses(pair.later.question)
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
