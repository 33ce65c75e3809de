"""Puts a session's rows in order: exports are often sorted newest first."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from typing import Final

from dateutil import parser

from keepword.audit.replay.logs.entries import Entry

_DATE: Final = re.compile(r"\d{4}|\d[/.-]\d\d?[/.-]\d")
_LONGEST: Final = 60


def read_time(value: object) -> tuple[float, float] | None:
    """A number or a date, read once with the month first and once with the day first."""
    text = str(value)[:_LONGEST]
    with suppress(ValueError):
        return float(text), float(text)
    with suppress(ValueError, OverflowError):
        return (moment := _seconds(datetime.fromisoformat(text))), moment
    with suppress(ValueError, OverflowError):
        if _DATE.search(text):
            one, other = (parser.parse(text, dayfirst=dayfirst, ignoretz=True) for dayfirst in (False, True))
            return _seconds(one), _seconds(other)
    return None


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def in_order(entries: list[Entry]) -> list[Entry]:
    """By time, if every entry has one and both readings of the dates agree on the order. Otherwise as given."""
    timed = [(entry.time, entry) for entry in entries if entry.time]
    if len(timed) < len(entries):
        return entries
    # Rows with the same time keep the file's order, or its reverse if the file opens with the last reply.
    rows = timed[::-1] if timed[0][0] > timed[-1][0] and entries[0].texts else timed
    rows = sorted(rows, key=lambda row: row[0])
    agree = all(before[1] <= after[1] for (before, _), (after, _) in pairwise(rows))
    return [entry for _, entry in rows] if agree else entries
