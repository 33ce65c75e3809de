"""The summaries of recent verdicts. They hold no text and no session id, so they may live outside the sessions."""

import asyncio
import math
import time
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Final

from msgspec import Struct

from keepword.memory.store import Scope, Store, Write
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
        self._notable = Journal(store, "notable", Summary, MAX_NOTABLE, attrgetter("request_id"))
        self._routine = Journal(store, "routine", Summary, MAX_ROUTINE, attrgetter("request_id"))
        self._labelled = Journal(store, "labelled", Summary, MAX_LABELLED, attrgetter("request_id"))
        self._erasures = Journal(store, "erasures", Erasure, MAX_ERASURES, attrgetter("tenant", "session_digest"))

    def writes(self, summaries: Sequence[Summary]) -> list[Write]:
        return [
            *self._notable.writes([each for each in summaries if each.notable], _lifetime(summaries)),
            *self._routine.writes([each for each in summaries if not each.notable], _lifetime(summaries)),
        ]

    async def relabel(self, summary: Summary) -> None:
        await self._labelled.append([summary], _lifetime([summary]))

    async def hide(self, scope: Scope, until: float, ttl: int) -> None:
        """The note lasts at least as long as what it hides."""
        erasure = Erasure(scope.tenant, session_digest(scope.session), until)
        await self._erasures.append([erasure], max(ttl, _lifetime(await self.recent())))

    async def recent(self) -> list[Summary]:
        """Newest first."""
        return self._alive(each for journal in await self._refresh() for each in journal.entries)

    async def of_request(self, request_id: str) -> list[Summary]:
        return self._alive(each for journal in await self._refresh() for each in journal.by_key.get(request_id, ()))

    async def _refresh(self) -> Sequence[Journal[Summary]]:
        journals = (self._notable, self._routine, self._labelled)  # a labelled version replaces the others
        await asyncio.gather(self._erasures.refresh(), *(journal.refresh() for journal in journals))
        return journals

    def _alive(self, versions: Iterable[Summary]) -> list[Summary]:
        now, erasures = time.time(), self._erasures.by_key
        latest = {each.id: each for each in versions}
        alive = (
            each
            for each in latest.values()
            if each.expires > now
            and not any(note.time >= each.time for note in erasures.get((each.tenant, each.session_digest), ()))
        )
        return sorted(alive, key=position, reverse=True)


def position(summary: Summary) -> tuple[float, str]:
    return summary.time, summary.id


def _lifetime(summaries: Sequence[Summary]) -> int:
    return max(1, math.ceil(max((each.expires for each in summaries), default=0) - time.time()))
