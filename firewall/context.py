"""One request's side of the work: its policy, its LLMs, and its memory, read once."""

import asyncio
import logging
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from keepword.core.conversation import Conversation, Role
from keepword.core.errors import KeepwordError
from keepword.core.llm import LLM, Rewrite
from keepword.core.verdict import LLMCall, Reason
from keepword.firewall.services import Services
from keepword.firewall.workers import OverloadError
from keepword.memory.ledger import Ledger
from keepword.memory.recall import Recall
from keepword.memory.store import Page, Scope
from keepword.policies.schema import Policy

log = logging.getLogger(__name__)


class Costs:
    """What one reply's check has used."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.calls: list[LLMCall] = []

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - start


class Guard:
    """The one boundary where a failure of ours becomes a reason, so that it never becomes the client's error."""

    reason: Reason | None = None

    def __enter__(self) -> "Guard":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, Exception):
            return False
        if isinstance(error, TimeoutError | OverloadError):
            self.reason = Reason.DEADLINE if isinstance(error, TimeoutError) else Reason.OVERLOAD
        else:
            self.reason = Reason.ERROR
            if isinstance(error, KeepwordError):
                log.warning("%s", error)
            else:  # its message could quote the conversation
                log.error("A check failed with %s at %s", type(error).__name__, _last_frame(error))
        return True


def _last_frame(error: BaseException) -> str:
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    return f"{frame.tb_frame.f_code.co_filename}:{frame.tb_lineno}" if frame else "an unknown place"


class Context:
    def __init__(
        self, services: Services, conversation: Conversation, policy: Policy, llm: LLM | None, rewrite: Rewrite | None
    ) -> None:
        self.services = services
        self.conversation = conversation
        self.policy = policy
        self.llm = llm
        self.rewrite = rewrite
        self.scope = Scope(conversation.tenant, conversation.session or "")
        self.ledger = services.sessions.ledger(self.scope) if conversation.session else Ledger()
        self.in_step = not conversation.session
        """Whether the recall was built from what the store holds now."""
        self._page: asyncio.Task[Page | None] | None = None
        self._recall: asyncio.Task[Recall] | None = None

    @cached_property
    def sampled(self) -> bool:
        """Whole conversations are in or out: a sample of single replies would have nothing to compare with."""
        if self.policy.sample == 1:
            return True
        opening = next((message.text for message in self.conversation.messages if message.role is Role.USER), "")
        return zlib.crc32((self.conversation.session or opening).encode(errors="replace")) < self.policy.sample * 2**32

    def blocks_unchecked(self, reason: Reason) -> bool:
        by_design = reason in (Reason.TOOL_CALLS_ONLY, Reason.NOT_SAMPLED)
        return self.policy.fail == "closed" and self.policy.enforces and not by_design

    @property
    def recalled(self) -> Recall | None:
        task = self._recall
        return task.result() if task and task.done() and not task.cancelled() and not task.exception() else None

    def prefetch(self) -> None:
        """Read the store, and then prepare the history, without waiting for either."""
        if not self.conversation.session:
            self._start_recall(None)
        elif not self._page:
            self._page = self.services.spawn(self._read())

    async def _read(self) -> Page | None:
        page = await self.services.sessions.read(self.scope, self.ledger)
        if page is not None:
            self._start_recall(page)
        return page

    async def wait_for_store(self, deadline: float | None) -> None:
        """After the deadline the check goes on with the request's history and this process's copy."""
        self.prefetch()
        if self._page and not self._recall:
            await asyncio.wait([self._page], timeout=deadline)
        self._start_recall(None)

    async def recall(self) -> Recall:
        """Building it outlasts a deadline, so that the next request finds a long prompt already embedded."""
        return await asyncio.shield(self._start_recall(None))

    def _start_recall(self, page: Page | None) -> asyncio.Task[Recall]:
        if not self._recall:
            self.in_step = self.in_step or page is not None
            self._recall = self.services.spawn(self.services.workers.run(lambda: self._build(page)))
        return self._recall

    def _build(self, page: Page | None) -> Recall:
        ledger = self.ledger
        with ledger.lock:
            if page is not None:
                ledger.absorb(page)
            elif self.conversation.session:
                ledger = ledger.copy()
        return Recall(self.conversation, self.policy, ledger, self.services.readings)

    async def catch_up(self) -> Recall | None:
        """A recall that is safe to write from: a turn placed without the store could cut the session off its past."""
        await self.wait_for_store(None)
        if self.in_step:
            return self.recalled or await self.recall()
        page = (self._page and await self._page) or await self.services.sessions.read(self.scope, self.ledger)
        return None if page is None else await self.services.workers.run(lambda: self._build(page))
