"""Sorts entries into conversations in a temporary database, which SQLite deletes however the process ends."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Final

from msgspec import msgpack

from keepword.audit.replay.logs.entries import Entry, Kind, Transcript
from keepword.audit.replay.logs.transcripts import assemble
from keepword.core.conversation import Message, Role
from keepword.memory.history import digest

LINK_MESSAGES: Final = 16
"""How many of its last messages must match for a call without an id to continue another."""

_SCHEMA: Final = """
PRAGMA journal_mode = OFF;
CREATE TABLE entries (id INTEGER PRIMARY KEY, thread TEXT, time REAL, entry BLOB);
CREATE INDEX threads ON entries (thread, id);
CREATE TABLE ends (tail TEXT, thread TEXT);
CREATE INDEX tails ON ends (tail);
CREATE TABLE replies (digest TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_decode: Final = msgpack.Decoder(Entry).decode


class Spool:
    """`add` every entry, `link` once, then read the `transcripts`."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add(self, entry: Entry, group: str | None) -> None:
        thread = f"id {entry.session}" if entry.session else group and f"rows {group}"
        row = (thread, entry.time and entry.time[0], msgpack.encode(entry))
        self._db.execute("INSERT INTO entries (thread, time, entry) VALUES (?, ?, ?)", row)
        if not thread:
            for text in entry.replies:
                self._is_counted(digest(text))

    def link(self) -> None:
        """Entries without an id are one conversation only where one repeats the other's messages and goes on."""
        self._db.execute("CREATE TABLE loose AS SELECT id FROM entries WHERE thread IS NULL ORDER BY time, id")
        for number, data in self._db.execute("SELECT id, entry FROM loose CROSS JOIN entries USING (id)"):
            entry = _decode(data)
            thread = self._continued(entry) or f"loose {number}"
            self._db.execute("UPDATE entries SET thread = ? WHERE id = ?", (thread, number))
            self._db.executemany("INSERT INTO ends VALUES (?, ?)", [(tail, thread) for tail in _ends(entry)])

    def _continued(self, entry: Entry) -> str | None:
        """Each end is continued once, so two conversations that open alike stay two."""
        for tail in _beginnings(entry):
            query = "SELECT rowid, thread FROM ends WHERE tail >= ?1 AND tail < ?1 || '~' ORDER BY tail LIMIT 1"
            if found := self._db.execute(query, (tail,)).fetchone():
                self._db.execute("DELETE FROM ends WHERE rowid = ?", found[:1])
                return str(found[1])
        return None

    def _is_counted(self, key: str) -> bool:
        """Whether a call without an id has accounted for this reply. From now on, one has."""
        return not self._db.execute("INSERT OR IGNORE INTO replies VALUES (?)", (key,)).rowcount

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(DISTINCT thread) FROM entries").fetchone()[0])

    def transcripts(self) -> Iterator[Transcript]:
        """In the order in which they first appear."""
        threads = self._db.execute("SELECT thread FROM entries GROUP BY thread ORDER BY min(id)")
        for number, (thread,) in enumerate(threads, 1):
            rows = self._db.execute("SELECT entry FROM entries WHERE thread = ? ORDER BY id", (thread,))
            entries = [_decode(data) for (data,) in rows]
            first = entries[0]
            calls = thread.startswith("loose") and first.kind is Kind.CALL
            name = first.session or (not calls and first.title) or f"#{number}"
            yield assemble(name, entries, self._is_counted if calls else None)


def _tail(messages: Sequence[Message]) -> str:
    """Last message first, so that the tail of a trimmed history is a prefix of the whole one's."""
    spoken = [message for message in messages if message.role is not Role.SYSTEM][-LINK_MESSAGES:]
    return "call " + "".join(digest(message.role, message.text) for message in reversed(spoken))


def _prefixes(entry: Entry) -> list[str]:
    """A fingerprint of a conversation's title and first message, of those and the second, and so on."""
    prints = [entry.title or ""]
    for message in entry.messages:
        prints.append(digest(prints[-1], message.role, message.text))
    return [f"whole {each}" for each in prints[1:]]


def _ends(entry: Entry) -> list[str]:
    """What a later entry that continues this one would repeat."""
    if entry.kind is Kind.CALL:
        return [_tail([*entry.messages, Message(Role.ASSISTANT, text)]) for text in entry.replies]
    return _prefixes(entry)[-1:] if entry.kind is Kind.CONVERSATION else []


def _beginnings(entry: Entry) -> list[str]:
    """The ends that this entry may continue, longest first."""
    if entry.kind is Kind.CONVERSATION:
        return _prefixes(entry)[-2::-1]
    said = [index for index, message in enumerate(entry.messages) if message.role is Role.ASSISTANT]
    return [_tail(entry.messages[: said[-1] + 1])] if said and entry.kind is Kind.CALL else []
