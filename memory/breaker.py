"""Keeps requests from waiting on a store that is down.

A call never decides the state: one that fails or is slow only asks for a probe at once, and the probe decides.
So a single bad call cannot cut every session off, and no request is spent on finding out that the store is back.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, Final

from keepword.core.errors import StoreError

log = logging.getLogger(__name__)

CALL_SECONDS: Final = 2.0
SLOW_SECONDS: Final = 0.1
"""A call that has taken this long asks for a probe."""
IDLE_SECONDS: Final = 1.0
"""Between probes when nothing asks for one."""
TICK_SECONDS: Final = 0.05
PROBE_TICKS: Final = 10
"""A probe that gets no answer for this many ticks has failed."""


class Breaker:
    def __init__(self, name: str) -> None:
        self.up: bool | None = None
        """None until the first probe."""
        self.failures = 0
        """Calls that failed or were refused, since the start."""
        self._name = name
        self._doubt = asyncio.Event()
        self._calls: set[asyncio.Timeout] = set()

    @asynccontextmanager
    async def call(self) -> AsyncIterator[None]:
        """Around each call. It raises `StoreError` at once while the store is down, and as soon as it goes down."""
        if not self.up:
            self.failures += 1
            raise StoreError(f"{self._name} is down")
        slow = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._doubt.set)
        deadline = asyncio.timeout(CALL_SECONDS)
        try:
            async with deadline:
                self._calls.add(deadline)
                yield
        except (StoreError, TimeoutError) as error:
            self.failures += 1
            self._doubt.set()
            raise StoreError(str(error) or f"{self._name} did not answer") from None
        finally:
            slow.cancel()
            self._calls.discard(deadline)

    async def until_probe(self) -> None:
        await asyncio.sleep(TICK_SECONDS)
        with suppress(TimeoutError):
            async with asyncio.timeout(IDLE_SECONDS):
                await self._doubt.wait()
        self._doubt.clear()

    def mark_up(self) -> None:
        if self.up is False:
            log.warning("%s is back", self._name)
        self.up = True

    def mark_down(self, why: str) -> None:
        if self.up is not False:
            log.warning(
                "%s is down (%s). Until it is back, replies are checked against their own request", self._name, why
            )
        self.up = False
        for deadline in self._calls:
            if not deadline.expired():
                deadline.reschedule(0)


async def promptly(probe: Coroutine[Any, Any, None]) -> None:
    """Await `probe`, or raise `TimeoutError`. Ticks that ran late do not count: then it is we who are slow."""
    task = asyncio.create_task(probe)
    try:
        ticks = 0
        while not task.done():
            if ticks == PROBE_TICKS:
                raise TimeoutError("no answer")
            start = time.monotonic()
            await asyncio.wait([task], timeout=TICK_SECONDS)
            ticks += time.monotonic() - start < 2 * TICK_SECONDS
        task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
