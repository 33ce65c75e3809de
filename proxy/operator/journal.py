"""A log in the store that every replica writes and reads."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from msgspec import msgpack

from keepword.memory.store import Scope, Store, Write
from keepword.proxy.operator.records import FORMAT, OWNER

T = TypeVar("T")


class Journal(Generic[T]):
    """Keeps the newest `cap` entries. `refresh` fetches only those that are new to this process."""

    def __init__(self, store: Store, name: str, kind: type[T], cap: int, key: Callable[[T], Hashable]) -> None:
        self.entries = deque[T]()
        """Oldest first."""
        self.by_key: dict[Hashable, list[T]] = {}
        self._store = store
        self._place = (Scope(OWNER, name), f"{name}.{FORMAT}")
        self._cap = cap
        self._key = key
        self._decode = msgpack.Decoder(kind).decode
        self._cursor: str | None = None
        self._reading = asyncio.Lock()

    def writes(self, entries: Sequence[T], ttl: int) -> list[Write]:
        return [Write(*self._place, [msgpack.encode(each) for each in entries], ttl, self._cap)] if entries else []

    async def append(self, entries: Sequence[T], ttl: int) -> None:
        await self._store.write(self.writes(entries, ttl))

    async def refresh(self) -> "Journal[T]":
        async with self._reading:
            page = await self._store.read(*self._place, self._cursor)
            self._cursor = page.cursor
            if page.whole:
                self.entries, self.by_key = deque(), {}
            for entry in map(self._decode, page.entries):
                self.entries.append(entry)
                self.by_key.setdefault(self._key(entry), []).append(entry)
            while len(self.entries) > self._cap:
                key = self._key(self.entries.popleft())
                if rest := self.by_key.pop(key)[1:]:
                    self.by_key[key] = rest
        return self
