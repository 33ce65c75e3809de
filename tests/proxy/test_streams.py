"""Odd and slow streams, through the running proxy."""

import json

import pytest

from keepword.proxy.config import MIB
from tests.proxy import wire
from tests.proxy.chats import (
    AGAIN,
    GREETING,
    HISTORY,
    NOTICE,
    QUESTION,
    RIGHT,
    WRONG,
    open_stream,
    payloads,
    post,
    read_until,
)
from tests.proxy.sdks import DIALECTS, ask, make_client
from tests.proxy.upstream import PATIENCE, Pause, events, say
from tests.proxy.wire import Chat, chunk, frame

both_ways = pytest.mark.parametrize("mode", ["monitor", "block"])


def pause_after(frames, word, pause):
    position = 1 + next(index for index, raw in enumerate(frames) if word in raw)
    return events(*frames[:position], pause, *frames[position:])


@both_ways
def test_a_600_kib_line(proxy, upstream, mode):
    proxy.use(mode=mode)
    frames = [chunk({"reasoning_content": "x" * 600 * 1024}), *Chat.stream(RIGHT)]
    upstream.script(events(*frames))
    assert post(proxy, stream=True).content == b"".join(frames)


@both_ways
@pytest.mark.parametrize("ending", [b"", b"data: [DONE]", b"data: [DONE]\n", Chat.DONE + b"\n"])
def test_a_finished_stream_may_end_untidily(proxy, upstream, mode, ending):
    proxy.use(mode=mode)
    frames = [*Chat.stream(RIGHT)[:-1], ending]
    upstream.script(events(*frames))
    assert post(proxy, stream=True).content == b"".join(frames)
    assert proxy.outcomes() == ["pass"]


def test_azures_empty_chunks_are_forwarded_and_never_copied(proxy, upstream):
    empty = frame({"id": "", "object": "", "created": 0, "model": "", "choices": [], "prompt_filter_results": []})
    no_delta = frame({"id": "", "object": "", "choices": [{"index": 0, "content_filter_results": {}}]})
    upstream.script(events(empty, no_delta, *Chat.stream(WRONG, usage=True)))
    content = post(proxy, stream=True, stream_options={"include_usage": True}).content
    assert content.startswith(empty + no_delta)
    assert content.endswith(Chat.DONE)
    *ours, last = payloads(content)[2:]
    assert {(entry["id"], entry["object"]) for entry in ours} == {("chatcmpl-1", "chat.completion.chunk")}
    assert (last["choices"], last["usage"]) == ([], Chat.USAGE)
    assert content.count(b'"role"') == 1


@pytest.mark.parametrize("together", [False, True], ids=["interleaved", "in_one_chunk"])
def test_choices_are_gated_apart(proxy, upstream, together):
    texts = [f"{GREETING} {RIGHT} Goodbye.", f"{GREETING} {WRONG} Goodbye."]
    columns = [[{"role": "assistant"}, *({"content": piece} for piece in wire.tokens(text)), {}] for text in texts]
    frames = []
    for deltas in zip(*columns, strict=True):
        entries = [
            {"index": i, "delta": delta, "finish_reason": None if delta else "stop"} for i, delta in enumerate(deltas)
        ]
        frames += [chunk({}, choices=entries)] if together else [chunk({}, choices=[entry]) for entry in entries]
    upstream.script(events(*frames, Chat.DONE))
    with make_client(proxy.origin, "chat").chat.completions.stream(model="m", messages=HISTORY, n=2) as stream:
        choices = stream.get_final_completion().choices
    assert [choice.message.content for choice in choices] == [texts[0], f"{GREETING} {NOTICE}"]
    assert proxy.outcomes() == ["pass", "blocked"]
    assert [record.choice for record in proxy.records] == [0, 1]


def test_only_the_choice_that_comes_back_is_held_to(proxy, upstream):
    session = {"x-keepword-session": "two-choices"}
    frames = [chunk({"content": text}, "stop", index) for index, text in enumerate([RIGHT, WRONG])]
    upstream.script(events(*frames, Chat.DONE), RIGHT)
    post(proxy, messages=[QUESTION], headers=session, stream=True, n=2)
    assert post(proxy, headers=session).headers["x-keepword-verdict"] == "pass"


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_text_after_a_tool_call_is_checked_too(proxy, upstream, dialect):
    first, second = wire.WIRES[dialect].stream("", tool=True), wire.WIRES[dialect].stream(WRONG)
    head, tail = {"chat": (-2, 1), "responses": (-1, 2), "messages": (-2, 1)}[dialect]
    later = (
        second[tail:] if dialect == "chat" else [raw.replace(b'index": 0', b'index": 1', 1) for raw in second[tail:]]
    )
    upstream.script(events(*first[:head], *later))
    assert (await ask(proxy.origin, dialect, "create_streamed")).text == NOTICE


def test_a_response_without_deltas_is_checked(proxy, upstream):
    frames = wire.Responses.stream(WRONG)
    upstream.script(events(*(raw for raw in frames if b".delta" not in raw)), events(frames[0], frames[-1]))
    for _ in range(2):
        content = post(proxy, "responses", stream=True).content
        assert b"45 days" not in content
        assert payloads(content)[-1]["response"]["output"][0]["content"][0]["text"] == NOTICE


