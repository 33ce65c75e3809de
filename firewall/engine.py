"""Loads the models, opens the store, and hands out reviews."""

import asyncio
import os
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Final, Self

from keepword.core.conversation import Conversation
from keepword.core.defaults import DEFAULT_EMBEDDER
from keepword.core.embedders import Embedder, Joined
from keepword.core.llm import LLM, Rewrite
from keepword.core.models import load_embedder, load_words
from keepword.core.providers import named_llm
from keepword.core.verdict import LLMCall
from keepword.firewall.review import Review
from keepword.firewall.services import Services
from keepword.firewall.sessions import Sessions
from keepword.firewall.settings import Settings
from keepword.firewall.workers import Workers
from keepword.judge.calibration import ADAPTER
from keepword.judge.calls import Caller
from keepword.judge.local import LocalJudge
from keepword.memory.readings import Readings
from keepword.memory.store import Scope, Store
from keepword.memory.stores import open_store
from keepword.policies.schema import Policy

MAX_DEFAULT_THREADS: Final = 4
"""A container sees all of its node's cores, and may use only a few."""
ENDPOINT_THREADS: Final = 16
"""With a remote embedder, workers mostly wait."""


class Engine:
    """Use it as `async with Engine(settings) as engine`, on one event loop."""

    store: Store

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.llm: LLM | None = None
        """The judge that `settings` names. None for `local`, and for `upstream`, which each request brings."""
        self.call_observers: list[Callable[[LLMCall], None]] = []
        """Told of the LLM calls that belong to no verdict: those for extraction."""
        self.erase_observers: list[Callable[[Scope], None]] = []
        """Told of each session that is erased, here or by another replica."""
        self._threads = self.settings.threads or min(MAX_DEFAULT_THREADS, os.cpu_count() or 1)
        self._services: Services | None = None
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        settings, threads = self.settings, self._threads
        async with AsyncExitStack() as stack:
            if ":" in settings.judge:
                self.llm = llm = named_llm(settings.judge, settings.judge_url)
                stack.push_async_callback(llm.aclose)
            self.store = await open_store(settings.redis, self.forget)
            stack.push_async_callback(self.store.close)
            finder, judge = await asyncio.gather(
                asyncio.to_thread(self._finder), asyncio.to_thread(LocalJudge, settings.models_dir, threads)
            )
            workers = Workers(ENDPOINT_THREADS if settings.embedder.startswith("openai:") else threads)
            stack.push_async_callback(workers.close)
            caller = Caller(settings.judge_calls_per_minute)
            self._services = Services(
                judge,
                Readings(finder),
                Sessions(self.store),
                workers,
                caller,
                settings.llm_extraction,
                self.call_observers,
            )
            self._exit = stack.pop_all()
        return self

    @cached_property
    def embedder(self) -> Embedder:
        """The whole sentence model, which the offline commands use to measure meaning."""
        settings = self.settings
        return load_embedder(settings.embedder, settings.embedder_url, settings.models_dir, self._threads)

    def _finder(self) -> Embedder:
        """Retrieval runs the default embedder's word vectors alone. Any other embedder runs whole, beside them."""
        words = load_words(ADAPTER, self.settings.models_dir)
        return words if self.settings.embedder == DEFAULT_EMBEDDER else Joined(words, self.embedder)

    async def __aexit__(self, *_: object) -> None:
        await self.flush()
        await self._exit.aclose()

    async def flush(self) -> None:
        """Wait for the work that reviews have left running."""
        while self._services and self._services.tasks:
            await asyncio.wait(self._services.tasks)

    @property
    def queue_depth(self) -> int:
        return self._services.workers.depth if self._services else 0

    def review(
        self, conversation: Conversation, policy: Policy, *, upstream: LLM | None = None, rewrite: Rewrite | None = None
    ) -> Review:
        assert self._services, "the engine is not open"
        llm = upstream if self.settings.judge == "upstream" else self.llm
        return Review(self._services, conversation, policy, llm, rewrite)

    async def erase(self, scope: Scope) -> None:
        """Remove a session from the store and from every cache, and drop its writes that are under way."""
        self.forget(scope)
        await self.store.erase(scope)

    def forget(self, scope: Scope) -> None:
        if services := self._services:
            for cache in (services.sessions, services.readings, services.caller):
                cache.forget(scope)
        for observer in self.erase_observers:
            observer(scope)
