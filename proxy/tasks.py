"""The owner of all work that outlives a request."""

import asyncio
import logging
from collections.abc import Coroutine, Hashable
from typing import Any, Final

log = logging.getLogger(__name__)

MAX_TASKS: Final = 4096
"""Each holds one conversation in memory."""


class Tasks:
    def __init__(self, limit: int = MAX_TASKS) -> None:
        self._limit = limit
        self._running: set[asyncio.Task[None]] = set()
        self._writers: dict[Hashable, asyncio.Task[Any]] = {}

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, None]) -> bool:
        """Run `work` in the background. Returns False, and drops it, if too much is running already."""
        if len(self._running) >= self._limit:
            work.close()
            return False
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return True

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("a background task failed", exc_info=error)

    def writer(self, key: Hashable) -> asyncio.Task[Any] | None:
        """The newest task that has claimed `key` and is still running."""
        return self._writers.get(key)

    def claim(self, key: Hashable) -> None:
        """Say that the current task is about to write `key`, so that the next turn can wait for it."""
        task = asyncio.current_task()
        assert task
        self._writers[key] = task
        task.add_done_callback(lambda _: self._writers.pop(key) if self._writers.get(key) is task else None)

    async def drain(self, seconds: float) -> None:
        """Wait for all tasks, and those that they start. Whatever is left after `seconds` is cancelled."""
        try:
            async with asyncio.timeout(seconds):
                while self._running:
                    await asyncio.wait(self._running)
        except TimeoutError:
            log.warning("cancelled %d unfinished background tasks", len(self._running))
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)
