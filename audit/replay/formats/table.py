"""The report for a spreadsheet: a row for each finding, and for each reply that could not be checked."""

import csv
import io
from typing import Final

import msgspec

from keepword.audit.replay.report import Report

COLUMNS: Final = (
    *("verdict", "session", "topic", "earlier_source", "earlier_turn", "earlier_text", "later_turn", "later_text"),
    *("explanation", "reason", "stage", "score", "action", "repair", "model", "file", "line"),
)
_FORMULA: Final = tuple("=+-@=+-@")


def render(report: Report) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # so a locale's own separator cannot start a new cell
    writer.writerow(COLUMNS)
    groups = {"flagged": report.contradictions, "suspected": report.suspected, "unchecked": report.unchecked}
    for verdict, rows in groups.items():
        for row in msgspec.to_builtins(rows):
            quotes = {f"{side}_{name}": it for side in ("earlier", "later") for name, it in row.get(side, {}).items()}
            writer.writerow(_cell((row | quotes | {"verdict": verdict}).get(column)) for column in COLUMNS)
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA) or value.startswith(("\t", "\r", "\n"))):
        return f"'{value}"
    return value
