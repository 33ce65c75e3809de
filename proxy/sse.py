"""Server-sent events, framed as bytes so that what is forwarded is exactly what arrived."""

import re
from typing import Final

import orjson

from keepword.proxy.payload import Json, parse
from keepword.proxy.refusal import Refusal

_BLANK_LINE: Final = re.compile(rb"(?>\r\n|\n|\r){2}")
_LONGEST_BLANK_LINE: Final = 4
_BOM: Final = b"\xef\xbb\xbf"


class Frame:
    """One event, with the blank line that ends it. `data` is None in a keep-alive."""

    __slots__ = ("data", "json", "raw")

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        lines = [line[5:] for line in raw.removeprefix(_BOM).splitlines() if line.startswith(b"data:")]
        self.data = b"\n".join(lines).strip() if lines else None
        self.json: Json = (self.data and self.data.startswith(b"{") and parse(self.data)) or {}


class Framer:
    """Cuts a byte stream into frames. The frames do not depend on where the reads fell."""

    def __init__(self, max_frame: int) -> None:
        self._max_frame = max_frame
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        buffer = self._buffer
        if not buffer and b"\r" not in data:
            *frames, rest = data.split(b"\n\n")
            buffer += rest
            return [frame + b"\n\n" for frame in frames]
        if len(buffer) > self._max_frame:
            raise Refusal(502, "reply_too_large", "Keepword: one event of the upstream's is over --max-body-mb.")
        unscanned = max(0, len(buffer) - _LONGEST_BLANK_LINE)
        buffer += data
        frames, start = [], 0
        # A final CR may be the first half of a CRLF.
        for match in _BLANK_LINE.finditer(buffer, unscanned, len(buffer) - buffer.endswith(b"\r")):
            frames.append(bytes(buffer[start : match.end()]))
            start = match.end()
        del buffer[:start]
        return frames

    def whole(self, data: bytes) -> bytes:
        """Like `feed`, with the frames left in one piece."""
        return data if not self._buffer and data.endswith(b"\n\n") else b"".join(self.feed(data))

    def rest(self) -> bytes:
        """What followed the last frame, once the stream has ended."""
        rest, self._buffer = bytes(self._buffer), bytearray()
        return rest

    def close(self) -> bytes:
        """`rest`, unless it is an event that was cut off. Some servers leave out the last blank line."""
        frame = Frame(self.rest())
        is_comment = frame.raw.lstrip()[:1] in (b"", b":")
        return frame.raw if frame.json or frame.data == b"[DONE]" or (is_comment and not frame.data) else b""


def split(data: bytes) -> list[bytes]:
    """The frames of a whole stream."""
    framer = Framer(len(data))
    frames = framer.feed(data)
    return [*frames, rest] if (rest := framer.rest()) else frames


def encode(data: Json, *, named: bool = False) -> bytes:
    """One frame. A `named` one repeats its type in an `event:` line."""
    name = f"event: {data['type']}\n".encode() if named else b""
    return name + b"data: " + orjson.dumps(data) + b"\n\n"
