"""The stored map to our memory from an id of the provider, which a caller may send in place of the history."""

import hashlib
from contextlib import suppress
from typing import Final

import msgspec

from keepword.core.conversation import Message
from keepword.core.errors import StoreError
from keepword.memory.store import Scope, Store, Write
from keepword.proxy.payload import Json

_FORMAT: Final = "link1"
MAX_CARRIED: Final = 500
"""Messages. Agents seldom call more tools than this between two texts."""


class Link(msgspec.Struct, frozen=True):
    session: str
    turn: str | None
    carried: tuple[Message, ...] = ()
    """What the provider keeps and memory does not: system messages, and the input of turns that only called tools."""
    detour: Json | None = None
    """Set if the provider stored a text that the client did not get."""


def name(reply_id: str) -> str:
    return f"{_FORMAT}-{hashlib.sha256(reply_id.encode()).hexdigest()[:32]}"


def _mask(session: bytes, reply_id: str) -> bytes:
    """Its own inverse. A pointer outlives an erase, so only a holder of the reply's id may read the session's."""
    pad = hashlib.shake_256(reply_id.encode()).digest(len(session))
    return bytes(a ^ b for a, b in zip(session, pad, strict=True))


async def save(store: Store, tenant: str, reply_id: str, link: Link, ttl: int) -> None:
    """The link may hold text, so it lives in its session and is erased with it. Only a pointer lives outside."""
    key = name(reply_id)
    stored = Write(Scope(tenant, link.session), key, [msgspec.json.encode(link)], ttl)
    pointer = Write(Scope(tenant, key), _FORMAT, [_mask(link.session.encode(), reply_id)], ttl)
    with suppress(StoreError):
        await store.write([stored, pointer])


async def load(store: Store, tenant: str, reply_id: str) -> Link | None:
    key = name(reply_id)
    with suppress(StoreError, msgspec.DecodeError):
        session = await store.get(Scope(tenant, key), _FORMAT)
        if session and (stored := await store.get(Scope(tenant, _mask(session, reply_id).decode()), key)):
            return msgspec.json.decode(stored, type=Link)
    return None
