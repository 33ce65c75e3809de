"""What a check returns. `msgspec.to_builtins` turns any of these into JSON-ready data."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct


class Outcome(StrEnum):
    PASS = "pass"
    SUSPECTED = "suspected"
    FLAGGED = "flagged"
    REPAIRED = "repaired"
    BLOCKED = "blocked"
    UNCHECKED = "unchecked"


class Reason(StrEnum):
    """Why a verdict has its outcome. A closed set, so it is safe as a metric label."""

    # flagged, repaired or blocked
    CONTRADICTION = "contradiction"
    OPEN_CORRECTION = "open_correction"
    REPAIR_FAILED = "repair_failed"
    REPAIR_TIMEOUT = "repair_timeout"
    REPAIR_CONTRADICTS = "repair_contradicts"
    # suspected
    NO_JUDGE = "no_judge"
    JUDGE_FAILED = "judge_failed"
    JUDGE_BUDGET = "judge_budget"
    # unchecked, or blocked by a policy that fails closed
    DEADLINE = "deadline"
    OVERLOAD = "overload"
    ERROR = "error"
    TOO_LONG = "too_long"
    UNSUPPORTED = "unsupported"
    # unchecked under any policy
    TOOL_CALLS_ONLY = "tool_calls_only"
    NOT_SAMPLED = "not_sampled"


class Relation(StrEnum):
    CONTRADICTION = "contradiction"
    REFINEMENT = "refinement"
    DUPLICATE = "duplicate"
    COMPATIBLE = "compatible"


class Source(StrEnum):
    """Who made a claim, highest authority first."""

    RULE = "rule"
    SYSTEM = "system"
    REPLY = "reply"


Stage = Literal["values", "model", "llm"]


class Quote(Struct, frozen=True):
    """One claim, as it was written."""

    text: str
    source: Source
    turn: int
    """Which of the assistant's text replies holds it, from 1. A rule or the system prompt is turn 0."""
    topic: str = ""
    """A few words on what it is about, from its subject and slot."""
    start: int = 0
    end: int = 0
    """Where it stands in its own message, in characters."""


class Finding(Struct, frozen=True):
    """Two claims that conflict, or may."""

    earlier: Quote
    later: Quote
    explanation: str
    stage: Stage
    score: float
    """From 0 to 1: how sure that stage is of the conflict."""
    backed: bool = False
    """A rule, the system prompt or evidence supports the earlier claim, so a repair must keep it."""


class LLMCall(Struct, frozen=True):
    """A call that the check caused, or wanted and did without."""

    purpose: Literal["judge", "repair", "extract"]
    result: Literal["ok", "cached", "failed", "timeout", "rate_limited", "over_budget"]
    input_tokens: int = 0
    output_tokens: int = 0


class Verdict(Struct, frozen=True, kw_only=True):
    outcome: Outcome
    text: str
    """The text to deliver."""
    original: str
    """The reply as the model wrote it."""
    reason: Reason | None = None
    findings: tuple[Finding, ...] = ()
    """The contradictions, or the doubts of a `suspected` reply, in the order of the reply."""
    revisions: tuple[Finding, ...] = ()
    """Changes that were legitimate, and replace the earlier claim."""
    repair: str | None = None
    """The model's second attempt, if one was asked for, whether or not it was delivered."""
    score: float = 0.0
    """The highest conflict score that the local stages gave any claim."""
    seconds: dict[str, float] = {}
    """Time by stage: store, local, judge, repair."""
    llm_calls: tuple[LLMCall, ...] = ()

    @property
    def contradicts(self) -> bool:
        """Whether a contradiction was found, whatever was then done about it."""
        return bool(self.findings) and self.outcome in (Outcome.FLAGGED, Outcome.REPAIRED, Outcome.BLOCKED)

    @property
    def explanation(self) -> str:
        return " ".join(finding.explanation for finding in self.findings)
