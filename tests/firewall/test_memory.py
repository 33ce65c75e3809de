import asyncio

import pytest

from keepword.core.conversation import Message, Role
from keepword.firewall import Engine, Settings
from keepword.memory.store import Scope
from keepword.memory.turns import LOG, decode_turn
from tests.firewall.chat import ASK, FORTY_FIVE, THIRTY, Chat

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def trimmed(engine, **options):
    """A chat whose promise has left the client's window."""
    chat = Chat(engine, **{"window": 3, **options})
    await chat.say(ASK, THIRTY)
    await chat.chatter()
    return chat


async def outcome(chat, reply=FORTY_FIVE):
    return (await chat.say("Remind me of the refund window?", reply)).outcome


@pytest.mark.parametrize("window", [1, 2, 3, 4])
async def test_the_store_adds_what_the_client_trimmed(engine, window):
    assert await outcome(await trimmed(engine, window=window)) == "blocked"


async def test_without_a_session_only_the_request_counts(engine):
    assert await outcome(await trimmed(engine, session=None)) == "pass"
    assert await outcome(await trimmed(engine, session=None, window=None)) == "blocked"


async def test_other_sessions_and_tenants_see_nothing(engine):
    chat = await trimmed(engine)
    assert await outcome(Chat(engine, tenant=chat.tenant)) == "pass"
    assert await outcome(Chat(engine, session=chat.session)) == "pass"


async def test_a_borrowed_id_counts_only_with_overlapping_history(engine):
    chat = await trimmed(engine, borrowed=True)
    assert await outcome(Chat(engine, tenant=chat.tenant, session=chat.session, borrowed=True)) == "pass"
    assert await outcome(chat) == "blocked"


@pytest.mark.parametrize(("before", "after"), [(0, 0), (0, 2), (2, 0), (2, 2)])
async def test_a_regenerated_reply_is_not_held_to_the_one_it_replaces(engine, before, after):
    chat = Chat(engine)
    await chat.chatter(before)
    await chat.say(ASK, THIRTY)
    await chat.chatter(after)
    chat.undo(1 + after)
    assert (await chat.say(ASK, FORTY_FIVE)).outcome == "pass"
    assert await outcome(chat, THIRTY) == "blocked"


async def test_a_side_job_erases_nothing(engine):
    chat = await trimmed(engine)
    await Chat(engine, tenant=chat.tenant, session=chat.session).say("Write a title.", "A chat about shopping")
    assert await outcome(chat) == "blocked"


async def test_a_summary_erases_nothing(engine):
    chat = await trimmed(engine)
    assert (
        await outcome(Chat(engine, tenant=chat.tenant, session=chat.session, system="So far: small talk.")) == "blocked"
    )


async def test_only_delivered_text_is_stored(engine):
    chat = await trimmed(engine)
    assert await outcome(chat) == "blocked"
    await chat.review("And shipping?").remember_cut("Shipping takes 5 days.")
    page = await engine.store.read(Scope(chat.tenant, chat.session), LOG)
    assert [claim.text for turn in map(decode_turn, page.entries) for claim in turn.claims] == [
        THIRTY,
        "Shipping takes 5 days.",
    ]


async def test_an_erase_drops_a_write_in_flight(engine):
    chat = await trimmed(engine)
    review, scope = chat.review("And shipping?"), Scope(chat.tenant, chat.session)
    verdict = await review.check("Shipping takes 5 days.")
    await engine.erase(scope)
    await review.remember(verdict)
    assert not (await engine.store.read(scope, LOG)).entries
    assert await outcome(chat) == "pass"


async def test_a_second_engine_on_the_same_redis_continues_the_session(redis_url):
    async with Engine(Settings(redis=redis_url)) as first:
        chat = await trimmed(first)
    async with Engine(Settings(redis=redis_url)) as chat.engine:
        verdict = await chat.say(ASK, FORTY_FIVE)
    assert (verdict.outcome, verdict.findings[0].later.turn) == ("blocked", 5)


async def test_without_its_redis_the_request_history_still_protects(unused_tcp_port):
    async with Engine(Settings(redis=f"redis://127.0.0.1:{unused_tcp_port}")) as engine:
        assert await outcome(await trimmed(engine, window=None)) == "blocked"


async def test_history_that_the_stored_path_lacks_still_counts(engine):
    chat = Chat(engine)
    await chat.chatter(2)
    chat.messages[:0] = [Message(Role.USER, ASK), Message(Role.ASSISTANT, THIRTY)]
    assert await outcome(chat) == "blocked"


async def test_a_session_expires(engine):
    chat = Chat(engine, window=1, ttl=1)
    await chat.say(ASK, THIRTY)
    await asyncio.sleep(1.1)
    assert await outcome(chat) == "pass"
