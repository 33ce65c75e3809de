"""Structured logs: one JSON line for each verdict, and JSON for our other messages unless a person is reading."""

import json
import logging
import os
import select
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, Final

import msgspec

from keepword.proxy.events import Observer, Record
from keepword.proxy.operator.excerpt import excerpt
from keepword.proxy.operator.records import MAX_MODEL, session_digest

MAX_WAITING_BYTES: Final = 4 << 20
"""If nothing reads the log, lines are dropped past this, and the next line counts them."""
WRITE_SECONDS: Final = 0.1
CLOSE_SECONDS: Final = 2.0


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {"time": _utc(record.created), "level": record.levelname.lower(), "message": record.getMessage()}
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return json.dumps(line)


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%X") if sys.stderr.isatty() else JsonFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("keepword").setLevel(logging.INFO)


def _utc(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def verdict_line(record: Record, *, with_text: bool) -> dict[str, Any]:
    """A log cannot be erased, so even the session's id, which may name a person, counts as text."""
    verdict, session = record.verdict, record.conversation.session
    line = {
        "time": _utc(record.time),
        "level": "warning" if verdict.contradicts else "info",
        "message": "verdict",
        "request_id": record.request_id,
        "choice": record.choice,
        "outcome": verdict.outcome,
        "reason": verdict.reason,
        "mode": record.mode,
        "dialect": record.dialect,
        "model": record.model[:MAX_MODEL],
        "streamed": record.streamed,
        "tenant": record.conversation.tenant,
        "session_digest": session and session_digest(session),
        "added_ms": round(record.added_seconds * 1000, 1),
        "llm_calls": len(verdict.llm_calls),
        "findings": [
            {"source": found.earlier.source, "turn": found.earlier.turn, "stage": found.stage, "score": found.score}
            | (
                {"earlier": found.earlier.text, "later": found.later.text, "why": found.explanation}
                if with_text
                else {}
            )
            for found in verdict.findings
        ],
    }
    if with_text:
        short = excerpt(record.conversation, verdict).verdict
        line |= {"session": session, "reply": short.original, "delivered": short.text}
    return line


class VerdictLog:
    """A thread does the writing, so that a full pipe cannot stall a reply."""

    def __init__(self, descriptor: int = 1, *, with_text: bool = False) -> None:
        self._descriptor = descriptor
        self._with_text = with_text
        self._lines = deque[bytes]()
        self._queued = self._taken = self._dropped = 0
        self._closing = threading.Event()

    def _observe(self, record: Record) -> None:
        if self._queued - self._taken > MAX_WAITING_BYTES:
            self._dropped += 1
            return
        fields = verdict_line(record, with_text=self._with_text)
        line = msgspec.json.encode(fields | {"dropped_before": self._dropped} if self._dropped else fields) + b"\n"
        self._queued, self._dropped = self._queued + len(line), 0
        self._lines.append(line)

    def _write(self) -> None:
        closing = False
        while not closing:
            closing = self._closing.wait(WRITE_SECONDS)
            while self._lines:
                chunk = self._lines.popleft()
                while self._lines and len(chunk) + len(self._lines[0]) <= select.PIPE_BUF:  # workers share the pipe
                    chunk += self._lines.popleft()
                self._taken += len(chunk)
                with suppress(OSError):
                    while chunk:
                        chunk = chunk[os.write(self._descriptor, chunk) :]

    @contextmanager
    def running(self) -> Iterator[Observer]:
        thread = threading.Thread(target=self._write, name="verdict-log", daemon=True)
        thread.start()
        try:
            yield self._observe
        finally:
            self._closing.set()
            thread.join(CLOSE_SECONDS)
