"""Writes verdicts to the store in the background, and sees to it that an erased session stays erased."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Final

from cachetools import TTLCache
from msgspec.structs import replace

from keepword.core.errors import StoreError
from keepword.firewall import Engine
from keepword.memory.store import Scope
from keepword.proxy.events import Record
from keepword.proxy.operator.excerpt import excerpt
from keepword.proxy.operator.index import Index
from keepword.proxy.operator.rates import Rates
from keepword.proxy.operator.records import OWNER, Label, Summary, Text, owning_session, summarise
from keepword.proxy.operator.texts import Texts

log = logging.getLogger(__name__)

MAX_WAITING: Final = 4_000
"""Summaries that await the store. Past that, verdicts are only counted and logged."""
MAX_WAITING_TEXTS: Final = 256
ROUTINE_BURST: Final = 200
"""Routine replies whose text is kept before the rate of one a second applies."""
ROUTINE_SECONDS: Final = 3600
BATCH_SECONDS: Final = 1.0
"""The verdicts of this long go to the store in one round trip."""
RATES_SECONDS: Final = 10.0
CLOSE_SECONDS: Final = 5.0
LONGEST_REQUEST: Final = 3600
"""Seconds for which an erase is remembered, to drop the verdicts of requests that began before it."""
MAX_ERASED: Final = 100_000


@dataclass(frozen=True)
class _Entry:
    scope: Scope
    summary: Summary
    text: Text | None


class Recorder:
    """All writes hold one lock, so none is under way in this process while it erases."""

    def __init__(self, engine: Engine, max_bytes: int, ttl: Callable[[], int]) -> None:
        self.index = Index(engine.store)
        self.texts = Texts(engine.store, max_bytes)
        self.rates = Rates(engine.store)
        self.dropped = 0
        """Verdicts that were not stored, because the store failed or fell behind."""
        self._engine = engine
        self._ttl = ttl
        self._waiting: list[_Entry] = []
        self._waiting_texts = 0
        self._writing = asyncio.Lock()
        self._erased: TTLCache[int, float] = TTLCache(MAX_ERASED, LONGEST_REQUEST)
        self._to_sweep: dict[Scope, list[str]] = {}
        self._last = ("", 0)
        self._routine_due = 0.0

    def observe(self, record: Record) -> None:
        self.rates.count(record.time, record.verdict.outcome)
        part = self._last[1] + 1 if self._last[0] == record.request_id else 0  # a reply's records come together
        self._last = record.request_id, part
        if len(self._waiting) >= MAX_WAITING:
            self.dropped += 1
            return
        summary = summarise(record, part, time.time() + self._ttl())
        text = excerpt(record.conversation, record.verdict) if self._has_room(summary) else None
        self._waiting_texts += text is not None
        self._waiting.append(_Entry(Scope(summary.tenant, owning_session(record)), summary, text))

    def _has_room(self, summary: Summary) -> bool:
        if summary.notable:
            return self._waiting_texts < 2 * MAX_WAITING_TEXTS
        now = time.monotonic()
        if self._waiting_texts >= MAX_WAITING_TEXTS or self._routine_due >= now + ROUTINE_BURST:
            return False
        self._routine_due = max(self._routine_due, now) + 1
        return True

    def _is_erased(self, scope: Scope, since: float) -> bool:
        return self._erased.get(hash(scope), 0) >= since

    async def flush(self) -> None:
        async with self._writing:
            batch = [each for each in self._waiting if not self._is_erased(each.scope, each.summary.time)]
            self._waiting, self._waiting_texts = [], 0
            writes = []
            for each in batch:
                if each.text:
                    ttl = self._ttl() if each.summary.notable else min(self._ttl(), ROUTINE_SECONDS)
                    writes += self.texts.writes(each.scope, each.summary, each.text, ttl)
            try:
                await self._engine.store.write([*writes, *self.index.writes([each.summary for each in batch])])
            except StoreError:
                self.dropped += len(batch)
                raise
            await self._sweep()

    async def label(self, summary: Summary, label: Label | None) -> Summary | None:
        """Labelling starts a verdict's time to live again. None if its text has gone."""
        async with self._writing:
            if not (text := await self.texts.get(summary)):
                return None
            scope = Scope(summary.tenant, text.session or summary.request_id)
            if self._is_erased(scope, summary.time):
                return None
            labelled = replace(summary, label=label, expires=time.time() + self._ttl())
            await self._engine.store.write(self.texts.writes(scope, labelled, text, self._ttl()))
            await self.index.relabel(labelled)
            return labelled

    async def erase(self, scope: Scope) -> None:
        async with self._writing:
            await self._engine.erase(scope)
            self._to_sweep.pop(scope, None)
            await self._erase_traces(scope)

    def _heard_erase(self, scope: Scope) -> None:
        if scope.tenant != OWNER:
            self._erased[hash(scope)] = time.time()
            if written := self.texts.forget(scope):
                self._to_sweep[scope] = written

    async def _sweep(self) -> None:
        """A write of ours may have reached the store after another replica's erase, and before the news of it."""
        for scope, written in list(self._to_sweep.items()):
            if await self.texts.any_left(scope, written):
                await self._engine.store.erase(scope)
            await self._erase_traces(scope)
            del self._to_sweep[scope]

    async def _erase_traces(self, scope: Scope) -> None:
        await self.texts.erase_pointers(scope)
        await self.index.hide(scope, self._erased.get(hash(scope)) or time.time(), self._ttl())

    async def _run(self) -> None:
        rates_due, failing = 0.0, False
        while True:
            await asyncio.sleep(BATCH_SECONDS)
            try:
                if self._waiting or self._to_sweep:
                    await self.flush()
                    failing = False
                if time.monotonic() >= rates_due:
                    rates_due = time.monotonic() + RATES_SECONDS
                    await self.rates.save()
            except Exception as error:  # noqa: BLE001 (the boundary: recording goes on, and the message may quote text)
                if not failing:
                    log.warning("Verdicts are not being stored: %s", type(error).__name__)
                failing = True

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._engine.erase_observers.append(self._heard_erase)
        task = asyncio.create_task(self._run())
        try:
            yield
        finally:
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(CLOSE_SECONDS):
                    await self.flush()
                    await self.rates.save()
            task.cancel()
            await asyncio.wait([task])
            self._engine.erase_observers.remove(self._heard_erase)
