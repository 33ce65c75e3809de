"""Keeps this process's copy of each recent session in step with the store."""

import asyncio
from typing import Final
from weakref import WeakValueDictionary

from cachetools import TTLCache
from msgspec.structs import replace

from keepword.core.errors import StoreError
from keepword.memory.ledger import MAX_TURNS, Ledger
from keepword.memory.readings import CACHE_SECONDS, CLAIM_BYTES
from keepword.memory.store import Page, Scope, Store
from keepword.memory.turns import LOG, Turn, encode_turn

LEDGER_BYTES: Final = 28 << 20
PATIENT_SECONDS: Final = 2.0
"""The deadline for the store when no client is waiting."""


class Sessions:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._in_use = WeakValueDictionary[Scope, Ledger]()  # so that an erase reaches those that the cache has let go
        self._recent: TTLCache[Scope, Ledger] = TTLCache(LEDGER_BYTES, CACHE_SECONDS, getsizeof=_size)

    def ledger(self, scope: Scope) -> Ledger:
        ledger = self._in_use.get(scope)
        if ledger is None:
            ledger = self._in_use[scope] = Ledger()
        self._recent[scope] = ledger
        return ledger

    async def read(self, scope: Scope, ledger: Ledger) -> Page | None:
        """What the ledger lacks, or None if the store has failed."""
        expected = bool(ledger.cursor or ledger.written)
        try:
            async with asyncio.timeout(PATIENT_SECONDS):
                page = await self.store.read(scope, LOG, ledger.cursor)
        except (StoreError, TimeoutError):
            return None
        return replace(page, whole=page.whole and expected)  # the ledger starts afresh if the log may have expired

    async def write(self, scope: Scope, ledger: Ledger, turns: list[Turn], ttl: int) -> None:
        if not ledger.erased:
            self._recent[scope] = ledger  # it has grown
            async with asyncio.timeout(PATIENT_SECONDS):
                await self.store.append(scope, LOG, list(map(encode_turn, turns)), ttl=ttl, cap=MAX_TURNS)
            ledger.written = True

    def forget(self, scope: Scope) -> None:
        if ledger := self._in_use.pop(scope, None):
            ledger.erased = True
        self._recent.pop(scope, None)


def _size(ledger: Ledger) -> int:
    return min(LEDGER_BYTES // 2, (ledger.claims + 1) * CLAIM_BYTES)
