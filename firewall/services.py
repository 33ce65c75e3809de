"""The long-lived parts that every review uses."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar

from keepword.core.verdict import LLMCall
from keepword.firewall.sessions import Sessions
from keepword.firewall.workers import Workers
from keepword.judge.calls import Caller
from keepword.judge.local import LocalJudge
from keepword.memory.readings import Readings

T = TypeVar("T")


@dataclass(frozen=True)
class Services:
    judge: LocalJudge
    readings: Readings
    sessions: Sessions
    workers: Workers
    caller: Caller
    llm_extraction: bool
    call_observers: list[Callable[[LLMCall], None]]
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run work that may outlive its request. Closing the engine waits for it."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        if not task.cancelled():
            task.exception()  # whoever needs the result reports the failure; a request that was dropped needs none
