"""The stored map from a provider's reply id to our memory, for callers that send that id in place of the history."""

import hashlib
from contextlib import suppress
from typing import Final

import msgspec

from keepword.core.errors import StoreError
from keepword.memory.store import Scope, Store
from keepword.proxy.payload import Json

_FORMAT: Final = "link1"


class Link(msgspec.Struct, frozen=True):
    session: str
    turn: str
    detour: Json | None = None
    """Set if the provider stored a text that the client did not get."""


def name(reply_id: str) -> str:
    return f"{_FORMAT}-{hashlib.sha256(reply_id.encode()).hexdigest()[:32]}"


async def save(store: Store, tenant: str, reply_id: str, link: Link, ttl: int) -> None:
    """The link may hold text, so it lives in its session and is erased with it. Only a pointer lives outside."""
    key = name(reply_id)
    with suppress(StoreError):
        await store.put(Scope(tenant, link.session), key, msgspec.json.encode(link), ttl=ttl)
        await store.put(Scope(tenant, key), _FORMAT, link.session.encode(), ttl=ttl)


async def load(store: Store, tenant: str, reply_id: str) -> Link | None:
    key = name(reply_id)
    with suppress(StoreError, msgspec.DecodeError):
        session = await store.get(Scope(tenant, key), _FORMAT)
        if session and (stored := await store.get(Scope(tenant, session.decode()), key)):
            return msgspec.json.decode(stored, type=Link)
    return None
