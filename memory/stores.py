"""Chooses the store, and says how it is doing."""

from collections.abc import Callable
from typing import NamedTuple

from keepword.memory.local_store import LocalStore
from keepword.memory.store import Scope, Store


class Health(NamedTuple):
    up: bool
    failures: int
    """Calls that failed, or were refused while the store was down, since it was opened."""


async def open_store(redis: str | None, on_erase: Callable[[Scope], None]) -> Store:
    """`on_erase` is called when another process erases a scope, so that this one drops its copies."""
    if not redis:
        return LocalStore()
    from keepword.memory.redis_store import RedisStore

    store = RedisStore(redis, on_erase)
    await store.open()
    return store


def health(store: Store) -> Health:
    """A store with no breaker is in this process, and cannot be down."""
    breaker = getattr(store, "breaker", None)
    return Health(bool(breaker.up), breaker.failures) if breaker else Health(True, 0)
