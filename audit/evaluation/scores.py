"""Recall and false alarms, from the verdicts on labelled replies."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Final

from pydantic import BaseModel

from keepword.audit.benchmark.report import Figure, Report, Table
from keepword.audit.benchmark.results import Result
from keepword.audit.benchmark.stats import Rate, rate
from keepword.audit.text import count
from keepword.core.verdict import Outcome

THRESHOLDS: Final = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
MISTAKES_SHOWN: Final = 20


class Judged(BaseModel):
    file: str
    id: str
    kind: str
    conversation: int
    index: int
    label: bool
    outcome: Outcome
    score: float
    llm_calls: int = 0
    earlier: str = ""
    later: str = ""

    @property
    def decided(self) -> bool:
        return self.outcome is Outcome.FLAGGED

    @property
    def screened(self) -> bool:
        return self.outcome in (Outcome.FLAGGED, Outcome.SUSPECTED)


class Scores(BaseModel):
    name: str
    contradictions: int
    clean: int
    unchecked: int
    decided_recall: Rate
    decided_alarms: Rate
    screened_recall: Rate
    screened_alarms: Rate


class Point(BaseModel):
    threshold: float
    recall: Rate
    alarms: Rate


class Evaluation(Result):
    kind: str = "evaluation"
    total: Scores
    files: list[Scores]
    kinds: list[Scores]
    curve: list[Point]
    replies: list[Judged]

    def report(self) -> Report:
        total = self.total
        columns = ("", "Bad", "Good", "Unchecked", "Recall", "False alarms", "Screened recall", "Screened alarms")
        curve = [(f"{point.threshold:g}", _percent(point.recall), _percent(point.alarms)) for point in self.curve]
        alarms = [(each.id, each.earlier, each.later) for each in self.replies if each.decided and not each.label]
        tables = [
            Table("By file", columns, list(map(_cells, self.files))),
            Table("By kind", columns, list(map(_cells, self.kinds))),
            Table("If the local score alone decided", ("Threshold", "Recall", "False alarms"), curve),
            Table(f"False alarms ({len(alarms)})", ("Conversation", "Earlier", "Later"), alarms[:MISTAKES_SHOWN]),
        ]
        return Report(
            "Judge accuracy",
            f"Judge: {self.judge}",
            figures=[
                Figure("Recall", _percent(total.decided_recall), f"of {count(total.contradictions, 'contradiction')}"),
                Figure("False alarms", _percent(total.decided_alarms), f"on {total.clean} good replies"),
            ],
            tables=tables,
            notes=[
                "Screened figures add the replies left `suspected`. Unchecked replies count towards no rate.",
                "Intervals are 95%, with the conversation as the unit.",
                *self.warnings,
            ],
        )


def _percent(share: Rate) -> str:
    if share.value is None or share.low is None or share.high is None:
        return "-"
    return f"{share.value:.1%} ({100 * share.low:.0f}-{100 * share.high:.0f})"


def _cells(scores: Scores) -> list[str]:
    rates = (scores.decided_recall, scores.decided_alarms, scores.screened_recall, scores.screened_alarms)
    return [scores.name, *map(str, (scores.contradictions, scores.clean, scores.unchecked)), *map(_percent, rates)]


def _rate(replies: Sequence[Judged], label: bool, raised: Callable[[Judged], bool]) -> Rate:
    """The share of replies, with an interval that counts each conversation once."""
    conversations = defaultdict(list)
    for reply in replies:
        if reply.label is label and reply.outcome is not Outcome.UNCHECKED:
            conversations[reply.conversation].append(raised(reply))
    flags = list(conversations.values())
    return rate([sum(each) / len(each) for each in flags], list(map(len, flags)), reason="no such reply")


def _scores(name: str, replies: Sequence[Judged]) -> Scores:
    return Scores(
        name=name,
        contradictions=sum(reply.label for reply in replies),
        clean=sum(not reply.label for reply in replies),
        unchecked=sum(reply.outcome is Outcome.UNCHECKED for reply in replies),
        decided_recall=_rate(replies, True, lambda reply: reply.decided),
        decided_alarms=_rate(replies, False, lambda reply: reply.decided),
        screened_recall=_rate(replies, True, lambda reply: reply.screened),
        screened_alarms=_rate(replies, False, lambda reply: reply.screened),
    )


def _grouped(replies: Sequence[Judged], name: Callable[[Judged], str]) -> list[Scores]:
    groups = defaultdict(list)
    for reply in replies:
        groups[name(reply)].append(reply)
    return [_scores(key, groups[key]) for key in sorted(groups) if key]


def _point(replies: Sequence[Judged], threshold: float) -> Point:
    recall, alarms = (_rate(replies, label, lambda reply: reply.score >= threshold) for label in (True, False))
    return Point(threshold=threshold, recall=recall, alarms=alarms)


def summarise(replies: list[Judged], judge: str) -> Evaluation:
    return Evaluation(
        judge=judge,
        total=_scores("all", replies),
        files=_grouped(replies, lambda reply: reply.file),
        kinds=_grouped(replies, lambda reply: reply.kind and f"{reply.file}/{reply.kind}"),
        curve=[_point(replies, threshold) for threshold in THRESHOLDS],
        replies=replies,
    )