def test_a_blocked_response_tells_one_story(proxy, upstream):
    upstream.script(say(f"{GREETING} {WRONG} Goodbye.", tool=True, thinking="Hm."))
    sent = payloads(post(proxy, "responses", stream=True).content)
    assert [event["sequence_number"] for event in sent] == list(range(len(sent)))
    assert (sent[0]["type"], sent[-1]["type"]) == ("response.created", "response.completed")
    text_done, part_done, item_done, completed = sent[-4:]
    assert {
        "".join(event["delta"] for event in sent if event["type"] == "response.output_text.delta"),
        text_done["text"],
        part_done["part"]["text"],
        item_done["item"]["content"][0]["text"],
        completed["response"]["output"][1]["content"][0]["text"],
    } == {f"{GREETING} {NOTICE}"}
    assert [item["type"] for item in completed["response"]["output"]] == ["reasoning", "message"]


def test_a_failed_response_does_not_carry_held_text(proxy, upstream):
    *frames, last = wire.Responses.stream(WRONG)
    upstream.script(events(*frames, last.replace(b"response.completed", b"response.failed")))
    content = post(proxy, "responses", stream=True).content
    assert b"45 days" not in content
    assert payloads(content)[-1]["type"] == "response.failed"


@both_ways
def test_the_upstreams_own_error_event_is_the_last_word(proxy, upstream, mode):
    proxy.use(mode=mode)
    error = frame({"error": {"message": "overloaded"}})
    upstream.script(events(*Chat.stream(RIGHT)[:4], error))
    assert post(proxy, stream=True).content.endswith(error)


def test_a_sentence_cut_by_citations_is_one_sentence(proxy, upstream):
    whole = wire.Messages.plain("")
    whole["content"] = [{"type": "text", "text": part} for part in ("Refunds are accepted within", " 45 days.")]
    upstream.script(events(json.dumps(whole).encode(), headers={"content-type": "application/json"}))
    assert post(proxy, "messages").json()["content"] == [{"type": "text", "text": NOTICE}]


@both_ways
@pytest.mark.parametrize("event_id", [b"", b"id: 1\n"])
def test_a_silent_stream_is_kept_alive_in_a_way_that_the_sdk_survives(start_proxy, upstream, mode, event_id):
    proxy = start_proxy(ping_seconds=0.02)
    proxy.use(mode=mode)
    first, *rest = Chat.stream(RIGHT)
    upstream.script(events(event_id + first, *rest[:3], pause := Pause(), *rest[3:]))
    with open_stream(proxy) as reply:
        chunks = reply.iter_bytes()
        content = read_until(chunks, b": ping")
        pause.resume()
        content += b"".join(chunks)
    upstream.script(events(content))
    proxy.use(mode="monitor")
    chunks = make_client(proxy.origin, "chat").chat.completions.create(model="m", messages=[AGAIN], stream=True)
    assert "".join(entry.choices[0].delta.content or "" for entry in chunks) == RIGHT


def test_the_upstreams_pings_overtake_held_text(start_proxy, upstream, monkeypatch):
    monkeypatch.setattr("keepword.proxy.enforce_stream.PING_PATIENCE", -1)
    upstream.script(events(*Chat.stream(WRONG)[:-3], b": theirs\n\n", Pause()))
    with open_stream(start_proxy()) as reply:
        assert b"Refunds" not in read_until(reply.iter_bytes(), b": theirs\n\n")


def test_code_is_not_held(proxy, upstream):
    frames = Chat.stream("Like this:\n```python\nfirst = 1\nsecond = 2\nlast = 3\n```\nDone.")
    upstream.script(pause_after(frames, b"last", Pause()))
    with open_stream(proxy) as reply:
        assert b"first" in read_until(reply.iter_bytes(), b"second")


def test_a_sentence_with_its_trailing_space_does_not_wait_for_the_next_to_end(proxy, upstream):
    frames = [chunk({"content": text}) for text in (f"{GREETING} ", "Refunds ", WRONG.removeprefix("Refunds "))]
    upstream.script(events(*frames[:2], pause := Pause(), frames[2], chunk({}, "stop")))
    with open_stream(proxy) as reply:
        chunks = reply.iter_bytes()
        content = read_until(chunks, GREETING.encode())
        pause.resume()
        sent = payloads(content + b"".join(chunks))
    assert "".join(entry["choices"][0]["delta"].get("content", "") for entry in sent) == f"{GREETING} {NOTICE}"


def test_a_rejected_stream_is_not_read_to_its_end(proxy, upstream):
    proxy.use(rules=[RIGHT])  # an unbacked claim could still be saved by an admission later in the reply
    upstream.script(pause_after(Chat.stream(f"{WRONG} Goodbye now."), b"Goodbye", Pause()))
    question = {"role": "user", "content": "Are refunds accepted?"}
    assert post(proxy, messages=[question], stream=True).content.endswith(Chat.DONE)
    assert upstream.seen[0].hung_up.wait(PATIENCE)


def test_held_frames_are_bounded(start_proxy, upstream):
    padding = chunk({"reasoning_content": "x" * MIB})
    upstream.script(events(chunk({"content": "Thanks"}), padding, pause := Pause(), *Chat.stream(WRONG)[1:]))
    with open_stream(start_proxy(max_held_mb=1)) as reply:
        chunks = reply.iter_bytes()
        read_until(chunks, b"Thanks")
        pause.resume()
        assert NOTICE.encode() in b"".join(chunks)
