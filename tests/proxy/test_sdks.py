"""One contract, through the official clients, for every dialect."""

import json

import anthropic
import openai
import pytest

from tests.proxy import wire
from tests.proxy.chats import GREETING, HISTORY, NOTICE, QUESTION, RIGHT, WRONG
from tests.proxy.sdks import DIALECTS, STRUCTURED_METHODS, TEXT_METHODS, Answer, ask
from tests.proxy.upstream import die, events, say

pytestmark = pytest.mark.parametrize("dialect", DIALECTS)
both_clients = pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
plain_and_streamed = pytest.mark.parametrize("method", ["create", "stream"])
API_ERRORS = (openai.APIError, anthropic.APIError)
GOOD, BAD = Answer(answer=RIGHT, refund_days=30), Answer(answer=WRONG, refund_days=45)


@both_clients
@pytest.mark.parametrize("method", TEXT_METHODS)
async def test_text_is_passed_blocked_and_repaired(proxy, upstream, dialect, method, is_async):
    async def reply(*script):
        upstream.script(*script)
        return (await ask(proxy.origin, dialect, method, is_async)).text

    assert await reply(f"{GREETING} {RIGHT}") == f"{GREETING} {RIGHT}"
    blocked = await reply(f"{GREETING} {WRONG} Goodbye.")
    proxy.use(mode="repair")
    repaired = await reply(f"{GREETING} {WRONG} Goodbye.", RIGHT)

    assert blocked.endswith(NOTICE)
    assert repaired.endswith(RIGHT)
    assert "45" not in blocked + repaired
    assert (method == "create") != blocked.startswith(GREETING)
    assert proxy.outcomes() == ["pass", "blocked", "repaired"]
    assert [verdict.text for verdict in proxy.verdicts()[1:]] == [blocked, repaired]


@both_clients
@pytest.mark.parametrize("method", STRUCTURED_METHODS)
async def test_structured_output_is_passed_blocked_and_repaired(proxy, upstream, dialect, method, is_async):
    async def reply(*script):
        upstream.script(*(answer.model_dump_json() for answer in script))
        got = await ask(proxy.origin, dialect, method, is_async)
        return got.parsed, got.refused, bool(got.text)

    assert await reply(GOOD) == (GOOD, False, True)
    assert await reply(BAD) == (None, True, False)
    proxy.use(mode="repair")
    assert await reply(BAD, GOOD) == (GOOD, False, True)
    assert proxy.outcomes() == ["pass", "blocked", "repaired"]


async def test_a_number_field_is_checked(proxy, upstream, dialect):
    first, second = (Answer(answer="Here you are.", refund_days=days).model_dump_json() for days in (30, 45))
    upstream.script(second)
    history = [QUESTION, {"role": "assistant", "content": first}, QUESTION]
    assert (await ask(proxy.origin, dialect, "parse", messages=history)).refused


@pytest.mark.parametrize("repair", [RIGHT, json.dumps({"answer": RIGHT}), json.dumps([RIGHT])])
async def test_a_repair_that_does_not_fit_the_schema_is_blocked(proxy, upstream, dialect, repair):
    proxy.use(mode="repair")
    upstream.script(BAD.model_dump_json(), repair)
    assert (await ask(proxy.origin, dialect, "parse")).refused
    assert proxy.verdicts()[0].reason == "repair_failed"


@plain_and_streamed
async def test_monitor_mode_delivers_and_then_flags(proxy, upstream, dialect, method):
    proxy.use(mode="monitor")
    upstream.script(WRONG)
    assert (await ask(proxy.origin, dialect, method)).text == WRONG
    assert proxy.outcomes() == ["flagged"]
    [record] = proxy.records
    assert (record.dialect, record.model, record.streamed) == (dialect, "scripted", method == "stream")
    assert [message.text for message in record.conversation.messages] == [entry["content"] for entry in HISTORY]


@plain_and_streamed
async def test_tool_calls_go_only_with_an_accepted_text(proxy, upstream, dialect, method):
    upstream.script(say(RIGHT, tool=True), say(WRONG, tool=True), say("", tool=True))
    calls = [(await ask(proxy.origin, dialect, method)).calls_tools for _ in range(3)]
    assert calls == [True, False, True]
    assert [(v.outcome, v.reason) for v in proxy.verdicts()] == [
        ("pass", None),
        ("blocked", "contradiction"),
        ("unchecked", "tool_calls_only"),
    ]


async def test_a_repair_is_the_callers_request_and_may_call_no_tool(proxy, upstream, dialect):
    proxy.use(mode="repair")
    upstream.script(WRONG, say(RIGHT, tool=True))
    extra = {"extra_body": {"tools": [{"name": "look_up"}]}, "extra_headers": {"idempotency-key": "once"}}
    got = await ask(proxy.origin, dialect, "create_streamed", **extra)
    assert got.text == NOTICE
    first, repair = upstream.seen
    *sent, instruction = repair.json["input" if dialect == "responses" else "messages"]
    assert (sent, instruction["role"]) == (HISTORY, "user")
    assert repair.json["tool_choice"] in ("none", {"type": "none"})
    assert "stream" not in repair.json
    assert "idempotency-key" not in repair.headers
    assert (repair.target, repair.headers["authorization"]) == (first.target, first.headers["authorization"])


@plain_and_streamed
async def test_reasoning_is_kept_and_is_no_commitment(proxy, upstream, dialect, method):
    upstream.script(say(RIGHT, thinking=WRONG), say(WRONG, thinking="Let me think."))
    assert WRONG in (await ask(proxy.origin, dialect, method)).whole.model_dump_json(warnings=False)
    assert "Let me think." in (await ask(proxy.origin, dialect, method)).whole.model_dump_json(warnings=False)
    assert proxy.outcomes() == ["pass", "blocked"]


@plain_and_streamed
async def test_the_error_style_raises(proxy, upstream, dialect, method):
    proxy.use(block_style="error")
    upstream.script(f"{GREETING} {WRONG}")
    with pytest.raises(API_ERRORS, match="may conflict") as caught:
        await ask(proxy.origin, dialect, method)
    if method == "create":
        assert (caught.value.status_code, caught.value.response.headers["x-should-retry"]) == (400, "false")
    assert proxy.outcomes() == ["blocked"]


@pytest.mark.parametrize("mode", ["monitor", "block"])
@pytest.mark.parametrize("ending", [[die], [b'data: {"half', die], []], ids=["dies", "dies_in_a_frame", "ends_quietly"])
async def test_a_stream_that_breaks_off_raises(proxy, upstream, dialect, mode, ending):
    proxy.use(mode=mode)
    upstream.script(events(*wire.WIRES[dialect].stream(f"{GREETING} {RIGHT}")[:8], *ending))
    with pytest.raises(API_ERRORS, match="before it was complete"):
        await ask(proxy.origin, dialect, "create_streamed")


@pytest.mark.parametrize("method", ["create", "stream"])
async def test_a_block_keeps_the_usage(proxy, upstream, dialect, method):
    upstream.script(f"{WRONG} Goodbye now.")
    more = {"stream_options": {"include_usage": True}} if (dialect, method) == ("chat", "stream") else {}
    usage = (await ask(proxy.origin, dialect, method, **more)).whole.usage
    assert (usage.completion_tokens if dialect == "chat" else usage.output_tokens) == 7
