"""The stream gate: frames go in, and come out in order once their text has been cleared. It does no I/O.

`feed` takes a frame and returns what the checker must learn. The checker answers by setting `Lane.cleared` and
`Lane.verdict`, and `release` returns the bytes that may now go to the client. A frame is never cut in two, so a stream
without a rejection comes out as it went in.
"""

import os
import sys
from collections import deque
from dataclasses import dataclass, field
from typing import Final

from msgspec import Struct

from keepword.core.verdict import Outcome, Verdict
from keepword.proxy.dialects.base import PARAGRAPH, Codec, Event, Kind
from keepword.proxy.refusal import blocked
from keepword.proxy.sse import Frame

_VERDICT: Final = sys.maxsize
"""As an offset into a lane's text: no amount of cleared text will do."""


def is_rejection(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.outcome in (Outcome.BLOCKED, Outcome.REPAIRED)


@dataclass(eq=False, slots=True)
class Lane:
    """The text of one choice, up to its end or its first tool call. Text after a tool call starts another lane."""

    choice: int
    parts: list[str] = field(default_factory=list)
    length: int = 0
    visible: int = 0
    """The length without trailing white space, which needs no clearing."""
    cleared: int = 0
    verdict: Verdict | None = None
    sent: int = 0
    delivered: bool = False
    """The client has been given all of the verdict's text."""

    def extend(self, text: str) -> "Add":
        self.parts.append(text)
        if visible := len(text.rstrip()):
            self.visible = self.length + visible
        self.length += len(text)
        return Add(self, text)

    @property
    def sent_text(self) -> str:
        return "".join(self.parts)[: self.sent]


class Add(Struct, frozen=True):
    lane: Lane
    text: str


class Decide(Struct, frozen=True):
    """The lane has all of its text and needs a verdict."""

    lane: Lane


_Needs = dict[Lane, tuple[int, int]]
"""For each lane that a frame touches: how much must be cleared before it may go, and how much is sent with it."""


class _Held(Struct, frozen=True):
    frame: Frame
    needs: _Needs
    is_ping: bool


class Gate:
    def __init__(self, codec: Codec, *, structured: bool, as_error: bool, max_held: int) -> None:
        """Structured output is held whole. With `as_error`, a block ends the stream with an error event."""
        self._codec = codec
        self._structured = structured
        self._as_error = as_error
        self._max_held = max_held
        self._held: deque[_Held] = deque()
        self._held_bytes = 0
        self._open: dict[int, Lane] = {}
        self._ended: dict[int, bool] = {}
        self._failure: Frame | None = None
        self.replaced: set[int] = set()
        self.calls_tools: set[int] = set()
        self.final = False
        """The upstream has said that the stream is over."""
        self.failed = False
        """An error event has been released, and nothing may follow it."""

    @property
    def choices(self) -> list[int]:
        return list(self._ended)

    @property
    def complete(self) -> bool:
        """Whether the stream may end here. Some servers end one without a final event."""
        return self.final or (bool(self._ended) and all(self._ended[c] or c in self.replaced for c in self._ended))

    def feed(self, frame: Frame) -> list[Add | Decide]:
        if self._failure:
            return []
        commands: list[Add | Decide] = []
        needs: _Needs = {}
        events = [Event(Kind.PING)] if frame.data is None else self._codec.read(frame)
        for event in events:
            kind, choice = event.kind, event.choice
            if kind is Kind.TEXT:
                self._ended.setdefault(choice, False)
                self._add(choice, event.text, needs, commands)
            elif kind is Kind.BREAK and (lane := self._open.get(choice)) and lane.length and not lane.verdict:
                commands.append(lane.extend(PARAGRAPH))
            elif kind is Kind.ACTION or kind is Kind.END:
                self._ended[choice] = kind is Kind.END
                if kind is Kind.ACTION:
                    self.calls_tools.add(choice)
                self._close([choice], needs, commands)
            elif kind is Kind.FINAL:
                self.final = True
                self._close(list(self._open), needs, commands)
            elif kind is Kind.FAILURE:
                self._failure = frame
                return commands
        self._held_bytes += len(frame.raw)
        if self._held_bytes > self._max_held:  # decide on what there is; the rest gets a verdict of its own
            self._close(list(self._open), needs, commands)
        self._held.append(_Held(frame, needs, bool(events) and events[0].kind is Kind.PING))
        return commands

    def _add(self, choice: int, text: str, needs: _Needs, commands: list[Add | Decide]) -> None:
        lane = self._open.get(choice)
        if choice in self.replaced:
            return
        if lane is None or not lane.length:
            text = text.lstrip()
        if lane is None:
            if not text and not (self._structured and not self.final):
                return
            lane = self._open[choice] = Lane(choice)
        if text and not lane.verdict:
            commands.append(lane.extend(text))
        needs[lane] = (_VERDICT if self._structured or lane.verdict else lane.visible, lane.length)

    def _close(self, choices: list[int], needs: _Needs, commands: list[Add | Decide]) -> None:
        for choice in choices:
            if lane := self._open.pop(choice, None):
                needs[lane] = (_VERDICT, lane.length)
                if not lane.length:
                    lane.cleared = _VERDICT
                elif not lane.verdict:
                    commands.append(Decide(lane))

    def release(self) -> bytes:
        out = []
        while self._held and not self.failed and self._is_ready(self._held[0]):
            held = self._held.popleft()
            self._held_bytes -= len(held.frame.raw)
            out += [self._pass(lane, *need) for lane, need in held.needs.items() if lane.choice not in self.replaced]
            if self.failed:
                break
            if self.replaced and not held.is_ping:
                out.append(self._codec.withhold(held.frame, self.replaced))
            else:
                out.append(self._codec.forward(held.frame))
        return b"".join(out)

    def _is_ready(self, held: _Held) -> bool:
        for lane, (need, _) in held.needs.items():
            if need > lane.cleared and not lane.verdict and lane.choice not in self.replaced:
                return False
        return True

    def _pass(self, lane: Lane, need: int, end: int) -> bytes:
        """Account for a frame's text, or return what takes its place."""
        verdict = lane.verdict
        if verdict is None or need <= lane.cleared or not is_rejection(verdict):
            lane.sent = end
            lane.delivered = need == _VERDICT
            return b""
        self.replaced.add(lane.choice)
        is_block = verdict.outcome is Outcome.BLOCKED
        if is_block and self._as_error:
            self.failed = True
            return self._codec.error(blocked(verdict.text[lane.cleared :].strip()))
        lane.delivered = True
        has = len(os.path.commonprefix([lane.sent_text, verdict.text]))  # noqa: RUF071 (white space may differ)
        return self._codec.replace(lane.choice, verdict.text[has:], refusal=is_block and self._structured)

    def release_failure(self) -> bytes:
        """The upstream's error event, if it sent one. Text that is still held is then dropped."""
        if not self._failure or self.failed:
            return b""
        self.failed = True
        return self._codec.failure(self._failure) if self._held or self.replaced else self._failure.raw

    def release_ping(self) -> bytes:
        """Let a keep-alive that has just arrived overtake the held frames."""
        if not (self._held and self._held[-1].is_ping):
            return b""
        raw = self._held.pop().frame.raw
        self._held_bytes -= len(raw)
        return raw
