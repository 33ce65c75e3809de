"""Writes any result for a terminal, as JSON, SARIF or JUnit, or as one HTML page."""

import base64
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from keepword.audit.benchmark.ci import junit, sarif
from keepword.audit.benchmark.report import Report
from keepword.audit.rendering import captured, fill
from keepword.audit.text import printable
from keepword.core.errors import InputError
from keepword.core.web import asset
from keepword.policies.names import require_known
from keepword.policies.packs.files import write_text

if TYPE_CHECKING:
    from keepword.audit.benchmark.results import Result

FORMATS: Final = {".txt": "terminal", ".json": "json", ".sarif": "sarif", ".xml": "junit", ".html": "html"}
_STYLES: Final = {"good": "bold green", "warn": "bold yellow", "bad": "bold red", "": "bold"}


def show(report: Report, console: Console) -> None:
    def line(text: str, style: str = "") -> None:
        console.print(Text(printable(text), style))

    line(report.title, "bold")
    if report.subtitle:
        line(report.subtitle, "dim")
    console.print()
    for figure in report.figures:
        parts = (f"{figure.label}: ", (figure.value, _STYLES[figure.tone]), (f"  {printable(figure.detail)}", "dim"))
        console.print(Text.assemble(*parts))
    for finding in report.findings:
        line(f"• {finding}")
    for table in (table for table in report.tables if table.rows):
        grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for column in table.columns:
            grid.add_column(Text(printable(column)), overflow="fold")
        for row in table.rows:
            grid.add_row(*(Text(printable(cell)) for cell in row))
        line(f"\n{table.title}", "bold")
        console.print(grid)
    if report.notes or report.failures:
        console.print()
    for note in report.notes:
        line(note, "yellow")
    for failure in report.failures:
        line(f"FAILED: {failure}", "bold red")


def _html(report: Report) -> str:
    plots = [(title, base64.b64encode(svg.encode()).decode()) for title, svg in report.plots]
    return printable(fill(__package__, "report.html", report=report, style=asset("style.css"), plots=plots))


def render(result: "Result", format: str) -> str:
    check_outputs(format, ())
    if format == "json":
        return result.model_dump_json(indent=1) + "\n"
    if format != "terminal":
        return {"sarif": sarif, "junit": junit, "html": _html}[format](result.report())
    return captured(lambda console: show(result.report(), console))


def _format_of(path: Path, format: str | None) -> str:
    if chosen := format or FORMATS.get(".sarif" if path.name.endswith(".sarif.json") else path.suffix.lower()):
        return chosen
    raise InputError(f"cannot tell the format of {path}: end it in {', '.join(FORMATS)}, or give --format")


def write(result: "Result", path: Path, format: str | None = None) -> None:
    write_text(path, render(result, _format_of(path, format)))


def check_outputs(format: str | None, outputs: Sequence[Path]) -> None:
    """Call it before a run, so that a slip in a flag wastes no call."""
    require_known("format", filter(None, [format]), FORMATS.values())
    if format and len(outputs) > 1:
        raise InputError("with several --output files, their extensions choose the formats: leave --format out")
    for path in outputs:
        _format_of(path, format)
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")


def emit(result: "Result", format: str | None, outputs: Sequence[Path]) -> int:
    """Honour `--format` and `--output`, and return the exit status. With files to write, a summary is printed."""
    check_outputs(format, outputs)
    for path in outputs:
        write(result, path, format)
    report = result.report()
    if outputs or format in (None, "terminal"):
        show(report, Console(highlight=False))
    else:
        sys.stdout.write(render(result, format or "terminal"))
        for failure in report.failures:
            print(f"FAILED: {printable(failure)}", file=sys.stderr)
    return 1 if report.failures else 0
