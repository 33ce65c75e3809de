"""What a result shows, in no particular format. All text in it is plain text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from keepword.audit.benchmark.stats import Rate

Tone = Literal["good", "warn", "bad", ""]
Level = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    detail: str = ""
    tone: Tone = ""


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Check:
    """One line for CI: a JUnit test case, and a SARIF result if it did not pass."""

    group: str
    name: str
    failed: bool | None
    """None is unscored."""
    message: str = ""
    rule: str = "strain"
    level: Level = "error"
    path: str = ""
    line: int = 1


@dataclass(frozen=True)
class Cell:
    mark: str
    tone: Tone
    details: Sequence[tuple[str, str]]
    """Labelled texts, shown when the cell is opened."""


@dataclass(frozen=True)
class HeatMap:
    title: str
    legend: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell | None]]]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str = ""
    figures: Sequence[Figure] = ()
    findings: Sequence[str] = ()
    tables: Sequence[Table] = ()
    """One without rows is not shown."""
    notes: Sequence[str] = ()
    failures: Sequence[str] = ()
    """Why a gate is not passed. A command exits 1 if there is any."""
    checks: Sequence[Check] = ()
    heat_maps: Sequence[HeatMap] = ()
    """HTML only."""
    plots: Sequence[tuple[str, str]] = ()
    """HTML only: a title and an SVG document, shown as an image."""


def rate_figure(label: str, rate: Rate, tone: Tone = "") -> Figure:
    if rate.value is None:
        return Figure(label, "unscored", rate.reason, "warn")
    return Figure(label, f"{rate.value:.2f}", f"{rate.interval}, n={rate.n}", tone)


def number(value: float | None) -> str:
    return "unscored" if value is None else f"{value:.2f}"


def unscored_notes(what: str, reasons: Iterable[str]) -> list[str]:
    """A note for each of the commonest reasons."""
    return [f"{count} {what} are unscored: {reason}." for reason, count in Counter(reasons).most_common(3)]
