"""Verdicts' text, each under its session's scope, within a budget of bytes.

A summary names its session only by a digest. The way back to the session is a pointer, kept under a scope made from
that digest, which is erased along with the session.
"""

import asyncio
import math
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Final

from msgspec import msgpack

from keepword.memory.store import Scope, Store, Write
from keepword.proxy.operator.records import FORMAT, OWNER, Summary, Text, session_digest

OVERHEAD_BYTES: Final = 2_200
"""What a text's key and its pointer cost in a store."""
ROUTINE_SHARE: Final = 0.2


@dataclass
class _Budget:
    """What this process has written, oldest first."""

    free: float
    written: OrderedDict[tuple[Scope, str], int] = field(default_factory=OrderedDict)


class Texts:
    def __init__(self, store: Store, max_bytes: int) -> None:
        self._store = store
        routine = int(max_bytes * ROUTINE_SHARE)
        self._budgets = {
            "notable": _Budget(max_bytes - routine),
            "routine": _Budget(routine),
            "labelled": _Budget(math.inf),
        }

    def writes(self, scope: Scope, summary: Summary, text: Text, ttl: int) -> list[Write]:
        """Makes room by expiring the oldest texts of the same kind. A labelled verdict's copy is never pushed out."""
        name, value = _name(summary), msgpack.encode(text)
        budget = self._budgets["labelled" if summary.label else "notable" if summary.notable else "routine"]
        size = len(value) + OVERHEAD_BYTES
        budget.free += budget.written.pop((scope, name), 0) - size
        budget.written[scope, name] = size
        writes = _writes(scope, name, value, scope.session.encode(), ttl)
        while budget.free < 0 and len(budget.written) > 1:
            oldest, size = budget.written.popitem(last=False)
            budget.free += size
            writes += _writes(*oldest, b"", b"", ttl=1)
        return writes

    async def get(self, summary: Summary) -> Text | None:
        name = _name(summary)
        session = await self._store.get(_pointers(summary.tenant, summary.session_digest), name)
        value = session and await self._store.get(Scope(summary.tenant, session.decode()), name)
        return msgpack.decode(value, type=Text) if value else None

    def forget(self, scope: Scope) -> list[str]:
        """Stop accounting for a session. Returns the newest names that this process wrote there."""
        newest = []
        for budget in self._budgets.values():
            keys = [key for key in budget.written if key[0] == scope]
            budget.free += sum(map(budget.written.pop, keys))
            newest += [name for _, name in keys[-1:]]
        return newest

    async def any_left(self, scope: Scope, names: list[str]) -> bool:
        return any(await asyncio.gather(*(self._store.get(scope, name) for name in names)))

    async def erase_pointers(self, scope: Scope) -> None:
        await self._store.erase(_pointers(scope.tenant, session_digest(scope.session)))


def _writes(scope: Scope, name: str, value: bytes, pointer: bytes, ttl: int) -> list[Write]:
    pointers = _pointers(scope.tenant, session_digest(scope.session))
    return [Write(scope, name, [value], ttl), Write(pointers, name, [pointer], ttl)]


def _name(summary: Summary) -> str:
    return f"{'labelled' if summary.label else 'verdict'}.{FORMAT}.{summary.id}"


def _pointers(tenant: str, digest: str) -> Scope:
    return Scope(OWNER, f"{tenant}/{digest}")
