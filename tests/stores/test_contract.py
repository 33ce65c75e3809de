"""What every store must do."""

import asyncio
import uuid

import pytest

from keepword.memory.local_store import LocalStore
from keepword.memory.store import Page, Scope, Write
from keepword.memory.stores import health
from tests.stores.servers import Node, cluster, sentinel_service

KEEP = {"ttl": 600, "cap": 1000}
NOTHING = Page([], None, whole=True)
NEVER_FAILS_OVER = 600_000
shared = pytest.mark.parametrize("url", ["server", "sentinel", "cluster"], indirect=True)
every = pytest.mark.parametrize("url", ["local", "server", "sentinel", "cluster"], indirect=True)


@pytest.fixture(scope="module")
def urls(folder):
    with (
        Node(folder) as server,
        sentinel_service(folder, down_after_ms=NEVER_FAILS_OVER, password="hunter2") as (watched, *_),
        cluster(folder, node_timeout_ms=NEVER_FAILS_OVER) as (sharded, *_),
    ):
        yield {"server": server.url, "sentinel": watched, "cluster": sharded}


@pytest.fixture
def url(request):
    return None if request.param == "local" else request.getfixturevalue("urls")[request.param]


@pytest.fixture
async def store(url, connect):
    return await connect(url)


@pytest.fixture
def scope():
    return Scope("acme", uuid.uuid4().hex)


@every
async def test_an_unknown_scope_is_empty(store, scope):
    assert await store.read(scope, "log") == NOTHING
    assert await store.get(scope, "value") is None
    await store.erase(scope)
    assert health(store) == (True, 0)


@every
async def test_one_write_takes_logs_and_values_of_many_scopes(store, scope):
    scopes = [Scope(scope.tenant, f"{scope.session}{number}") for number in range(12)]
    writes = [(Write(each, "value", [b"v"], 600), Write(each, "log", [b"a", b"b"], 600, cap=1)) for each in scopes]
    await store.write([write for both in writes for write in both])
    for each in scopes:
        assert (await store.get(each, "value"), (await store.read(each, "log")).entries) == (b"v", [b"b"])


@every
async def test_a_cursor_gives_only_what_is_new(store, scope):
    await store.append(scope, "log", [b"a", b"b"], **KEEP)
    first = await store.read(scope, "log")
    assert (first.entries, first.whole) == ([b"a", b"b"], True)
    assert await store.read(scope, "log", first.cursor) == Page([], first.cursor, whole=False)
    await store.append(scope, "log", [b"c"], **KEEP)
    second = await store.read(scope, "log", first.cursor)
    assert (second.entries, second.whole) == ([b"c"], False)
    assert await store.read(scope, "log", "0-0") == Page([b"a", b"b", b"c"], second.cursor, whole=True)


@every
async def test_the_cap_drops_the_oldest_and_with_them_their_cursors(store, scope):
    await store.append(scope, "log", [b"a"], ttl=600, cap=2)
    cursor = (await store.read(scope, "log")).cursor
    await store.append(scope, "log", [b"b", b"c"], ttl=600, cap=2)
    page = await store.read(scope, "log", cursor)
    assert (page.entries, page.whole) == ([b"b", b"c"], True)


@every
async def test_a_cursor_does_not_outlive_an_erase(store, scope):
    cursor = None
    for number in range(20):
        await store.append(scope, "log", [b"%d" % number], **KEEP)
        page = await store.read(scope, "log", cursor)
        assert (page.entries, page.whole) == ([b"%d" % number], True)
        cursor = page.cursor
        await store.erase(scope)


@every
async def test_any_bytes_come_back(store, scope):
    for value in (b"", bytes(range(256)), b"\r\n" * 500_000):
        await store.put(scope, "value", value, ttl=600)
        await store.append(scope, "log", [value], ttl=600, cap=1)
        assert await store.get(scope, "value") == value
        assert (await store.read(scope, "log")).entries == [value]


@every
async def test_ids_are_only_text_and_an_erase_takes_one_scope(store, scope):
    own = scope.session
    pairs = [("a:b", "c"), ("a", "b:c"), ("a", "{c}"), ("a", "*"), ("", ""), ("a", "\udcff"), ("a", "é" * 5000)]
    scopes = [Scope(tenant, session + own) for tenant, session in pairs]
    for number, each in enumerate(scopes):
        await store.put(each, "keys", b"%d" % number, ttl=600)
        await store.append(each, "log", [b"%d" % number], **KEEP)
    for number, each in enumerate(scopes):
        assert await store.get(each, "keys") == b"%d" % number
        assert (await store.read(each, "log")).entries == [b"%d" % number]
        await store.erase(each)
        assert (await store.get(each, "keys"), await store.read(each, "log")) == (None, NOTHING)


@every
async def test_each_name_expires_by_its_own_latest_ttl(store, scope, eventually):
    await store.append(scope, "renewed", [b"a"], ttl=1, cap=9)
    await store.append(scope, "renewed", [b"b"], ttl=600, cap=9)
    await store.append(scope, "log", [b"a"], ttl=1, cap=9)
    await store.put(scope, "value", b"a", ttl=1)

    async def gone():
        return await store.get(scope, "value") is None

    await eventually(gone)
    assert await store.read(scope, "log") == NOTHING
    assert (await store.read(scope, "renewed")).entries[-1] == b"b"


@every
async def test_concurrent_writers_lose_nothing(url, store, scope, connect):
    stores = [store, await connect(url) if url else store]
    turns = [[b"%d asked" % number, b"%d answered" % number] for number in range(100)]
    await asyncio.gather(*(stores[n % 2].append(scope, "log", turn, **KEEP) for n, turn in enumerate(turns)))
    entries = (await store.read(scope, "log")).entries
    assert sorted(entries[start : start + 2] for start in range(0, len(entries), 2)) == sorted(turns)


@shared
async def test_an_erase_is_told_to_the_other_replicas_only(url, connect, eventually):
    here, there = [], []
    first, second = await connect(url, here.append), await connect(url, there.append)
    scopes = [Scope("acme", f"\udcff{number}") for number in range(12)]  # enough to reach every shard
    for scope in scopes:
        await first.erase(scope)
    await eventually(lambda: set(there) == set(scopes))
    await second.erase(Scope("acme", "last"))
    await eventually(lambda: here)
    assert here == [Scope("acme", "last")]


async def test_a_full_local_store_forgets_the_sessions_used_longest_ago():
    store = LocalStore(max_bytes=50_000)
    for number in range(100):
        await store.put(Scope("acme", str(number)), "value", bytes(1000), ttl=600)
        assert await store.get(Scope("acme", "0"), "value")
    assert await store.get(Scope("acme", "1"), "value") is None
    assert await store.get(Scope("acme", "99"), "value")
