"""Reads every log into the spool, and keeps account of what could not be read."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Final

from keepword.audit.replay.logs import files
from keepword.audit.replay.logs.entries import BOUNDARY, Entry, Kind, Problem, Record
from keepword.audit.replay.logs.names import Layout
from keepword.audit.replay.logs.rows import LooseRows
from keepword.audit.replay.logs.shapes import FIELD_FLAGS, read_entries
from keepword.audit.replay.logs.spool import Spool
from keepword.core.conversation import encodable
from keepword.core.errors import InputError

Log = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]
"""A file, a folder or `-`; a list of those; or records that are already in memory."""

MAX_PROBLEMS: Final = 100
"""Listed in a report. The rest are only counted."""


class Reader:
    def __init__(self, spool: Spool, layout: Layout, on_record: Callable[[], None] = lambda: None) -> None:
        try:
            b"a".decode(layout.encoding or "utf-8", "ignore")
        except LookupError:
            raise InputError(f"--encoding {layout.encoding} is unknown: try utf-8, utf-16 or cp1252") from None
        self._spool = spool
        self._layout = layout
        self._on_record = on_record
        self.problems: list[Problem] = []
        self.n_problems = 0
        self.n_lone_pairs = 0

    def read(self, logs: Iterable[Log]) -> None:
        """Raises `InputError` unless some reply was found."""
        found = [self._read(name, records) for name, records in self._sources(logs)]
        if not any(found):
            more = [f"and {self.n_problems - 5} more"] * (self.n_problems > 5)
            raise InputError("\n".join([*map(str, self.problems[:5]), *more]) or "name at least one log")
        self._spool.link()

    def _sources(self, logs: Iterable[Log]) -> Iterator[tuple[str, Iterable[Record]]]:
        paths: list[Path] = []
        for number, log in enumerate(logs, 1):
            if isinstance(log, str | os.PathLike):
                paths.append(Path(log))
            elif isinstance(log, list | tuple) and log and all(isinstance(it, str | os.PathLike) for it in log):
                paths += map(Path, log)
            else:
                values = [log] if isinstance(log, Mapping) else log
                yield f"<records {number}>", (Record(*numbered) for numbered in enumerate(values, 1))
        for path in files.find(paths):
            yield "<stdin>" if path == files.STDIN else encodable(str(path)), files.records(path, self._layout)

    def _read(self, file: str, records: Iterable[Record]) -> bool:
        rows = LooseRows(file, self._layout)
        found, problems = False, self.n_problems
        try:
            for line, value in records:
                self._on_record()
                if value is BOUNDARY:
                    rows.restart()
                    continue
                for entry, part in read_entries(value, self._layout):
                    try:
                        if isinstance(entry, InputError):
                            raise entry
                        entry.file, entry.line = file, line
                        self._add(entry, rows.group(entry, part))
                        found = found or bool(entry.texts)
                    except InputError as error:
                        self._note(file, line, str(error))
        except InputError as error:
            self._note(file, None, str(error))
        if rows.doubt:
            raise InputError(
                f"{file}: the messages have no session id, and {rows.doubt} suggests several conversations: "
                f"pass --session-field {rows.doubt}, or --one-conversation"
            )
        if not found and problems == self.n_problems:
            self._note(file, None, f"holds no reply by an assistant: if it does, {FIELD_FLAGS}")
        return found

    def _add(self, entry: Entry, group: str | None) -> None:
        if entry.messages or entry.replies:
            self.n_lone_pairs += entry.kind is Kind.PAIR and not (entry.session or group)
            self._spool.add(entry, group)

    def _note(self, file: str, line: int | None, message: str) -> None:
        self.n_problems += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(Problem(file, line, encodable(message)))
