"""Session ids, and conversations that the provider keeps."""

import uuid

import pytest

from tests.proxy.chats import AGAIN, HISTORY, NOTICE, QUESTION, RIGHT, WRONG, post
from tests.proxy.sdks import ask, make_client
from tests.proxy.upstream import answer, say

plain_and_streamed = pytest.mark.parametrize("method", ["create", "stream"])
HEADERS = ("x-keepword-session", "x-session-id", "x-litellm-session-id", "Helicone-Session-Id", "X-OpenWebUI-Chat-Id")


def session_of(proxy, headers=None, **fields):
    post(proxy, headers=headers, **fields)
    proxy.verdicts()
    conversation = proxy.records[-1].conversation
    return conversation.session, conversation.borrowed


def test_ids_are_taken_in_order(proxy):
    fields = {"session_id": "field", "metadata": {"session_id": "metadata"}, "conversation": "conversation"}
    for first, name in enumerate(HEADERS):
        assert session_of(proxy, {header: header for header in HEADERS[first:]}, **fields) == (name, first > 0)
    for name, expected in zip(list(fields), ("field", "metadata", "conversation"), strict=True):
        assert session_of(proxy, **fields) == (expected, True)
        del fields[name]


def test_other_ids_count_only_when_asked_for(start_proxy):
    fields = {"user": "ann", "safety_identifier": "a", "prompt_cache_key": "b"}
    assert session_of(start_proxy(), {"x-chat": "7"}, **fields) == (None, False)
    opted_in = start_proxy(session_headers=("X-Chat",), session_fields=("user",))
    assert session_of(opted_in, {"x-chat": "7"}, **fields) == ("7", True)
    assert session_of(opted_in, **fields) == ("ann", True)


def test_a_borrowed_id_alone_does_not_join_two_chats(proxy, upstream):
    shared = {"x-session-id": uuid.uuid4().hex}
    upstream.script(RIGHT, WRONG)
    post(proxy, messages=[QUESTION], headers=shared)
    assert post(proxy, messages=[AGAIN], headers=shared).headers["x-keepword-verdict"] == "pass"


def test_a_side_job_erases_nothing(proxy, upstream):
    session = {"x-keepword-session": uuid.uuid4().hex}
    upstream.script(RIGHT, "Refund question", WRONG)
    post(proxy, messages=[QUESTION], headers=session)
    post(proxy, messages=[{"role": "user", "content": "Write a title for this chat."}], headers=session)
    assert post(proxy, messages=[AGAIN], headers=session).headers["x-keepword-verdict"] == "blocked"


async def respond(proxy, method, message, **more):
    return (await ask(proxy.origin, "responses", method, messages=[message], **more)).whole


@plain_and_streamed
@pytest.mark.parametrize(("mode", "outcome"), [("monitor", "flagged"), ("block", "blocked")])
async def test_previous_response_id_leads_to_memory(proxy, upstream, method, mode, outcome):
    proxy.use(mode=mode)
    upstream.script(RIGHT, say("", tool=True), WRONG, WRONG)
    first = await respond(proxy, method, QUESTION)
    second = await respond(proxy, method, {"role": "user", "content": "Find me."}, previous_response_id=first.id)
    await respond(proxy, method, AGAIN, previous_response_id=second.id)
    proxy.verdicts()
    await respond(proxy, method, AGAIN, previous_response_id=second.id, extra_headers={"authorization": "Bearer other"})
    assert proxy.outcomes() == ["pass", "unchecked", outcome, "pass"]


@plain_and_streamed
@pytest.mark.parametrize(("mode", "delivered"), [("block", NOTICE), ("repair", RIGHT)])
async def test_the_next_turn_goes_round_a_rejected_response(proxy, upstream, method, mode, delivered):
    proxy.use(mode=mode)
    thanks = {"role": "user", "content": "Thanks."}
    upstream.script(RIGHT, say(WRONG, tool=True), *([RIGHT] if mode == "repair" else []))
    first = await respond(proxy, method, QUESTION)
    rejected = await respond(proxy, method, AGAIN, previous_response_id=first.id)
    third = await respond(proxy, method, thanks, previous_response_id=rejected.id)
    sent = upstream.seen[-1].json
    assert sent["previous_response_id"] == first.id
    assert sent["input"] == [AGAIN, {"role": "assistant", "content": delivered}, thanks]
    await respond(proxy, method, thanks, previous_response_id=third.id)
    assert upstream.seen[-1].json["previous_response_id"] == third.id


@pytest.mark.parametrize("mode", ["monitor", "block"])
@pytest.mark.parametrize("field", ["previous_response_id", "conversation"])
async def test_a_chain_keeps_its_system_messages_and_every_tool_result(proxy, upstream, mode, field):
    proxy.use(mode=mode)
    upstream.script(say("", tool=True), say("", tool=True), "Done.", "Bye.")
    results = [{"type": "function_call_output", "call_id": "c", "output": text} for text in ("one", "two")]
    inputs = [[{"role": "developer", "content": RIGHT}, QUESTION], results[:1], results[1:], [AGAIN]]
    handle = {field: uuid.uuid4().hex} if field == "conversation" else {}
    for number, given in enumerate(inputs):
        got = await ask(proxy.origin, "responses", "create", messages=given, instructions=f"Step {number}.", **handle)
        handle = handle if field == "conversation" else {field: got.whole.id}
    proxy.verdicts()
    third, fourth = ([message.text for message in record.conversation.messages] for record in proxy.records[2:])
    assert third == ["Step 2.", RIGHT, QUESTION["content"], "one", "two"]
    assert fourth == ["Step 3.", RIGHT, AGAIN["content"]]


async def test_a_rejected_first_response_leaves_the_chain(proxy, upstream):
    upstream.script(WRONG)
    rejected = (await ask(proxy.origin, "responses", "create")).whole
    await respond(proxy, "create", AGAIN, previous_response_id=rejected.id)
    assert "previous_response_id" not in upstream.seen[-1].json
    assert upstream.seen[-1].json["input"][:3] == HISTORY


@plain_and_streamed
async def test_a_providers_conversation_ends_up_with_what_was_delivered(proxy, upstream, method):
    proxy.use(mode="repair")
    name = f"conv_{uuid.uuid4().hex}"
    upstream.script(RIGHT, WRONG, RIGHT, answer({}), answer({}))
    await respond(proxy, method, QUESTION, conversation=name)
    repaired = await respond(proxy, method, AGAIN, conversation={"id": name})
    assert repaired.output_text == RIGHT
    repair, removal, addition = upstream.seen[2:]
    assert "conversation" not in repair.json
    assert (removal.method, removal.target) == ("DELETE", f"/v1/conversations/{name}/items/{repaired.output[0].id}")
    assert (addition.target, addition.json["items"][0]["content"]) == (f"/v1/conversations/{name}/items", RIGHT)


def test_an_anthropic_thread_leads_to_memory(proxy, upstream):
    create = make_client(proxy.origin, "messages").beta.messages.create
    upstream.script(RIGHT, WRONG)
    first = create(model="m", max_tokens=9, messages=[QUESTION], thread={"type": "create"})
    following = {"type": "continue", "previous_message_id": first.id}
    assert create(model="m", max_tokens=9, messages=[AGAIN], thread=following).content[0].text == NOTICE
