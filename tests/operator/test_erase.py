"""Two replicas on a real Redis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from keepword.firewall import Engine, Settings
from keepword.memory.store import Scope
from tests.proxy.chats import AGAIN, QUESTION, RIGHT, WRONG, post
from tests.proxy.rig import wait_until
from tests.proxy.upstream import PATIENCE, Pause, say

SESSION = "customer-4711"
SCOPE = Scope("anonymous", SESSION)


@pytest.fixture(scope="module")
def engines(background, redis_server):
    settings = Settings(redis=redis_server, judge="local")
    with background.enter(Engine(settings)) as one, background.enter(Engine(settings)) as other:
        yield one, other


@pytest.fixture
def database(redis_url, engines):
    with redis.Redis.from_url(redis_url) as client:
        yield client
    for engine in engines:
        engine.forget(SCOPE)


def traces(database):
    """Keys other than the shared logs, and anything in those logs that tells of the session."""
    found = []
    for key in database.scan_iter():
        if database.type(key) == b"stream":
            content = repr(database.xrange(key))
            found += [key for secret in (SESSION, "efund") if secret in content]
        elif database.type(key) == b"string" or b"verdict" in b"".join(database.zrange(key, 0, -1)):
            found.append(key)
    return found + database.keys("*turns*")


def hears_of_erase(engine):
    heard = []
    engine.erase_observers.append(heard.append)
    return lambda: SCOPE in heard


def test_any_replica_answers_and_an_erase_leaves_nothing(start, engines, database):
    one, other = (start(engine=engine) for engine in engines)
    one.chat(RIGHT, [QUESTION], SESSION)
    flagged = one.chat(WRONG, [AGAIN], SESSION)
    assert other.get(f"/v1/verdicts/{flagged}")["verdict"]["original"] == WRONG
    assert other.api.put(f"/v1/verdicts/{flagged}/label", json={"label": "right"}).is_success
    assert one.feed(labelled=True) == [flagged]
    assert len(other.get(f"/v1/sessions/{SESSION}")["commitments"]) == 2
    assert traces(database)
    assert all(database.ttl(key) > 0 for key in database.scan_iter())

    heard = hears_of_erase(engines[0])
    assert other.api.delete(f"/v1/sessions/{SESSION}").is_success
    assert traces(database) == []
    for desk in (one, other):
        assert desk.feed() == []
        assert desk.api.get("/v1/labels").content == b""
        assert desk.api.get(f"/v1/verdicts/{flagged}?wait=0").status_code == 404
    wait_until(heard)
    one.settle()
    afresh = one.chat(WRONG, [AGAIN], SESSION)
    assert other.feed(outcome="pass") == [afresh]


def test_an_erase_through_the_library_removes_verdicts_too(start, engines, database):
    desk = start(engine=engines[0])
    desk.chat(WRONG, session=SESSION)
    desk.run(engines[1].erase(SCOPE))
    wait_until(lambda: not traces(database) and not desk.feed())


@pytest.mark.parametrize("mode", ["block", "monitor"])
def test_a_request_under_way_on_another_replica_writes_nothing(start, engines, database, mode):
    one, other = (start(engine=engine, mode=mode) for engine in engines)
    pause, heard = Pause(), hears_of_erase(engines[0])

    async def slowly(request):
        await pause(request)
        return await say(WRONG)(request)

    with ThreadPoolExecutor() as pool:
        chat = pool.submit(one.chat, slowly, session=SESSION)
        assert pause.reached.wait(PATIENCE)
        assert other.api.delete(f"/v1/sessions/{SESSION}?tenant=anonymous").is_success
        wait_until(heard)
        pause.resume()
        chat.result()
    assert one.feed() == []
    assert traces(database) == []


@pytest.mark.parametrize("mode", ["block", "monitor"])
def test_a_chain_of_responses_leaves_no_text_and_no_session_id(start, engines, database, mode):
    desk = start(engine=engines[0], mode=mode)

    async def erased_meanwhile(request):
        await engines[0].erase(SCOPE)
        return await say(RIGHT)(request)

    for reply in (RIGHT, erased_meanwhile):
        desk.upstream.script(reply)
        post(desk, "responses", [{"role": "system", "content": RIGHT}, QUESTION], {"x-keepword-session": SESSION})
        desk.settle()
    values = [database.get(key) for key in database.scan_iter(_type="string")]
    assert [value for value in values if b"efund" in value or SESSION.encode() in value] == []


def test_a_write_that_lands_after_another_replicas_erase_is_swept_up(start, engines, database, monkeypatch):
    desk, write, heard = start(engine=engines[0]), engines[0].store.write, hears_of_erase(engines[0])

    async def late(writes):
        if any(each.scope == SCOPE and each.name.startswith("verdict") for each in writes):
            await engines[1].erase(SCOPE)
            await asyncio.to_thread(wait_until, heard)
        await write(writes)

    monkeypatch.setattr(engines[0].store, "write", late)
    desk.chat(WRONG, session=SESSION)
    assert heard()
    assert desk.feed() == []
    assert traces(database) == []
