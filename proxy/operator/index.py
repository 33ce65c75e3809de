"""The summaries of recent verdicts. They hold no text and no session id, so they may live outside the sessions."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from typing import Final

from msgspec import Struct

from keepword.memory.store import Scope, Store
from keepword.proxy.operator.journal import Journal
from keepword.proxy.operator.records import Summary, session_digest

MAX_NOTABLE: Final = 5_000
MAX_ROUTINE: Final = 10_000
MAX_LABELLED: Final = 2_000
MAX_ERASURES: Final = 10_000


class Erasure(Struct, frozen=True, array_like=True):
    """Hides a session's summaries up to a time: entries cannot be taken out of a log."""

    tenant: str
    session_digest: str
    time: float


class Index:
    def __init__(self, store: Store) -> None:
        self._notable = Journal(store, "notable", Summary, MAX_NOTABLE)
        self._routine = Journal(store, "routine", Summary, MAX_ROUTINE)
        self._labelled = Journal(store, "labelled", Summary, MAX_LABELLED)
        self._erasures = Journal(store, "erasures", Erasure, MAX_ERASURES)

    async def add(self, summaries: Sequence[Summary]) -> None:
        await self._notable.append([each for each in summaries if each.notable], _lifetime(summaries))
        await self._routine.append([each for each in summaries if not each.notable], _lifetime(summaries))

    async def relabel(self, summary: Summary) -> None:
        await self._labelled.append([summary], _lifetime([summary]))

    async def hide(self, scope: Scope, until: float, ttl: int) -> None:
        """The note lasts at least as long as what it hides."""
        erasure = Erasure(scope.tenant, session_digest(scope.session), until)
        await self._erasures.append([erasure], max(ttl, _lifetime(await self.find(lambda _: True))))

    async def find(self, wanted: Callable[[Summary], bool]) -> list[Summary]:
        """Newest first. `wanted` is asked about each version of a summary, so it must not depend on the label."""
        erasures, *journals = await asyncio.gather(
            self._erasures.read(), self._notable.read(), self._routine.read(), self._labelled.read()
        )
        erased = {(each.tenant, each.session_digest): each.time for each in erasures}
        now = time.time()
        latest = {each.id: each for journal in journals for each in journal if wanted(each)}
        alive = [s for s in latest.values() if s.expires > now and s.time > erased.get((s.tenant, s.session_digest), 0)]
        return sorted(alive, key=position, reverse=True)


def position(summary: Summary) -> tuple[float, str]:
    return summary.time, summary.id


def _lifetime(summaries: Sequence[Summary]) -> int:
    return max(1, math.ceil(max((each.expires for each in summaries), default=0) - time.time()))
