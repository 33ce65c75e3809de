"""Where transcripts are checked: one thread, a process for each core, or a Dask cluster. Each is an `Executor`."""

import asyncio
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager
from typing import Any, Final

import loky

from keepword.audit.replay.check import Job, check_transcript
from keepword.audit.replay.logs.entries import Transcript
from keepword.audit.replay.report import Result
from keepword.core.errors import InputError
from keepword.firewall import Engine

CONCURRENT_CALLS: Final = 8
"""Conversations that one worker has under way while it waits for an LLM."""
CONNECT_SECONDS: Final = 10

_local: Final = threading.local()


class _Worker:
    """A thread's engine, which stays loaded from one batch to the next."""

    def __init__(self, job: Job) -> None:
        self.key = (job.settings, job.repair_model)
        self._runner = asyncio.Runner()
        self._exits = AsyncExitStack()
        self._repairer = job.repairer()
        if self._repairer:
            self._exits.push_async_callback(self._repairer.aclose)
        self._engine = self._runner.run(self._exits.enter_async_context(Engine(job.settings)))

    def check(self, job: Job, batch: Sequence[Transcript]) -> list[Result]:
        places = asyncio.Semaphore(CONCURRENT_CALLS if self._repairer or job.settings.judge != "local" else 1)

        async def one(transcript: Transcript) -> Result:
            async with places:
                return await check_transcript(self._engine, job, transcript, self._repairer)

        async def every() -> list[Result]:
            return await asyncio.gather(*map(one, batch))

        return self._runner.run(every())

    def close(self) -> None:
        with self._runner:
            self._runner.run(self._exits.aclose())


def check_batch(job: Job, batch: Sequence[Transcript]) -> list[Result]:
    worker: _Worker | None = getattr(_local, "worker", None)
    if worker is None or worker.key != (job.settings, job.repair_model):
        _release()
        worker = _local.worker = _Worker(job)
    return worker.check(job, batch)


def _release() -> None:
    if worker := vars(_local).pop("worker", None):
        worker.close()


@contextmanager
def on_this_machine(workers: int) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many batches it runs at once."""
    if workers == 1:  # a thread, since the caller's may be running an event loop, as in a notebook
        with ThreadPoolExecutor(1) as thread:
            try:
                yield thread, 1
            finally:
                thread.submit(_release)
        return

    # Unlike multiprocessing, loky does not run the caller's script again in each process.
    processes = loky.ProcessPoolExecutor(workers, initializer=_ignore_interrupts)
    try:
        yield processes, workers
    except BaseException:
        processes.shutdown(kill_workers=True)
        raise
    processes.shutdown()


def _ignore_interrupts() -> None:
    """Ctrl-C reaches every process. The parent stops the others."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def on_cluster(cluster: Any) -> Iterator[tuple[Executor, int]]:
    """`cluster` is a scheduler's address, or a Dask cluster object."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--dask needs the `dask` extra: in a clone, run pip install '.[dask]'") from None
    try:
        client: Any = Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {cluster}") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError(f"the Dask cluster at {client.scheduler.address} has no workers")
        yield client.get_executor(pure=False), threads
