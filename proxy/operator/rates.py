"""Verdicts counted by minute, over all replicas."""

import asyncio
import time
from collections import Counter
from typing import Final

from msgspec import Struct

from keepword.core.verdict import Outcome
from keepword.memory.store import Store
from keepword.proxy.operator.journal import Journal

HOURS: Final = 24
"""How far back the counts go. Prometheus is for longer."""
MAX_TALLIES: Final = 50_000
"""In one hour's log: enough for a hundred processes."""


class Tally(Struct, frozen=True, array_like=True):
    minute: int
    counts: dict[Outcome, int]


class Bucket(Struct, frozen=True):
    start: int
    counts: dict[Outcome, int]


class Rates:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: dict[int, Counter[Outcome]] = {}
        self._hours: dict[int, Journal[Tally]] = {}
        self._saving = asyncio.Lock()

    def count(self, when: float, outcome: Outcome) -> None:
        self._unsaved.setdefault(int(when // 60), Counter())[outcome] += 1

    def _journal(self, hour: int) -> Journal[Tally]:
        if hour not in self._hours:
            self._hours = {kept: log for kept, log in self._hours.items() if kept >= time.time() // 3600 - HOURS}
            self._hours[hour] = Journal(self._store, f"rates-{hour}", Tally, MAX_TALLIES, lambda each: each.minute)
        return self._hours[hour]

    async def save(self) -> None:
        """Counts that the store does not take now are kept for the next time."""
        async with self._saving:
            for minute, counts in list(self._unsaved.items()):
                saved = counts.copy()
                await self._journal(minute // 60).append([Tally(minute, dict(saved))], (HOURS + 1) * 3600)
                counts.subtract(saved)
                if not counts.total():
                    del self._unsaved[minute]

    async def read(self, minutes: int, step: int) -> list[Bucket]:
        """The last `minutes`, in buckets of `step` minutes, oldest first."""
        await self.save()
        now = int(time.time() // 60)
        last = now // step
        buckets = {number: Counter[Outcome]() for number in range(last - max(1, minutes // step) + 1, last + 1)}
        hours = range(min(buckets) * step // 60, now // 60 + 1)
        for journal in await asyncio.gather(*(self._journal(hour).refresh() for hour in hours)):
            for tally in journal.entries:
                if tally.minute // step in buckets:
                    buckets[tally.minute // step].update(tally.counts)
        return [Bucket(n * step * 60, {each: counts[each] for each in Outcome}) for n, counts in buckets.items()]
