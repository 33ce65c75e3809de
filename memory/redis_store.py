"""The shared store. A log is a Redis stream, so a replica reads only what is new to it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

import orjson
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from keepword.core.errors import InputError, StoreError
from keepword.memory.store import Page, Scope

KEY_FORMAT: Final = 1
MAX_CONNECTIONS: Final = 64
TIMEOUT_SECONDS: Final = 2.0

# Each script gets the scope's set of keys first, which is how `erase` finds them all.
_READ: Final = """
local entries = redis.call('XRANGE', KEYS[1], ARGV[1], '+')
if entries[1] and entries[1][1] == ARGV[1] then return entries end
return redis.call('XRANGE', KEYS[1], '-', '+')
"""
_LIST_KEY: Final = """
redis.call('SADD', KEYS[1], KEYS[2])
redis.call('EXPIRE', KEYS[2], ARGV[1])
if redis.call('TTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
"""
_APPEND: Final = "for i = 3, #ARGV do redis.call('XADD', KEYS[2], 'MAXLEN', ARGV[2], '*', 'v', ARGV[i]) end" + _LIST_KEY
_PUT: Final = "redis.call('SET', KEYS[2], ARGV[2])" + _LIST_KEY
_ERASE: Final = """
for _, key in ipairs(redis.call('SMEMBERS', KEYS[1])) do redis.call('UNLINK', key) end
redis.call('UNLINK', KEYS[1])
"""


def key(scope: Scope, name: str) -> str:
    """Ids are hashed, so that no caller's text is part of a key. The braces keep a session on one Cluster slot."""
    tag = hashlib.sha256(orjson.dumps([scope.tenant, scope.session])).hexdigest()[:32]
    return f"keepword:{KEY_FORMAT}:{{{tag}}}:{name}"


@contextmanager
def _store_errors() -> Iterator[None]:
    try:
        yield
    except (RedisError, OSError) as error:
        raise StoreError(f"Redis failed: {type(error).__name__}") from error


class RedisStore:
    def __init__(self, url: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(
                url,
                max_connections=MAX_CONNECTIONS,
                timeout=TIMEOUT_SECONDS,
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
            )
        except ValueError:
            raise InputError("--redis takes a URL such as redis://localhost:6379/0") from None
        self._redis: Any = Redis.from_pool(pool)

    async def read(self, scope: Scope, name: str, cursor: str | None = None) -> Page:
        with _store_errors():
            found = await self._redis.eval(_READ, 1, key(scope, name), cursor or "-")
        whole = not found or found[0][0].decode() != cursor
        entries = [fields[1] for _, fields in (found if whole else found[1:])]
        return Page(entries, found[-1][0].decode() if found else None, whole)

    async def append(self, scope: Scope, name: str, entries: Sequence[bytes], *, ttl: int, cap: int) -> None:
        with _store_errors():
            await self._redis.eval(_APPEND, 2, key(scope, "keys"), key(scope, name), ttl, cap, *entries)

    async def get(self, scope: Scope, name: str) -> bytes | None:
        with _store_errors():
            value: bytes | None = await self._redis.get(key(scope, name))
        return value

    async def put(self, scope: Scope, name: str, value: bytes, *, ttl: int) -> None:
        with _store_errors():
            await self._redis.eval(_PUT, 2, key(scope, "keys"), key(scope, name), ttl, value)

    async def erase(self, scope: Scope) -> None:
        with _store_errors():
            await self._redis.eval(_ERASE, 1, key(scope, "keys"))

    async def close(self) -> None:
        await self._redis.aclose()
