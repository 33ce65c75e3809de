"""What a replay found."""

from collections.abc import Iterator
from typing import Any, Final

import msgspec
from msgspec import Struct

from keepword.audit.replay.logs.entries import Problem
from keepword.core.conversation import Message
from keepword.core.verdict import Outcome, Quote, Reason, Stage, Verdict
from keepword.policies.schema import Mode

FORMAT: Final = 1
MAX_HISTORIES: Final = 500
"""Contradicting replies, and as many suspected ones, whose conversations are kept for the HTML page."""


class Place(Struct, frozen=True, kw_only=True):
    """Where a reply stands in the logs."""

    session: str
    """Its id, or `#N` for the logs' Nth conversation if it has none."""
    file: str
    line: int
    message: int
    """Its index among the messages of its conversation or request, from 0."""
    model: str | None


class Case(Place, frozen=True, kw_only=True):
    """A reply that did not pass."""

    action: Mode
    """What a proxy with this policy would do about it."""
    verdict: Verdict
    messages: tuple[Message, ...]

    @property
    def unanswered(self) -> bool:
        return any(call.result not in ("ok", "cached") for call in self.verdict.llm_calls)

    @property
    def failed(self) -> bool:
        """Whether a second try might give a fuller verdict."""
        return self.unanswered or self.verdict.reason in (Reason.DEADLINE, Reason.OVERLOAD, Reason.ERROR)

    @property
    def place(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Place.__struct_fields__}

    def contradictions(self) -> Iterator["Contradiction"]:
        for finding in self.verdict.findings:
            yield Contradiction(
                **self.place,
                topic=finding.earlier.topic or finding.later.topic or "other",
                earlier=finding.earlier,
                later=finding.later,
                explanation=finding.explanation,
                stage=finding.stage,
                score=round(finding.score, 3),
                reason=self.verdict.reason,
                action=self.action,
                repair=self.verdict.repair,
            )


class Contradiction(Place, frozen=True, kw_only=True):
    """Two claims that conflict or, among a report's `suspected`, that may."""

    topic: str
    earlier: Quote
    later: Quote
    explanation: str
    stage: Stage
    score: float
    reason: Reason | None
    action: Mode
    repair: str | None


class Unchecked(Place, frozen=True, kw_only=True):
    reason: Reason | None


class Result(Struct, frozen=True):
    """Of one conversation."""

    n_passed: int
    n_without_text: int
    cases: tuple[Case, ...]


class Report(Struct, kw_only=True):
    version: int = FORMAT
    judge: str
    n_sessions: int = 0
    n_sessions_flagged: int = 0
    n_turns: int = 0
    """The assistant's text replies. Each is passed, flagged, suspected or unchecked."""
    n_passed: int = 0
    n_flagged: int = 0
    n_suspected: int = 0
    n_unchecked: int = 0
    n_without_text: int = 0
    """Replies that are empty or hold tool calls alone, and so have nothing to judge."""
    n_resumed: int = 0
    """Conversations whose result came from the checkpoint."""
    n_problems: int = 0
    problems: list[Problem] = []
    notes: list[str] = []
    cases: list[Case] = []

    def add(self, result: Result) -> None:
        self.n_sessions += 1
        self.n_sessions_flagged += any(case.verdict.contradicts for case in result.cases)
        self.n_turns += result.n_passed + len(result.cases)
        self.n_passed += result.n_passed
        self.n_without_text += result.n_without_text
        for case in result.cases:
            if case.verdict.contradicts:
                rank = self.n_flagged = self.n_flagged + 1
            elif case.verdict.outcome is Outcome.SUSPECTED:
                rank = self.n_suspected = self.n_suspected + 1
            else:
                rank = self.n_unchecked = self.n_unchecked + 1
            self.cases.append(case if rank <= MAX_HISTORIES else msgspec.structs.replace(case, messages=()))

    @property
    def contradictions(self) -> list[Contradiction]:
        return [found for case in self.cases if case.verdict.contradicts for found in case.contradictions()]

    @property
    def suspected(self) -> list[Contradiction]:
        return [found for case in self.cases if not case.verdict.contradicts for found in case.contradictions()]

    @property
    def unchecked(self) -> list[Unchecked]:
        cases = (case for case in self.cases if case.verdict.outcome is Outcome.UNCHECKED)
        return [Unchecked(**case.place, reason=case.verdict.reason) for case in cases]

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        names = [name for name in self.__struct_fields__ if name != "cases"]
        return {
            name: msgspec.to_builtins(getattr(self, name))
            for name in (*names, "contradictions", "suspected", "unchecked")
        }

    def __repr__(self) -> str:
        counts = (f"{name}={getattr(self, name)}" for name in self.__struct_fields__ if name.startswith("n_"))
        return f"Report({', '.join(counts)})"
