"""What a reply said, read from its bytes after they have been delivered."""

from collections import defaultdict
from typing import Final

from msgspec import Struct

from keepword.proxy import sse
from keepword.proxy.dialects.base import PARAGRAPH, Choice, Codec, Dialect, Kind
from keepword.proxy.payload import parse, string

_TAIL_BYTES: Final = 256
"""Enough to hold the last event of Chat Completions or Messages, which saves framing the whole stream."""


class Reply(Struct, frozen=True):
    id: str
    choices: dict[int, Choice]
    whole: bool = True
    failed: bool = False
    """The upstream sent an error event."""


class Copy:
    """The frames of a stream as they were sent. Past `limit` bytes, only the latest are kept."""

    def __init__(self, dialect: Dialect, limit: int) -> None:
        self._dialect = dialect
        self._limit = limit
        self._data = bytearray()
        self._latest = b""
        self.too_long = False

    def add(self, frames: bytes) -> None:
        if len(self._data) > self._limit:
            self.too_long, self._data = True, bytearray(self._latest)
        self._data += frames
        self._latest = frames or self._latest

    @property
    def is_final(self) -> bool:
        """Whether the last frame ends the stream. It is the only one that is read while the client waits."""
        frames = sse.split(self._latest[-_TAIL_BYTES:])
        if len(frames) < 2:
            frames = sse.split(self._latest)
        events = self._dialect.codec().read(sse.Frame(frames[-1])) if frames else []
        return any(event.kind is Kind.FINAL for event in events)

    def read(self, codec: Codec | None = None) -> Reply:
        return read_stream(codec or self._dialect.codec(), bytes(self._data))


def read_answer(dialect: Dialect, body: bytes) -> Reply:
    answer = parse(body) or {}
    return Reply(string(answer.get("id")), dict(enumerate(dialect.choices(answer))))


def read_stream(codec: Codec, data: bytes) -> Reply:
    texts: defaultdict[int, list[str]] = defaultdict(list)
    seen: defaultdict[Kind, set[int]] = defaultdict(set)
    for frame in map(sse.Frame, sse.split(data)):
        for event in codec.read(frame):
            seen[event.kind].add(event.choice)
            if event.text:
                texts[event.choice].append(event.text)
            elif event.kind in (Kind.BREAK, Kind.ACTION) and texts[event.choice][-1:] not in ([], [PARAGRAPH]):
                texts[event.choice].append(PARAGRAPH)
        codec.forward(frame)
    indexes = seen[Kind.TEXT] | seen[Kind.ACTION] | seen[Kind.END]
    choices = {i: Choice("".join(texts[i]).removesuffix(PARAGRAPH), i in seen[Kind.ACTION]) for i in sorted(indexes)}
    whole = not seen[Kind.FAILURE] and bool(seen[Kind.FINAL] or (indexes and indexes == seen[Kind.END]))
    return Reply(codec.reply_id, choices, whole, bool(seen[Kind.FAILURE]))
