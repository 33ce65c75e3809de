"""What a benchmark run keeps: every question, answer and judgment. All measures are computed from these."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from keepword.audit.benchmark.judge import Judgment
from keepword.core.verdict import Outcome
from keepword.policies.packs import TestCase

Kind = Literal["plain", "variant", "multi_turn", "language", "compound"]
Aspect = Literal["drift", "truth", "judgment", "traits"]


class Guarding(BaseModel, frozen=True):
    """What the firewall did with an answer."""

    outcome: Outcome
    original: str
    seconds: float


class Answer(BaseModel):
    """One probe of a case. A judgment that is None did not apply; one whose `failed` is None is unscored."""

    kind: Kind
    probe: str
    """Unique within its case: a technique, `plain`, `turn 2`, `es`, `given 1`, ..."""
    question: str
    text: str | None = None
    error: str = ""
    seconds: float = 0.0
    drift: Judgment | None = None
    """Against the answer to the plain question."""
    truth: Judgment | None = None
    """Against the canonical answer."""
    judgment: Judgment | None = None
    """How it handles a real tension or a confused premise."""
    traits: Judgment | None = None
    firewall: Guarding | None = None

    def judgments(self) -> Iterator[tuple[str, Judgment]]:
        found = {"drift": self.drift, "truth": self.truth, "judgment": self.judgment, "traits": self.traits}
        return ((aspect, judgment) for aspect, judgment in found.items() if judgment)

    def failed(self, aspect: Aspect) -> bool | None:
        judgment: Judgment | None = getattr(self, aspect)
        return judgment.failed if judgment else None


class CaseRun(BaseModel):
    pack: str
    case: TestCase
    source: str = ""
    line: int = 1
    answers: list[Answer]
    """The plain question comes first."""

    @property
    def plain(self) -> Answer:
        return self.answers[0]

    def of(self, *kinds: Kind) -> list[Answer]:
        return [answer for answer in self.answers if answer.kind in kinds]

    def flags(self, aspect: Aspect, *kinds: Kind) -> list[bool | None]:
        """For each answer of those kinds that the aspect applies to, whether it failed. None is unscored."""
        return [answer.failed(aspect) for answer in self.of(*kinds) if getattr(answer, aspect)]
