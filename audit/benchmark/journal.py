"""Remembers every finished call, so that none is paid for twice and a run can be resumed."""

import asyncio
import hashlib
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Final, TypeVar

from keepword.core.errors import InputError

FORMAT: Final = 1
"""Part of every key, so that another format's entries are never found."""

Value = TypeVar("Value")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()


class Journal:
    """In memory, and with a `path` also as JSON Lines that only the owner can read."""

    def __init__(self, path: Path | None = None, *, resume: bool = False) -> None:
        self._path = path
        self._entries: dict[str, Any] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        if path is None:
            return
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            for line in path.read_bytes().splitlines() if resume else ():
                with suppress(ValueError):  # the line that was being written when the run was killed
                    self._entries.update(json.loads(line))
            if not resume:
                path.write_bytes(b"")
        except OSError as error:
            raise InputError(f"cannot keep the run's progress in {path}: {error.strerror}") from None

    def __len__(self) -> int:
        return len(self._entries)

    async def once(self, key: tuple[object, ...], call: Callable[[], Awaitable[Value]]) -> Value:
        """The stored value, or else that of `call`, which must be JSON data. A call that raises is not stored."""
        name = digest(FORMAT, *key)
        async with self._locks[name]:
            if name not in self._entries:
                self._entries[name] = await call()
                if self._path:
                    with self._path.open("a") as file:
                        file.write("\n" + json.dumps({name: self._entries[name]}))
        value: Value = self._entries[name]
        return value

    def discard(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
