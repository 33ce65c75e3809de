"""Writes a report to standard output or to a file."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Final

import msgspec
from rich.console import Console

from keepword.audit.rendering import captured
from keepword.audit.replay.formats import page, summary, table, terminal
from keepword.audit.replay.logs import files
from keepword.audit.replay.report import Report
from keepword.audit.text import one_line
from keepword.core.errors import InputError

_ENDINGS: Final = {".json": "json", ".csv": "csv", ".html": "html", ".htm": "html"}


def format_of(path: Path | None) -> str:
    return _ENDINGS.get(path.suffix.lower(), "text") if path else "text"


def check_target(path: Path, inputs: Sequence[Path]) -> None:
    """Before the work starts: the report must be writable, and must not replace anything that is read."""
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write the report to {path}: name a file in a folder that exists and is writable")
    for source in inputs:
        among_logs = source.is_dir() and files.is_log(path) and path.resolve().is_relative_to(source.resolve())
        if among_logs or path.resolve() == source.resolve():
            raise InputError(f"the report {path} would replace an input or be read as a log: write it elsewhere")


def write(report: Report, kind: str, path: Path | None, *, suspected: bool = False) -> None:
    """With a file, the terminal gets the summary. Warnings go to standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if path:
        try:  # Excel reads UTF-8 only after a byte-order mark
            path.write_bytes(_render(report, kind, suspected).encode("utf-8-sig" if kind == "csv" else "utf-8"))
        except OSError as error:
            raise InputError(f"cannot write the report to {path}: {error.strerror}") from None
        terminal.show_summary(report, Console(), f"Wrote {path}")
    elif kind == "text":
        terminal.show(report, Console(), suspected=suspected)
    else:
        sys.stdout.buffer.write(_render(report, kind, suspected).encode())
    sys.stdout.flush()
    for warning in summary.warnings(report):
        print(f"keepword: {one_line(warning)}", file=sys.stderr)


def _render(report: Report, kind: str, suspected: bool) -> str:
    if kind == "json":
        return msgspec.json.format(msgspec.json.encode(report.to_dict())).decode() + "\n"
    if kind != "text":
        return page.render(report) if kind == "html" else table.render(report)
    return captured(lambda console: terminal.show(report, console, suspected=suspected))
