"""The shared store. A log is a Redis stream, so a replica reads only what is new to it.

Each read or write is one script on one Cluster slot. A scope lists its keys in a sorted set, by the time when they
expire: that is how `erase` finds them. A key that is not listed does not exist, so a Redis that evicts the list cannot
leave behind readable data that `erase` would miss.
"""

import hashlib
import json
import logging
import secrets
from collections.abc import Callable, Sequence
from typing import Final

from keepword.memory.redis_link import Call, Link
from keepword.memory.redis_url import parse
from keepword.memory.store import Page, Scope, Store, Write

log = logging.getLogger(__name__)

KEY_FORMAT: Final = 1

# KEYS[1] is the scope's list, and KEYS[2] the log or the value.
_READ: Final = """
if not redis.call('ZSCORE', KEYS[1], KEYS[2]) then return {} end
local known = ARGV[1] ~= '' and redis.call('XRANGE', KEYS[2], ARGV[1], ARGV[1])[1]
return redis.call('XRANGE', KEYS[2], known and ARGV[1] or '-', '+')
"""
_GET: Final = "return redis.call('ZSCORE', KEYS[1], KEYS[2]) and redis.call('GET', KEYS[2])"
_WRITE: Final = """
local time = redis.call('TIME')
local now, ttl = time[1] * 1000 + math.floor(time[2] / 1000), ARGV[1] * 1000
local new = redis.call('ZADD', KEYS[1], now + ttl, KEYS[2]) == 1
if new then redis.call('UNLINK', KEYS[2]) end
{write}
redis.call('PEXPIREAT', KEYS[2], now + ttl)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - 1)
if redis.call('PTTL', KEYS[1]) < ttl then redis.call('PEXPIRE', KEYS[1], ttl) end
"""
_PUT: Final = _WRITE.format(write="redis.call('SET', KEYS[2], ARGV[2])")
# A new log's first id holds the microsecond, so that it cannot repeat a cursor of the log that was just erased.
_APPEND: Final = _WRITE.format(
    write="""
for i = 3, #ARGV do
  local id = new and i == 3 and string.format('%d-%d', now, time[2] * 1000000) or '*'
  redis.call('XADD', KEYS[2], 'MAXLEN', ARGV[2], id, 'v', ARGV[i])
end"""
)
_ERASE: Final = """
for _, key in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do redis.call('UNLINK', key) end
redis.call('UNLINK', KEYS[1])
redis.call('PUBLISH', ARGV[1], ARGV[2])
"""


def _keys(scope: Scope, *names: str) -> list[str]:
    """Ids are hashed, so that no caller's text is part of a key. The braces keep a session on one Cluster slot."""
    tag = hashlib.sha256(json.dumps([scope.tenant, scope.session]).encode()).hexdigest()[:32]
    listing = f"keepword:{KEY_FORMAT}:{{{tag}}}"
    return [listing, *(f"{listing}:{name}" for name in names)]


def _call(write: Write) -> Call:
    script, limits = (_PUT, [write.ttl]) if write.cap is None else (_APPEND, [write.ttl, write.cap])
    return script, _keys(write.scope, write.name), [*limits, *write.entries]


class RedisStore(Store):
    def __init__(self, url: str, on_erase: Callable[[Scope], None]) -> None:
        address = parse(url)
        self._id = secrets.token_hex(8)
        self._on_erase = on_erase
        self._channel = f"keepword:{KEY_FORMAT}:erased:{address.db}"  # channels are shared by all databases
        self._link = Link(address, self._channel, self._heard)
        self.breaker = self._link.breaker

    async def open(self) -> None:
        await self._link.open()

    async def read(self, scope: Scope, name: str, cursor: str | None = None) -> Page:
        found = await self._link.run(_READ, _keys(scope, name), cursor or "")
        whole = not found or found[0][0].decode() != cursor
        entries = [fields[1] for _, fields in (found if whole else found[1:])]
        return Page(entries, found[-1][0].decode() if found else None, whole)

    async def write(self, writes: Sequence[Write]) -> None:
        if writes:
            await self._link.run_all(list(map(_call, writes)))

    async def get(self, scope: Scope, name: str) -> bytes | None:
        value: bytes | None = await self._link.run(_GET, _keys(scope, name))
        return value

    async def erase(self, scope: Scope) -> None:
        notice = json.dumps([self._id, scope.tenant, scope.session])
        await self._link.run(_ERASE, _keys(scope), self._channel, notice)

    async def close(self) -> None:
        await self._link.close()

    def _heard(self, notice: bytes) -> None:
        try:
            sender, tenant, session = json.loads(notice)
            if sender != self._id:  # our own echo would arrive late, and hit a session that has begun again
                self._on_erase(Scope(tenant, session))
        except Exception:  # one bad notice or observer must not take the store down
            log.exception("could not act on an erase by another replica")
