"""One set of connections for each way of running Redis. After an outage, a new set finds the primary."""

from contextlib import AsyncExitStack, suppress
from typing import Any, Final

from redis import exceptions
from redis.asyncio import Redis, RedisCluster, Sentinel
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from keepword.core.errors import InputError
from keepword.memory.redis_url import Address

TIMEOUT_SECONDS: Final = 2.0
SENTINEL_SECONDS: Final = 0.5
"""For each Sentinel, so that a frozen one leaves time to ask the next."""
FAILURES: Final = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
_PROBE_KEY: Final = "keepword:probe"


def _options(address: Address) -> dict[str, Any]:
    # One retry, on a new connection: that is how a name or a Sentinel leads to the new primary after READONLY.
    retry = Retry(NoBackoff(), 1, (exceptions.ConnectionError, exceptions.ReadOnlyError))
    timeouts = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
    return {"retry": retry, "protocol": 2, "driver_info": None, **timeouts, **address.tls, **address.login}


class Server:
    redis: Any
    """For commands."""
    subscriber: Any
    """For listening to a channel."""

    def __init__(self, address: Address) -> None:
        self._address = address

    async def open(self, stack: AsyncExitStack) -> None:
        address = self._address
        host, port = address.nodes[0] if address.nodes else ("", 0)
        redis = Redis(host=host, port=port, unix_socket_path=address.socket, db=address.db, **_options(address))
        self.redis = self.subscriber = await stack.enter_async_context(redis)
        with suppress(exceptions.ResponseError):  # an ACL may forbid INFO
            if (await self.redis.info("cluster")).get("cluster_enabled"):
                raise InputError("it is a Cluster node, so start the URL with redis+cluster:// or rediss+cluster://")

    async def probe(self) -> None:
        """A write that changes nothing, so that a replica fails it."""
        await self.redis.unlink(_PROBE_KEY)

    async def follow(self) -> None:
        """Notice a planned change of primary, during which the old one still answers."""


class Watched(Server):
    async def open(self, stack: AsyncExitStack) -> None:
        address = self._address
        timeouts = {"socket_timeout": SENTINEL_SECONDS, "socket_connect_timeout": SENTINEL_SECONDS}
        asking = {"protocol": 2, **timeouts, **address.tls, **address.sentinel_login}
        sentinel = await stack.enter_async_context(Sentinel(address.nodes, sentinel_kwargs=asking))
        redis = sentinel.master_for(address.service, db=address.db, **_options(address))
        self.redis = self.subscriber = await stack.enter_async_context(redis)

    async def follow(self) -> None:
        with suppress(*FAILURES):  # the primary can serve without its Sentinels
            await self.redis.connection_pool.get_master_address()


class Sharded(Server):
    _known: tuple[tuple[str, int], ...] = ()
    """The nodes as last seen: the one in the URL may be the one that has died."""

    async def open(self, stack: AsyncExitStack) -> None:
        seeds = [ClusterNode(host, port) for host, port in {*self._address.nodes, *self._known}]
        self.redis = RedisCluster(startup_nodes=seeds, **_options(self._address))
        stack.push_async_callback(self.redis.aclose)
        await self.redis.initialize()
        self._known = tuple((node.host, int(node.port)) for node in self.redis.get_nodes())
        node = self.redis.get_node_from_key(_PROBE_KEY)  # any node hears what any other publishes
        subscriber = Redis(host=node.host, port=node.port, **_options(self._address))
        self.subscriber = await stack.enter_async_context(subscriber)

    async def probe(self) -> None:
        await self.redis.ping(target_nodes=RedisCluster.PRIMARIES)
        await super().probe()


def client_for(address: Address) -> Server:
    return {"server": Server, "sentinel": Watched, "cluster": Sharded}[address.kind](address)
