"""A log in the store that every replica writes and reads."""

import asyncio
from collections import deque
from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import msgpack

from keepword.memory.store import Scope, Store
from keepword.proxy.operator.records import FORMAT, OWNER

T = TypeVar("T")


class Journal(Generic[T]):
    """Keeps the newest `cap` entries. Reading fetches only those that are new to this process."""

    def __init__(self, store: Store, name: str, kind: type[T], cap: int) -> None:
        self._store = store
        self._place = (Scope(OWNER, name), f"{name}.{FORMAT}")
        self._cap = cap
        self._decode = msgpack.Decoder(kind).decode
        self._entries = deque[T](maxlen=cap)
        self._cursor: str | None = None
        self._reading = asyncio.Lock()

    async def append(self, entries: Sequence[T], ttl: int) -> None:
        if entries:
            await self._store.append(*self._place, [msgpack.encode(e) for e in entries], ttl=ttl, cap=self._cap)

    async def read(self) -> Sequence[T]:
        """Oldest first."""
        async with self._reading:
            page = await self._store.read(*self._place, self._cursor)
            if page.whole:
                self._entries.clear()
            self._entries.extend(map(self._decode, page.entries))
            self._cursor = page.cursor
            return list(self._entries)
