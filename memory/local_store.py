"""The default store: this process's memory. It needs no set-up, and is lost on restart."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from cachetools import TLRUCache

from keepword.memory.store import Page, Scope, Store, Write

MAX_BYTES: Final = 48 << 20
"""Past this, the sessions that were used longest ago are forgotten."""
_OVERHEAD_BYTES: Final = 1000
_ENTRY_BYTES: Final = 150
"""What Python adds to each log, and to each entry."""


@dataclass(slots=True)
class _Log:
    """A plain value is a log of one entry."""

    expires: float = 0.0
    size: int = _OVERHEAD_BYTES
    entries: list[tuple[str, bytes]] = field(default_factory=list)


class LocalStore(Store):
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._ids = itertools.count(1)
        self._max_bytes = max_bytes
        self._logs: TLRUCache[tuple[Scope, str], _Log] = TLRUCache(
            max_bytes, ttu=lambda _key, log, _now: log.expires, getsizeof=lambda log: log.size
        )

    async def read(self, scope: Scope, name: str, cursor: str | None = None) -> Page:
        log = self._logs.get((scope, name))
        if log is None:
            return Page([], None, whole=True)
        newer = [entry for _, entry in itertools.takewhile(lambda item: item[0] != cursor, reversed(log.entries))]
        return Page(newer[::-1], log.entries[-1][0], whole=len(newer) == len(log.entries))

    async def write(self, writes: Sequence[Write]) -> None:
        for each in writes:
            self._append(each.scope, each.name, each.entries, each.ttl, each.cap or 1)

    def _append(self, scope: Scope, name: str, entries: Sequence[bytes], ttl: int, cap: int) -> None:
        log = self._logs.pop((scope, name), None) or _Log()
        log.entries.extend((str(next(self._ids)), entry) for entry in entries)
        log.size += sum(len(entry) + _ENTRY_BYTES for entry in entries)
        log.expires = time.monotonic() + ttl
        while len(log.entries) > cap or (log.entries and log.size > self._max_bytes // 2):
            log.size -= len(log.entries.pop(0)[1]) + _ENTRY_BYTES
        if log.entries:
            self._logs[scope, name] = log

    async def get(self, scope: Scope, name: str) -> bytes | None:
        return next(iter((await self.read(scope, name)).entries), None)

    async def erase(self, scope: Scope) -> None:
        for key in [key for key in self._logs if key[0] == scope]:
            self._logs.pop(key, None)

    async def close(self) -> None:
        self._logs.clear()
