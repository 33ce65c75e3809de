"""The cache of what has been worked out from text."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Final, TypeVar, cast

from cachetools import TTLCache

from keepword.core.embedders import Embedder
from keepword.memory.store import Scope

T = TypeVar("T")

CACHE_BYTES: Final = 24 << 20
CACHE_SECONDS: Final = 600
CLAIM_BYTES: Final = 6000
"""About what a commitment takes in memory, with its vectors and its sets of words."""


class Readings:
    """What was worked out from texts that come back with each request. Never shared between tenants."""

    def __init__(self, embed: Embedder) -> None:
        self.embed = embed
        self._lock = threading.Lock()
        self._cache: TTLCache[tuple[Scope, Hashable], tuple[Any, int]] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda entry: entry[1]
        )

    def get(self, scope: Scope, key: Hashable, build: Callable[[], T], size: Callable[[T], int]) -> T:
        with self._lock:
            entry = self._cache.get((scope, key))
        if entry is None:
            value = build()
            entry = value, min(CACHE_BYTES // 2, 500 + size(value))
            with self._lock:
                self._cache[scope, key] = entry
        return cast(T, entry[0])

    def forget(self, scope: Scope) -> None:
        """System prompts are shared by a tenant's sessions, but may hold one customer's details, so they go too."""
        with self._lock:
            for key in [key for key in self._cache if key[0] in (scope, Scope(scope.tenant, ""))]:
                self._cache.pop(key, None)
