"""The threads that run extraction and the models, off the event loop and behind a bounded queue."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

T = TypeVar("T")

QUEUE_PER_THREAD: Final = 64
"""About what a thread gets through within the default deadline. More would only wait, and then time out."""


class OverloadError(Exception):
    pass


class Workers:
    def __init__(self, threads: int) -> None:
        self.depth = 0
        self._limit = threads * QUEUE_PER_THREAD
        self._pool = ThreadPoolExecutor(threads, "keepword")

    async def run(self, job: Callable[[], T]) -> T:
        if self.depth >= self._limit:
            raise OverloadError
        self.depth += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, job)
        finally:
            self.depth -= 1

    async def close(self) -> None:
        await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)
