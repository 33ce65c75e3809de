"""Our own LLM calls for judging and extraction, behind a cache, a cap, a back-off and a deadline."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from typing import Final, Literal, TypeVar

from cachetools import TTLCache

from keepword.core.errors import LLMError, RateLimitedError
from keepword.core.llm import LLM
from keepword.core.verdict import LLMCall
from keepword.memory.history import digest
from keepword.memory.store import Scope

T = TypeVar("T")
log = logging.getLogger(__name__)

WINDOW_SECONDS: Final = 60
BACK_OFF_SECONDS: Final = 20
"""After a 429 without a Retry-After."""
MAX_BACK_OFF_SECONDS: Final = 300
MAX_TENANTS: Final = 10_000
CACHED_ANSWERS: Final = 2000
CACHE_SECONDS: Final = 600


class Caller:
    def __init__(self, calls_per_minute: int) -> None:
        self._cap = calls_per_minute
        self._recent: TTLCache[str, deque[float]] = TTLCache(MAX_TENANTS, WINDOW_SECONDS)
        self._paused_until: TTLCache[str, float] = TTLCache(MAX_TENANTS, MAX_BACK_OFF_SECONDS)
        self._answers: TTLCache[tuple[Scope, str], str] = TTLCache(CACHED_ANSWERS, CACHE_SECONDS)

    async def ask(
        self,
        llm: LLM,
        scope: Scope,
        purpose: Literal["judge", "extract"],
        prompt: tuple[str, str],
        read: Callable[[str], T],
        deadline: float,
    ) -> tuple[T | None, LLMCall]:
        """The answer as `read` understood it, or None; and what became of the call."""
        key = (scope, digest(llm.name, *prompt))
        if (cached := self._answers.get(key)) is not None:
            return read(cached), LLMCall(purpose, "cached")
        if not self._spend(scope.tenant, share=1 if purpose == "judge" else 0.5):
            return None, LLMCall(purpose, "over_budget")
        tokens = (0, 0)
        try:
            async with asyncio.timeout(deadline):
                completion = await llm.complete(*prompt)
            tokens = (completion.input_tokens, completion.output_tokens)
            answer = read(completion.text)
        except TimeoutError:
            return None, LLMCall(purpose, "timeout")
        except RateLimitedError as error:
            self._paused_until[scope.tenant] = time.monotonic() + (error.retry_after or BACK_OFF_SECONDS)
            return None, LLMCall(purpose, "rate_limited")
        except LLMError as error:
            log.debug("An LLM call to %s failed: %s", purpose, error)
            return None, LLMCall(purpose, "failed", *tokens)
        self._answers[key] = completion.text
        return answer, LLMCall(purpose, "ok", *tokens)

    def _spend(self, tenant: str, share: float) -> bool:
        """Extraction may fill only a `share` of the cap, so that it cannot starve the judge."""
        now = time.monotonic()
        recent = self._recent.get(tenant, deque())
        while recent and recent[0] <= now - WINDOW_SECONDS:
            recent.popleft()
        if len(recent) >= self._cap * share or now < self._paused_until.get(tenant, 0):
            return False
        recent.append(now)
        self._recent[tenant] = recent
        return True

    def forget(self, scope: Scope) -> None:
        for key in [key for key in self._answers if key[0] == scope]:
            self._answers.pop(key, None)
