"""The interface of both stores: capped, expiring logs and values, grouped by session."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct


class Scope(Struct, frozen=True):
    """Whose data it is. Everything in one scope is erased together."""

    tenant: str
    session: str


class Page(Struct, frozen=True):
    """The entries of a log that follow a cursor."""

    entries: Sequence[bytes]
    cursor: str | None
    """Pass it to the next `read`. None while the log is empty."""
    whole: bool
    """The given cursor is no longer in the log, or none was given: `entries` is all that there is."""


class Write(Struct, frozen=True):
    scope: Scope
    name: str
    entries: Sequence[bytes]
    ttl: int
    """Seconds, which start again with each write."""
    cap: int | None = None
    """For a log: how many of its newest entries to keep. Without it, the one entry is a plain value."""


class Store(Protocol):
    """Each call is one round trip at most, and raises `StoreError` if the store fails."""

    async def read(self, scope: Scope, name: str, cursor: str | None = None) -> Page: ...

    async def write(self, writes: Sequence[Write]) -> None:
        """Each is atomic, but some may be made and others fail."""

    async def append(self, scope: Scope, name: str, entries: Sequence[bytes], *, ttl: int, cap: int) -> None:
        await self.write([Write(scope, name, entries, ttl, cap)])

    async def get(self, scope: Scope, name: str) -> bytes | None: ...

    async def put(self, scope: Scope, name: str, value: bytes, *, ttl: int) -> None:
        await self.write([Write(scope, name, [value], ttl)])

    async def erase(self, scope: Scope) -> None: ...

    async def close(self) -> None: ...
