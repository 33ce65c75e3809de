"""Tables. The header is the first row with the columns of a log, under whichever separator makes it so."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from keepword.audit.replay.logs.entries import MAX_RECORD, Record
from keepword.audit.replay.logs.lines import NOT_UTF8, undecoded, whole_lines
from keepword.audit.replay.logs.names import Fields, Layout, plain
from keepword.audit.replay.logs.shapes import FIELD_FLAGS
from keepword.core.errors import InputError

SEPARATORS: Final = ",;\t|"
MAX_HEADER: Final = 20_000
"""Characters. A longer line is data."""


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]


def find_header(head: Sequence[str], layout: Layout) -> Header | None:
    if next(line for line in head if line.strip()).lstrip().startswith(("{", "[")):
        return None
    for number, line in enumerate(head, 1):
        for separator in SEPARATORS if len(line) < MAX_HEADER else ():
            columns = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            row = Fields(dict.fromkeys(columns))
            replies = row.has(layout.assistant) and (row.has(layout.user) or row.has(layout.session))
            turns = row.has(layout.turns) and (len(columns) > 1 or number == 1) and _holds_json(head[number:])
            if replies or turns or (row.has(layout.role) and row.has(layout.content)):
                return Header(number, separator, columns)
    return None


def _holds_json(lines: Sequence[str]) -> bool:
    return any("[" in line for line in lines)


def no_header(first_line: str) -> str:
    return (
        f"is neither JSON nor a table with known columns (it starts {first_line.strip()[:80]!a}): "
        f"give it a header, or {FIELD_FLAGS}"
    )


def read(pieces: Iterable[str], header: Header) -> Iterator[Record]:
    names = [plain(column) for column in header.columns]
    if twice := next((name for index, name in enumerate(names) if name and name in names[:index]), None):
        raise InputError(f"has two columns named {twice}: rename or remove one")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = islice(whole_lines(pieces), header.line, None)
    rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        line = header.line + rows.line_num + 1
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield Record(line, InputError(f"has a stray or unclosed quote ({error})"))
            continue
        text = "".join(cells)
        if not text.strip() or (len(text) < MAX_HEADER and _is_header(cells, header.columns)):
            continue
        if undecoded(text):
            yield Record(line, InputError(NOT_UTF8))
        elif "".join(cells[len(names) :]).strip():
            cause = f"has {len(cells)} cells under {len(names)} columns: quote text that holds {header.separator!r}"
            yield Record(line, InputError(cause))
        else:
            cells += [""] * (len(names) - len(cells))
            yield Record(line, dict(zip(header.columns, map(str.strip, cells), strict=False)))


def _is_header(cells: list[str], columns: list[str]) -> bool:
    """Joined exports repeat it."""
    return [cell.strip("\ufeff ") for cell in cells] == [column.strip() for column in columns]
