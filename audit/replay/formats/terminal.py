"""The report for a person at a terminal."""

from typing import Final

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from keepword.audit.replay.formats import summary
from keepword.audit.replay.report import Contradiction, Report
from keepword.audit.text import count, one_line
from keepword.core.verdict import Quote, Reason, Source

_SOURCES: Final = {Source.RULE: "policy rule", Source.SYSTEM: "system prompt"}


def show(report: Report, console: Console, *, suspected: bool = False) -> None:
    for found in report.contradictions:
        _finding(console, found, "contradiction", "red")
    for found in report.suspected if suspected else ():
        _finding(console, found, "suspected", "yellow")
    hint = ""
    if report.n_suspected and not suspected:
        settle = "; an LLM --judge settles them" if report.judge == "local" else ""
        hint = f"--show-suspected lists the replies in doubt{settle}."
    show_summary(report, console, hint)


def show_summary(report: Report, console: Console, last_line: str) -> None:
    doubtful = report.n_suspected or report.n_unchecked or report.n_problems or report.notes
    colour = "red" if report.n_flagged else "yellow" if doubtful else "green"
    lines = [
        f"Replies: {report.n_passed:,} passed, {report.n_flagged:,} flagged, {report.n_suspected:,} suspected, "
        f"{report.n_unchecked:,} unchecked.",
        *summary.details(report),
    ]
    if report.n_problems:
        lines.append(f"Incomplete: {count(report.n_problems, 'line or file', 'lines or files')} not read.")
    lines += filter(None, [last_line])
    console.print(Text(summary.headline(report), f"bold {colour}"), *map(Text, lines), sep="\n", soft_wrap=True)


def _finding(console: Console, found: Contradiction, kind: str, colour: str) -> None:
    kind = "open correction" if found.reason is Reason.OPEN_CORRECTION else kind
    where = one_line(f"{found.file}:{found.line}")
    title = Text.assemble((kind, f"bold {colour}"), " in ", (one_line(found.session), "bold"), "  ", (where, "dim"))
    console.print(title, soft_wrap=True)
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True, min_width=8)
    grid.add_column(overflow="fold")
    rows = [
        (_turn(found.earlier), found.earlier.text, "cyan"),
        (_turn(found.later), found.later.text, colour),
        ("why", found.explanation, ""),
        ("action", summary.ACTIONS.get(found.action), ""),
        ("repair", found.repair, "green"),
    ]
    for label, text, style in rows:
        if text:
            grid.add_row(label, Text(one_line(text), style))
    console.print(Padding.indent(grid, 2), "")


def _turn(quote: Quote) -> str:
    return _SOURCES.get(quote.source, f"turn {quote.turn}")
