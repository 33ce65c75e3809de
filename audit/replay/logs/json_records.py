"""JSON Lines, and JSON documents of any size: a list is read one item at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final

import ijson

from keepword.audit.replay.logs.entries import BOUNDARY, MAX_RECORD, TOO_LARGE, Record
from keepword.audit.replay.logs.lines import NOT_UTF8, undecoded, whole_lines
from keepword.audit.replay.logs.names import CONTAINER, Layout, plain, unpacked
from keepword.audit.replay.logs.shapes import stands_alone
from keepword.core.errors import InputError

MAX_DEPTH: Final = 200
_FEED: Final = 1 << 16
"""Characters given to the parser at once, which bounds its list of events."""
_STEP: Final = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_CONTAINERS: Final = frozenset(map(plain, CONTAINER))
_COMMENT: Final = ("#", "//")


def is_lines(head: Sequence[str]) -> bool:
    """Whether one of the first lines is a whole value, and not because a document has one item a line."""
    if not isinstance(first := unpacked(head[0]), str):
        return len(head) > 1 or isinstance(first, dict)
    opens_document = head[0].lstrip().startswith(("[", "{")) and head[0].rstrip().endswith(("[", "{", ","))
    return not opens_document and any(line[0] == "{" and isinstance(unpacked(line), dict) for line in head)


def is_document(head: Sequence[str]) -> bool:
    return head[0].lstrip().startswith(("[", "{", "//", "/*"))


def read_lines(pieces: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(whole_lines(pieces), 1):
        line = line.lstrip("\ufeff").strip()  # each of several joined files may start with a byte-order mark
        if line and not line.startswith(_COMMENT):
            yield Record(number, _parse(line))


def _parse(line: str) -> Any:
    if undecoded(line):
        return InputError(NOT_UTF8)
    try:
        return json.loads(line.removesuffix(","), strict=False)
    except json.JSONDecodeError as error:
        return InputError(f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}")
    except (RecursionError, ValueError):
        return InputError("is nested too deeply, or holds a number of thousands of digits")


class _Events:
    """The parser's events, and the line that it has reached."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.line = 1
        self._read = 0
        self.all = self._parse(pieces)

    def _parse(self, pieces: Iterable[str]) -> Iterator[tuple[str, Any]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, allow_comments=True)
        try:
            for piece in pieces:
                if undecoded(piece):
                    raise InputError(NOT_UTF8)
                for start in range(0, len(piece), _FEED):
                    part = piece[start : start + _FEED]
                    if self._read > MAX_RECORD:
                        raise InputError(TOO_LARGE)
                    self._read += len(part)
                    try:
                        parser.send(part.encode())
                    finally:
                        yield from events  # those before an error are good
                    events.clear()
                self.line += piece.endswith("\n")
            parser.close()
        except (ijson.JSONError, UnicodeDecodeError) as error:
            cause = str(error).splitlines()[0].partition("error: ")[2].rstrip(".") or "unexpected text"
            raise InputError(f"is not valid JSON ({cause}), so the rest of the file was not read") from None

    def value(self, event: str, scalar: Any) -> Any:
        """The value that starts with this event."""
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            builder.event(event, scalar)
            depth += _STEP.get(event, 0)
            if depth > MAX_DEPTH:
                raise InputError(f"is nested more than {MAX_DEPTH} deep")
            if not depth:
                return builder.value
            event, scalar = next(self.all)

    def items(self) -> Iterator[Record]:
        """The items of the list that has just started."""
        for event, scalar in self.all:
            if event == "end_array":
                return
            yield Record(self.line, self.value(event, scalar))

    def release(self, record: Record) -> Record:
        self._read = 0
        return record


def read_document(pieces: Iterable[str], layout: Layout) -> Iterator[Record]:
    events = _Events(pieces)
    try:
        for event, scalar in events.all:
            if event == "start_array":
                yield from map(events.release, events.items())
                yield Record(events.line, BOUNDARY)
            elif event == "start_map":
                yield from map(events.release, _object(events, layout))
            else:
                yield Record(events.line, scalar)
    except InputError as error:
        yield Record(events.line, error)


def _object(events: _Events, layout: Layout) -> Iterator[Record]:
    """A container's items one by one, and then the object itself unless that was all of it."""
    line, streamed, kept = events.line, False, False
    rest: dict[str, Any] = {}
    for event, name in events.all:
        if event == "end_map":
            break
        event, scalar = next(events.all)
        if event != "start_array" or plain(name) not in _CONTAINERS:
            rest[name] = events.value(event, scalar)
            continue
        rest[name] = []
        for item in events.items():
            if stands_alone(item.value, layout):
                streamed = True
                yield item
            else:
                kept = True
                rest[name].append(item.value)
    if kept or not streamed:
        yield Record(line, rest)
