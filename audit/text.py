"""Other people's text, made fit to store and to show."""

import re
from collections.abc import Sequence
from typing import Final

_UNPRINTABLE: Final = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BREAKS: Final = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    """Without the control characters that steer a terminal or make XML invalid. Lines and tabs stay."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Printable, and unable to forge a line or to reverse the text after it."""
    return printable(_BREAKS.sub(" ", text))


def count(n: int, one: str, many: str = "") -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def first_few(items: Sequence[str], shown: int, separator: str = ", ", before_more: str = " ") -> str:
    """As in "a, b and 3 more"."""
    more = f"{before_more}and {len(items) - shown} more" if len(items) > shown else ""
    return separator.join(items[:shown]) + more
