"""Cuts Markdown into sentences, lines and code while it is still being written.

A boundary depends only on the text up to one character past it, so a stream and the whole reply give the same
segments however the stream is cut. General sentence splitters look further ahead, to pair quotes and brackets.
"""

import re
from typing import Final

from msgspec import Struct

MAX_SEGMENT: Final = 1000
"""Characters. Text that never ends a sentence is cut here, which bounds what a stream holds back."""

_END = re.compile(
    r"""\n
    | [。\uff01\uff1f]+ [”」』\uff09*]* (?=[^。\uff01\uff1f”」』\uff09*])  # full-width stops need no space
    | [.!?…]+ ["'”’)\]*_]* (?=[ \t]+(?P<next>\S))""",
    re.VERBOSE,
)
_NO_END = re.compile(
    r"(?:^\W*\d{1,3}|(?:^|\W)(?:mrs?|ms|dr|prof|st|mt|jr|sr|vs|approx|incl|est|inc|ltd|co|ave|dept|ext|fig|e\.g|i\.e)"
    r"|\.[a-z]|(?-i:(?:^|\b[A-Z][a-z]+ )[A-Z]))$",
    re.IGNORECASE,
)
_BEFORE_NUMBER = re.compile(r"\b(?:nos?|nr|art|sec|p|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$", re.IGNORECASE)
_REASONING = re.compile(r"\s*<(think|thinking|reasoning)>")
_OPENS_CODE = re.compile(r"(?P<before>(?:(?!```|~~~).)*)(?P<fence>`{3,10}|~{3,10})[^`~\n]*\n")
_LONGEST_CLOSER: Final = 20


class Segment(Struct, frozen=True):
    """A sentence, or a line without one. Code and reasoning text yield none."""

    text: str
    start: int
    opens_line: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Segmenter:
    def __init__(self) -> None:
        self._buffer = ""
        self._start = 0
        self._opens_line = True
        self._closer: re.Pattern[str] | None = None

    @property
    def settled(self) -> int:
        """The offset up to which every segment has been returned."""
        return self._start + (len(self._buffer) if self._closer else 0)

    def feed(self, text: str) -> list[Segment]:
        segments = []
        for offset in range(0, len(text), MAX_SEGMENT):  # keeps the buffer short, and so the time linear
            self._buffer += text[offset : offset + MAX_SEGMENT]
            while self._skip_asides() and (end := self._boundary()):
                segment = self._take(end)
                if code := _OPENS_CODE.fullmatch(segment.text):
                    self._closer = re.compile(rf"{code['fence']}[ \t\r]{{0,8}}\n")
                    segment = Segment(code["before"], segment.start, segment.opens_line)
                segments.append(segment)
        return segments

    def close(self) -> list[Segment]:
        return [self._take(len(self._buffer))] if self._buffer and not self._closer else []

    def _take(self, length: int) -> Segment:
        segment = Segment(self._buffer[:length], self._start, self._opens_line)
        self._buffer = self._buffer[length:]
        self._start += length
        self._opens_line = segment.text.endswith("\n")
        return segment

    def _skip_asides(self) -> bool:
        """Drop code blocks and reasoning text. False while one is still open."""
        while True:
            if self._closer:
                if not (closer := self._closer.search(self._buffer)):
                    self._take(max(0, len(self._buffer) - _LONGEST_CLOSER))
                    return False
                self._take(closer.end())
                self._closer = None
            elif (tag := _REASONING.match(self._buffer)) and tag.end() <= (self._boundary() or MAX_SEGMENT):
                self._closer = re.compile(f"</{tag[1]}>")
                self._take(tag.end())
            else:
                return True

    def _boundary(self) -> int | None:
        text = self._buffer
        in_table = self._opens_line and text.lstrip(" ").startswith("|")
        for end in _END.finditer(text, 0, MAX_SEGMENT):
            if end[0] == "\n" or not (in_table or _continues(text[: end.start()], end[0], end["next"])):
                return end.end()
        if len(text) > MAX_SEGMENT:
            return max(0, text.rfind(" ", MAX_SEGMENT // 2, MAX_SEGMENT)) or MAX_SEGMENT
        return None


def _continues(before: str, mark: str, following: str | None) -> bool:
    """Whether a full stop belongs to an abbreviation, an initial or a list number."""
    if mark != "." or following is None:
        return bool(following and following.islower() and not mark.endswith(("!", "?")))
    tail = before if len(before) <= 24 else "x" + before[-24:]
    return bool(_NO_END.search(tail) or (following.isdigit() and _BEFORE_NUMBER.search(tail)))


def segments(text: str) -> list[Segment]:
    segmenter = Segmenter()
    return segmenter.feed(text) + segmenter.close()
