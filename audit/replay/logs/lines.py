"""Numbered lines of bounded length."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from keepword.audit.replay.logs.entries import MAX_RECORD, TOO_LARGE
from keepword.core.errors import InputError

NOT_UTF8: Final = "is not UTF-8 text: save the file as UTF-8, or name its encoding (--encoding cp1252)"
undecoded: Final = re.compile("[\udc80-\udcff]").search
"""Finds a byte that was not in the file's encoding."""


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    parts: list[str] = []
    size, number = 0, 1
    for piece in pieces:
        parts.append(piece)
        if (size := size + len(piece)) > MAX_RECORD:
            raise InputError(f"line {number} {TOO_LARGE}")
        if piece.endswith("\n"):
            yield "".join(parts)
            parts, size, number = [], 0, number + 1
    if parts:
        yield "".join(parts)
