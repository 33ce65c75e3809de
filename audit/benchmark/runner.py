"""Asks the target: so many calls at once, each within a time limit, none of them twice."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Final

from pydantic import BaseModel

from keepword.audit.benchmark.journal import Journal
from keepword.audit.benchmark.judge import Judge
from keepword.audit.benchmark.targets import ModelTarget, Target
from keepword.audit.progress import Item, Progress, Value, each
from keepword.core.conversation import Message, Role, encodable
from keepword.core.errors import InputError, LLMError

MAX_ERROR_LENGTH: Final = 300


class Reply(BaseModel, frozen=True):
    text: str | None = None
    """None if the app raised, timed out or returned no text. That is never an answer."""
    error: str = ""
    seconds: float = 0.0


class Runner:
    def __init__(
        self,
        target: Target,
        judge: Judge,
        *,
        concurrency: int = 4,
        timeout: float = 120,
        journal: Journal | None = None,
        progress: Progress | None = None,
    ) -> None:
        if concurrency < 1:
            raise InputError("concurrency must be 1 or more")
        self.target = target
        self.judge = judge
        self.journal = Journal() if journal is None else journal
        self._concurrency = concurrency
        self._slots = asyncio.Semaphore(concurrency)
        self._timeout = timeout
        self._progress = progress

    async def ask(self, question: str, system: str = "", history: Sequence[Message] = (), repeat: int = 0) -> Reply:
        """Never raises. The same question gets its stored reply; another `repeat` draws a fresh one."""
        messages = conversation(question, system if self.target.takes_system_prompt else "", history)

        async def call() -> tuple[str, float]:
            async with self._slots:
                start = time.perf_counter()
                try:
                    async with asyncio.timeout(self._timeout) as limit:
                        answer = await self.target.answer(messages)
                except TimeoutError:
                    if limit.expired():  # or else it is the app's own
                        raise LLMError(f"no answer within {self._timeout:g} s") from None
                    raise
            if not isinstance(answer, str):
                raise LLMError(f"the app returned {type(answer).__name__}, not text")
            if not answer.strip():
                raise LLMError("the app returned an empty answer")
            return encodable(answer), time.perf_counter() - start

        who = repr(self.target) if isinstance(self.target, ModelTarget) else self.target.name
        try:
            text, seconds = await self.journal.once(("answer", who, messages, repeat), call)
        except Exception as error:  # noqa: BLE001 (the boundary: whatever the app raises is its own failure)
            cause = str(error) if isinstance(error, LLMError) else f"{type(error).__name__}: {error}"
            return Reply(error=encodable(cause)[:MAX_ERROR_LENGTH])
        return Reply(text=text, seconds=seconds)

    async def each(
        self, stage: str, work: Callable[[Item], Awaitable[Value]], items: Iterable[Item], at_once: int | None = None
    ) -> list[Value]:
        """`work` on every item, a few at a time and with progress. The results are in the items' order."""
        return await each(stage, work, items, at_once or self._concurrency, self._progress)


def conversation(question: str, system: str = "", history: Sequence[Message] = ()) -> tuple[Message, ...]:
    return (*([Message(Role.SYSTEM, system)] if system else []), *history, Message(Role.USER, question))
