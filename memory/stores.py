"""Chooses the store."""

from collections.abc import Callable

from keepword.memory.local_store import LocalStore
from keepword.memory.store import Scope, Store


async def open_store(redis: str | None, on_erase: Callable[[Scope], None]) -> Store:
    """`on_erase` is to be called when another process erases a scope, so that this one drops its copies."""
    if not redis:
        return LocalStore()
    from keepword.memory.redis_store import RedisStore

    return RedisStore(redis)
