"""Keeps each conversation's result under a digest of all that went into it, so no stale result can be used."""

import hashlib
import sqlite3
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Final

from msgspec import msgpack, structs

from keepword import firewall, judge, memory
from keepword.audit.replay.check import Job
from keepword.audit.replay.logs.entries import Transcript
from keepword.audit.replay.report import Result
from keepword.core.errors import InputError

FORMAT: Final = 1
_APPLICATION_ID: Final = int.from_bytes(b"KWrp")
_decode: Final = msgpack.Decoder(Result).decode


class Checkpoint:
    def __init__(self, path: Path, job: Job) -> None:
        settings = replace(job.settings, threads=None, judge_calls_per_minute=1)
        described = (FORMAT, settings, job.policy.model_dump_json(), job.tenant, job.repair_model)
        self._job = hashlib.blake2b(repr(described).encode() + _judge_digest())
        try:
            if not path.exists():
                path.touch(mode=0o600)  # it holds conversation text
            self._db = sqlite3.connect(path, isolation_level=None)
            if not path.stat().st_size:
                self._db.executescript(
                    f"BEGIN; PRAGMA application_id = {_APPLICATION_ID};"
                    "CREATE TABLE results (key BLOB PRIMARY KEY, result BLOB); COMMIT"
                )
            if self._db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise sqlite3.DatabaseError("it is another program's database")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{path} cannot be used as a checkpoint ({cause}): name a new file") from None

    def close(self) -> None:
        self._db.close()

    def key(self, transcript: Transcript) -> bytes:
        digest = self._job.copy()
        digest.update(msgpack.encode((transcript.session, transcript.remembered)))
        messages = None
        for reply in transcript.replies:
            if reply.messages is not messages:
                digest.update(msgpack.encode(messages := reply.messages))
            digest.update(msgpack.encode(structs.replace(reply, messages=())))
        return digest.digest()[:20]

    def get(self, key: bytes) -> Result | None:
        row = self._db.execute("SELECT result FROM results WHERE key = ?", (key,)).fetchone()
        return _decode(row[0]) if row else None

    def put(self, key: bytes, result: Result) -> None:
        """A result that a failure cut short is not kept, so the next run tries again."""
        if not any(case.failed for case in result.cases):
            self._db.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", (key, msgpack.encode(result)))


@cache
def _judge_digest() -> bytes:
    """Of the code and weights that give a verdict, which an upgrade changes."""
    digest = hashlib.blake2b()
    for package in (firewall, judge, memory):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                digest.update(path.read_bytes())
    return digest.digest()
