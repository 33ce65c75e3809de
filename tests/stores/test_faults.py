"""Real Redis servers that freeze, die, fill up and change roles."""

import asyncio
import time

import pytest

from keepword.core.errors import StoreError
from keepword.memory.store import Scope
from keepword.memory.stores import health
from tests.stores.servers import SERVICE, Node, cluster, sentinel_service

SCOPE = Scope("acme", "chat-1")
SCOPES = [Scope("acme", str(number)) for number in range(12)]


@pytest.fixture
def node(folder):
    with Node(folder) as node:
        yield node


def said(caplog):
    return [record.getMessage() for record in caplog.records]


async def works(store, value=b"again"):
    try:
        for scope in SCOPES:
            await store.put(scope, "probe", value, ttl=600)
    except StoreError:
        return False
    return True


@pytest.mark.parametrize(("fault", "cure"), [("freeze", "thaw"), ("kill", "start")])
async def test_an_outage_is_two_log_lines_and_no_waiting(node, connect, eventually, caplog, fault, cure):
    erased = []
    store = await connect(node.url, erased.append)
    getattr(node, fault)()
    results = await asyncio.gather(*(store.read(SCOPE, "log") for _ in range(200)), return_exceptions=True)
    assert {type(result) for result in results} == {StoreError}
    await eventually(lambda: not health(store).up)
    with pytest.raises(StoreError, match="is down"):
        store.get(SCOPE, "value").send(None)  # it raises before it first waits
    assert health(store).failures == 201
    getattr(node, cure)()
    await eventually(lambda: health(store).up)
    assert await works(store)
    down, back = said(caplog)
    assert "is down" in down
    assert back == f"Redis at 127.0.0.1:{node.port} is back"
    await (await connect(node.url)).erase(SCOPE)
    await eventually(lambda: erased == [SCOPE])


async def test_it_starts_without_redis_and_finds_it_later(node, connect, eventually):
    node.kill()
    store = await connect(node.url)
    assert not health(store).up
    node.start()
    await eventually(lambda: works(store))


async def test_a_stall_of_our_own_is_no_outage(node, connect, caplog):
    store = await connect(node.url)
    for _ in range(2):
        reading = asyncio.create_task(store.read(SCOPE, "log"))
        await asyncio.sleep(0)
        time.sleep(0.6)  # noqa: ASYNC251
        await reading
    assert (health(store), said(caplog)) == ((True, 0), [])


async def test_dropped_connections_cost_nothing(node, connect, eventually):
    erased = []
    store = await connect(node.url, erased.append)
    for kind in ("normal", "pubsub"):
        node.client.client_kill_filter(_type=kind)
    assert await works(store)
    await eventually(lambda: node.client.pubsub_channels())
    await (await connect(node.url)).erase(SCOPE)
    await eventually(lambda: erased)


async def test_after_readonly_the_write_goes_to_where_the_name_now_leads(folder, tmp_path_factory, connect):
    name = tmp_path_factory.mktemp("s") / "primary"
    with Node(folder, "unixsocket sock") as old, Node(folder, "unixsocket sock") as new:
        name.symlink_to(old.folder / "sock")
        store = await connect(f"unix://{name}")
        name.unlink()
        name.symlink_to(new.folder / "sock")
        old.client.replicaof("127.0.0.1", new.port)
        await store.put(SCOPE, "value", b"kept", ttl=600)
        assert await (await connect(new.url)).get(SCOPE, "value") == b"kept"


async def test_a_replica_counts_as_down(folder, node, connect, eventually, caplog):
    with Node(folder, f"replicaof 127.0.0.1 {node.port}") as replica:
        store = await connect(replica.url)
        assert "ReadOnlyError" in said(caplog)[0]
        replica.client.replicaof("NO", "ONE")
        await eventually(lambda: works(store))


async def test_a_full_redis_still_reads_and_erases(node, connect, caplog):
    store = await connect(node.url)
    await store.put(SCOPE, "value", b"old", ttl=600)
    node.client.config_set("maxmemory", 1)
    for _ in range(3):
        with pytest.raises(StoreError, match="OutOfMemory"):
            await store.put(SCOPE, "value", b"new", ttl=600)
    assert await store.get(SCOPE, "value") == b"old"
    await store.erase(SCOPE)
    assert (health(store), len(said(caplog)), node.client.keys()) == ((True, 3), 1, [])


async def test_short_lived_names_leave_the_list_and_every_key_expires(node, connect, eventually):
    store = await connect(node.url)
    await store.put(SCOPE, "lasting", b"", ttl=600)
    for number in range(200):
        await store.put(SCOPE, f"brief-{number}", b"", ttl=1)
    await eventually(lambda: len(node.client.keys()) == 2)
    await store.put(SCOPE, "new", b"", ttl=600)
    keys = sorted(node.client.keys())
    assert node.client.zcard(keys[0]) == 2
    assert all(0 < node.client.ttl(key) <= 600 and b"chat-1" not in key for key in keys)


async def test_an_evicted_list_leaves_nothing_to_read_after_an_erase(node, connect):
    store = await connect(node.url)
    await store.append(SCOPE, "log", [b"private"], ttl=600, cap=9)
    node.client.delete(min(node.client.keys()))
    await store.erase(SCOPE)
    assert not (await store.read(SCOPE, "log")).entries
    await store.append(SCOPE, "log", [b"new"], ttl=600, cap=9)
    assert (await store.read(SCOPE, "log")).entries == [b"new"]


async def test_sentinel_leads_to_the_new_primary(folder, connect, eventually):
    with sentinel_service(folder) as (url, primary, replica, _):
        store = await connect(url)
        await store.put(SCOPE, "value", b"before", ttl=600)
        await eventually(replica.client.dbsize)
        primary.freeze()
        await eventually(lambda: works(store))
        assert await store.get(SCOPE, "value") == b"before"


async def test_a_planned_failover_is_followed_and_sentinels_may_die(folder, connect, eventually):
    with sentinel_service(folder, down_after_ms=600_000) as (url, _, replica, [sentinel]):
        store = await connect(url)
        sentinel.client.sentinel_failover(SERVICE)
        await eventually(lambda: replica.client.info("replication")["role"] == "master")

        async def lands():
            return await works(store) and replica.client.dbsize()

        await eventually(lands)
        sentinel.kill()
        assert await works(store)


async def test_a_cluster_survives_the_loss_of_the_only_node_in_its_url(folder, connect, eventually):
    with cluster(folder) as (url, primaries, replica):
        store = await connect(url)
        await eventually(lambda: works(store, b"before"))
        await store.put(SCOPES[0], "value", b"before", ttl=600)
        await eventually(lambda: replica.client.dbsize() == primaries[0].client.dbsize() > 0)
        primaries[0].kill()
        await eventually(lambda: works(store))
        assert await store.get(SCOPES[0], "value") == b"before"
