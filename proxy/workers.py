"""`--workers N`: processes that share the listening sockets, and the small one that keeps them running."""

import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Final

from prometheus_client.multiprocess import mark_process_dead

from keepword.core.errors import KeepwordError
from keepword.proxy.sockets import Sockets

log = logging.getLogger(__name__)

METRICS_FOLDER: Final = "PROMETHEUS_MULTIPROC_DIR"
RESTART_SECONDS: Final = 1.0
"""The pause before a dead worker's successor starts, so that one that cannot start does not take a core."""

Work = Callable[[Sockets, Callable[[], None]], None]
"""Serves until SIGTERM, and calls its second argument once it is ready. It must be picklable."""


class Supervisor:
    def __init__(self, work: Work, sockets: Sockets) -> None:
        self._work = work
        self._sockets = sockets
        self._workers: dict[Connection, BaseProcess] = {}
        """Each by its pipe, on which it says that it is ready or why it cannot be. The pipe closes when it ends."""
        self._stopping = False

    def run(self, count: int, on_ready: Callable[[], None]) -> None:
        """Returns once SIGINT or SIGTERM has come and every worker has drained. Raises if one cannot start."""
        with tempfile.TemporaryDirectory(prefix="keepword-") as folder:
            os.environ[METRICS_FOLDER] = folder
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda number, _: self._stop(number))
            try:
                for _ in range(count):
                    self._start()
                self._watch(count, on_ready)
            finally:
                if self._workers:
                    self._stop()
                for worker in self._workers.values():
                    worker.join()

    def _start(self) -> None:
        ours, theirs = multiprocessing.Pipe()
        worker = multiprocessing.get_context("spawn").Process(target=_worker, args=(self._work, self._sockets, theirs))
        worker.start()
        theirs.close()
        self._workers[ours] = worker
        if self._stopping:
            worker.terminate()

    def _stop(self, number: int = signal.SIGTERM) -> None:
        """A second Ctrl-C is passed on as it is, and hurries the workers."""
        number, self._stopping = number if self._stopping else signal.SIGTERM, True
        for worker in list(self._workers.values()):
            if worker.pid and worker.is_alive():
                os.kill(worker.pid, number)

    def _watch(self, starting: int, on_ready: Callable[[], None]) -> None:
        while self._workers:
            if self._stopping:
                self._sockets.clients.close()  # or connections would queue here once no worker accepts them
            for pipe in wait(list(self._workers), timeout=0.1):
                assert isinstance(pipe, Connection)
                try:
                    problem = pipe.recv()
                except EOFError:
                    self._bury(pipe, started=starting <= 0)
                    continue
                if problem and starting > 0:
                    raise KeepwordError(problem)
                if problem:
                    log.error("a worker cannot start: %s", problem)
                elif (starting := starting - 1) == 0:
                    on_ready()

    def _bury(self, pipe: Connection, *, started: bool) -> None:
        worker = self._workers.pop(pipe)
        worker.join()
        pipe.close()
        mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
        if self._stopping:
            return
        if not started:
            raise KeepwordError(f"a worker ended with status {worker.exitcode} while starting")
        log.error("worker %d ended with status %d: starting another", worker.pid, worker.exitcode)
        time.sleep(RESTART_SECONDS)
        if not self._stopping:
            self._start()


def _worker(work: Work, sockets: Sockets, pipe: Connection) -> None:
    os.setsid()  # a terminal's Ctrl-C would reach us twice: directly, and through the supervisor

    def stop_if_orphaned() -> None:
        wait([pipe])
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=stop_if_orphaned, daemon=True).start()
    try:
        work(sockets, lambda: pipe.send(None))
    except KeepwordError as error:
        pipe.send(str(error))
        sys.exit(1)
