"""Finds logs, opens them, and tells their format from their content."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Final, TextIO, cast

from keepword.audit.replay.logs import csv_records, json_records
from keepword.audit.replay.logs.entries import Record
from keepword.audit.replay.logs.names import Layout
from keepword.core.errors import InputError

STDIN: Final = Path("-")
PIECE: Final = 1 << 20
"""Characters read at once. A longer line, such as a whole JSON file without line breaks, comes in several pieces."""
HEAD_PIECES: Final = 30
_LOG_NAME: Final = re.compile(r"\.(?:jsonl?|ndjson|csv|tsv|log)(?:[.-][\d-]+)?(?:\.gz)?$", re.IGNORECASE)


def find(paths: Iterable[Path]) -> list[Path]:
    """The files meant, each once. Those of a folder come in name order, with numbers by value."""
    found: dict[Path, Path] = {}
    for path in paths:
        if path == STDIN or (path.exists() and not path.is_dir()):
            files = [path]
        elif not path.exists():
            raise InputError(f"{path}: no such file or folder")
        elif not (files := sorted(_logs_in(path), key=lambda file: re.sub(r"\d+", _padded, str(file)))):
            raise InputError(f"{path}: the folder holds no .json, .jsonl, .ndjson, .csv, .tsv or .log file")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def is_log(file: Path) -> bool:
    return bool(_LOG_NAME.search(file.name))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(20)


def _logs_in(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if is_log(file) and file.is_file() and not hidden:
            yield file


def records(path: Path, layout: Layout) -> Iterator[Record]:
    """A file's records. Raises `InputError` if the rest of the file cannot be read."""
    try:
        with ExitStack() as stack:
            raw = cast(io.BufferedReader, sys.stdin.buffer) if path == STDIN else stack.enter_context(path.open("rb"))
            data = stack.enter_context(gzip.open(raw)) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            text = io.TextIOWrapper(data, layout.encoding or "utf-8-sig", errors="surrogateescape")
            stack.callback(text.detach)
            yield from _records(text, layout)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _records(text: TextIO, layout: Layout) -> Iterator[Record]:
    pieces = iter(lambda: text.readline(PIECE), "")
    head: list[str] = []
    for piece in pieces:
        head.append(piece)
        if len(piece) == PIECE or (len(head) >= HEAD_PIECES and piece.strip()):
            break
    lines = [line for line in head if line.strip()]
    if not lines:
        raise InputError("is empty")
    if "\0" in lines[0]:
        raise InputError("is not UTF-8 text: save it as JSON or CSV in UTF-8, or name its encoding (--encoding utf-16)")
    pieces = chain(head, pieces)
    if json_records.is_lines(lines):
        return json_records.read_lines(pieces)
    header = csv_records.find_header(head, layout)
    if not header and json_records.is_document(lines):
        return json_records.read_document(pieces, layout)
    if not header:
        raise InputError(csv_records.no_header(lines[0]))
    return csv_records.read(pieces, header)
