"""Properties of the framer, the readers and the gate, with no I/O and a checker that only looks for "45"."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keepword.core.errors import InputError
from keepword.core.verdict import Outcome, Verdict
from keepword.proxy import dialects, sse, transcript
from keepword.proxy.gate import Add, Gate
from keepword.proxy.refusal import Refusal
from tests.proxy import wire
from tests.proxy.chats import payloads

KINDS = {"chat": dialects.Chat, "responses": dialects.Responses, "messages": dialects.Messages}
quick = settings(max_examples=60)
each_dialect = pytest.mark.parametrize("dialect", KINDS)
sentences = st.lists(st.sampled_from(["Hi.", "Ça va\u2028bien ✓.", "好\x85的.", "It is 30.", "\n"]), max_size=5)
line_ends = st.sampled_from([b"\n", b"\r\n", b"\r"])


def cut(data, draw):
    offsets = sorted(draw(st.sets(st.integers(0, len(data)), max_size=12)))
    return [data[start:end] for start, end in zip([0, *offsets], [*offsets, len(data)], strict=True)]


def frames_of(reads):
    framer = sse.Framer(2**20)
    return [frame for read in reads for frame in framer.feed(read)] + list(filter(None, [framer.rest()]))


def run(dialect, reads, structured=False):
    codec = KINDS[dialect]({}).codec()
    gate = Gate(codec, structured=structured, as_error=False, max_held=2**20)
    out = b""
    for raw in frames_of(reads):
        for command in gate.feed(sse.Frame(raw)):
            lane = command.lane
            text = "".join(lane.parts)
            if not structured:
                lane.cleared = text.partition("45")[0].rfind(".") + 1
            if not isinstance(command, Add):
                outcome, said = (
                    (Outcome.BLOCKED, text[: lane.cleared] + " No.") if "45" in text else (Outcome.PASS, text)
                )
                lane.verdict = Verdict(outcome=outcome, text=said, original=text)
        out += gate.release() + gate.release_failure()
    return out + (codec.close() if gate.replaced else b"")


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_frames_are_the_same_whole_byte_by_byte_and_at_every_cut(end):
    expected = [raw.replace(b"\n", end) for raw in (b": hi\n\n", "event: a\ndata: \u2028\x85é\ndata:2\n\n".encode())]
    data = b"".join(expected)
    ways = [[data[:offset], data[offset:]] for offset in range(len(data) + 1)] + [[bytes([byte]) for byte in data]]
    assert all(frames_of(reads) == expected for reads in ways)
    assert [sse.Frame(raw).data for raw in expected] == [None, "\u2028\x85é\n2".encode()]


@quick
@given(st.lists(st.sampled_from([b"\n", b"\r", b"data:", b"{", b"\xff", b":"]), max_size=40).map(b"".join), st.data())
def test_the_framer_loses_nothing_and_ignores_cuts(noise, data):
    frames = frames_of(cut(noise, data.draw))
    assert frames == frames_of([noise])
    assert b"".join(sse.Frame(raw).raw for raw in frames) == noise


def test_a_frame_without_an_end_is_bounded():
    framer = sse.Framer(10)
    with pytest.raises(Refusal):
        for _ in range(20):
            framer.feed(b"x")


@each_dialect
@quick
@given(sentences, line_ends, st.booleans(), st.booleans(), st.integers(1, 9), st.data())
def test_an_untouched_stream_comes_out_identical(dialect, parts, end, tool, structured, size, data):
    pieces = re.compile(f".{{1,{size}}}", re.DOTALL).findall
    stream = b"".join(wire.WIRES[dialect].stream(" ".join(parts), tool, "45?", True, pieces)).replace(b"\n", end)
    assert run(dialect, cut(stream, data.draw), structured) == stream


@each_dialect
@quick
@given(sentences, sentences, st.booleans(), st.integers(1, 30), st.data())
def test_no_part_of_a_rejected_sentence_leaves(dialect, before, after, tool, size, data):
    pieces = re.compile(f".{{1,{size}}}", re.DOTALL).findall
    stream = b"".join(wire.WIRES[dialect].stream(" ".join([*before, "§ 45 §.", *after]), tool, cut=pieces))
    out = run(dialect, cut(stream, data.draw))
    assert out == run(dialect, [stream])
    assert "§".encode() not in out
    reply = transcript.read_stream(KINDS[dialect]({}).codec(), out)
    assert reply.whole
    assert reply.choices[0].text.split() == [*" ".join(before).split(), "No."]
    assert not reply.choices[0].calls_tools


junk = st.sampled_from([None, True, -1, 2**62, 1.5, "", "45", "text", "message", [], [None], [{}], {}, {"type": []}])


def spoil(value, draw):
    """Put junk in one place of a JSON value."""
    if value and isinstance(value, dict | list) and draw(st.integers(0, 5)):
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value[key] = spoil(value[key], draw)
        return value
    return json.loads(json.dumps(draw(junk)))


@each_dialect
@settings(quick, max_examples=150)
@given(st.booleans(), st.data())
def test_spoilt_streams_crash_nothing(dialect, structured, data):
    sent = payloads(b"".join(wire.WIRES[dialect].stream("A. 45.", True, "Hm", True)))
    for _ in range(4):
        position = data.draw(st.integers(0, len(sent) - 1))
        sent[position] = spoil(sent[position], data.draw)
    sent.insert(data.draw(st.integers(0, len(sent))), sent.pop(data.draw(st.integers(0, len(sent) - 1))))
    stream = b"".join(map(wire.frame, sent))
    assert not run(dialect, [stream], structured).endswith(b"}")
    assert all(
        isinstance(c.text, str) for c in transcript.read_stream(KINDS[dialect]({}).codec(), stream).choices.values()
    )


REQUEST = {
    "system": [{"type": "text", "text": "a"}],
    "instructions": "a",
    "messages": [{"role": "user", "content": [{"type": "tool_result", "content": [{"type": "text", "text": "a"}]}]}],
    "input": [{"role": "assistant", "content": [{"text": "a"}]}, {"type": "function_call_output", "output": "a"}],
    "response_format": {"type": "json_schema", "json_schema": {"schema": {}}},
    "conversation": {"id": "c"},
}


@each_dialect
@settings(quick, max_examples=150)
@given(st.data())
def test_spoilt_requests_and_answers_crash_nothing(dialect, data):
    body, answer = json.loads(json.dumps([REQUEST, wire.WIRES[dialect].plain("A.", True, "Hm")]))
    for value in (body, answer) * 2:
        spoil(value, data.draw)
    request = KINDS[dialect](body)
    with suppress(InputError):
        assert all(isinstance(message.text, str) for message in request.instructions() + request.messages())
        assert "Again" in json.dumps(request.repair_request("Again"))
    assert isinstance(request.schema, dict | None)
    if request.choices(answer):
        request.replace(answer, 0, "No.", refusal=False)
        assert request.choices(answer)[0] == dialects.base.Choice("No.")
