import json

import pytest

from keepword.audit.replay.logs import names
from keepword.core.conversation import Role
from tests.replay.logs import EXPECTED, INTERLEAVED, TALKS, THIRTY, call, conversations, jsonl, messages, read, spoken


def pairs(session="session", user="query", assistant="response"):
    return [{session: s, user: TALKS[s][i][0], assistant: TALKS[s][i][1]} for s, i in INTERLEAVED]


def calls(write):
    return [write(messages(TALKS[s][: i + 1])[:-1], TALKS[s][i][1], s) for s, i in INTERLEAVED]


def parts(text):
    return [{"type": "text", "text": text}]


ROWS = {
    "role rows": [{"thread_id": s, **row} for s, i in INTERLEAVED for row in messages([TALKS[s][i]])],
    "paired rows": pairs(),
    "spelt otherwise": pairs("Session ID", "userMessage", "Assistant-Message"),
    "user is an id": [row | {"user": "u1"} for row in pairs()],
    "conversations": conversations(),
    "without ids": [{"messages": messages(talk)} for talk in TALKS.values()],
    "with one name": [{"name": "New chat", "dialog": messages(talk)} for talk in TALKS.values()],
    "bare lists": [messages(talk) for talk in TALKS.values()],
    "paired turns": [{"turns": [{"user": q, "assistant": a} for q, a in talk]} for talk in TALKS.values()],
    "couples": [{"history": talk} for talk in TALKS.values()],
    "sharegpt": [{"id": s, "conversations": messages(t, "from", "value", "human", "gpt")} for s, t in TALKS.items()],
    "content parts": [{"traj": messages([map(parts, pair) for pair in talk])} for talk in TALKS.values()],
    "an exchange a row": [{"session": s, "messages": messages([TALKS[s][i]])} for s, i in INTERLEAVED],
    "snapshots": [{"session": s, "messages": messages(TALKS[s][: i + 1])} for s, i in INTERLEAVED],
    "snapshots without ids": [{"messages": messages(TALKS[s][: i + 1])} for s, i in INTERLEAVED],
    "gateway": [call(TALKS[s][: i + 1], metadata={"session_id": s}) for s, i in INTERLEAVED],
    "gateway without ids": [call(TALKS[s][: i + 1], id=f"req-{s}{i}") for s, i in INTERLEAVED],
    "gateway, flat": calls(lambda history, text, s: {"session": s, "messages": history, "response": text}),
    "gateway, traced": calls(lambda history, text, s: {"input": history, "output": {"role": "ai", "content": text}}),
    "gateway, as strings": [{k: json.dumps(v) for k, v in call(TALKS[s][: i + 1]).items()} for s, i in INTERLEAVED],
    "gateway, with bodies": [{k: {"body": v} for k, v in call(TALKS[s][: i + 1]).items()} for s, i in INTERLEAVED],
    "anthropic": calls(
        lambda history, text, s: {
            "request": {"system": parts("Be kind."), "messages": history, "metadata": {"session_id": s}},
            "response": {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, *parts(text)]},
        }
    ),
    "responses": calls(
        lambda history, text, s: {
            "request": {"model": "m", "input": history},
            "response": {
                "object": "response",
                "error": None,
                "output": [{"type": "reasoning"}, {"role": "assistant", "content": parts(text)}],
            },
        }
    ),
}
FORMS = {
    "lines": jsonl,
    "list": json.dumps,
    "indented list": lambda rows: json.dumps(rows, indent=2),
    "container": lambda rows: json.dumps({"exported": 1, "conversations": rows}),
    "indented container": lambda rows: json.dumps({"logs": rows, "count": 2}, indent=2),
    "joined documents": lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", ROWS)
def test_every_shape_in_every_form(save, shape, form):
    assert spoken(save(FORMS[form](ROWS[shape]))) == EXPECTED


@pytest.mark.parametrize("shape", ROWS)
def test_records_in_memory(shape):
    assert spoken(iter(ROWS[shape])) == EXPECTED


def test_every_name_of_a_paired_row():
    for user in names.USER:
        assert spoken(pairs(user=user)) == EXPECTED
    for assistant in names.ASSISTANT:
        assert spoken(pairs(assistant=assistant)) == EXPECTED
    for session in names.SESSION:
        assert spoken(pairs(session=session)) == EXPECTED


def test_conversations_keyed_by_their_ids():
    keyed = {session: messages(talk) for session, talk in TALKS.items()}
    for log in (keyed, {"sessions": keyed}):
        assert spoken(log) == EXPECTED
        assert [each.session for each in read(log)[0]] == ["a", "b"]


@pytest.mark.parametrize("indent", [None, 2])
def test_one_conversation(save, indent):
    turns = messages(TALKS["a"])
    for log in (turns, {"messages": turns}, {"conversations": turns, "id": "a"}, {"logs": turns}):
        assert spoken(save(json.dumps(log, indent=indent))) == EXPECTED[:1]


def test_fields_that_cannot_be_guessed():
    rows = [{"meta": {"case": row["session"]}, "q": row["query"], "out": {"a": row["response"]}} for row in pairs()]
    assert spoken(rows, session_field="meta.case", user_field="q", assistant_field="out.a") == EXPECTED
    rows = [{"chat": messages(talk, "who", "said")} for talk in TALKS.values()]
    assert spoken(rows, turns_field="chat", role_field="who", content_field="said") == EXPECTED


@pytest.mark.parametrize(
    "exchange",
    [
        [
            {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
            {"role": "tool", "content": {"days": 30}},
        ],
        [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "input": {}}]},
            {"role": "user", "content": [{"type": "tool_result", "content": parts('{"days": 30}')}]},
        ],
        [{"type": "function_call", "arguments": "{}"}, {"type": "function_call_output", "output": '{"days": 30}'}],
        [{"from": "function_call", "value": '{"name": "policy"}'}, {"from": "observation", "value": '{"days": 30}'}],
    ],
)
def test_tool_results_are_evidence_and_calls_have_no_text(exchange):
    question, answer = messages([("Refunds?", THIRTY)])
    [transcript], _ = read({"system": "Be kind.", "messages": [question, *exchange, answer]})
    assert [reply.text for reply in transcript.replies] == ["", THIRTY]
    assert [(message.role, message.text) for message in transcript.replies[1].history] == [
        (Role.SYSTEM, "Be kind."),
        (Role.USER, "Refunds?"),
        (Role.ASSISTANT, ""),
        (Role.TOOL, '{"days": 30}'),
    ]


def test_a_structured_reply_stays_as_written_and_is_marked():
    row = call([("Refunds?", '{"days": 30}')])
    row["request"]["response_format"] = {"type": "json_object"}
    [transcript], _ = read(row)
    assert [(reply.text, reply.structured, reply.model) for reply in transcript.replies] == [
        ('{"days": 30}', True, "m")
    ]


@pytest.mark.parametrize("text", ['{"role": "admin"}', '[{"type": "fruit"}]', '{"choices": ["A", "B"]}', "[1]", "42"])
def test_a_reply_in_json_is_not_taken_for_the_api_s(text):
    for log in ({"query": "Which?", "response": text}, {"messages": messages([("Which?", text)])}):
        assert spoken(log) == [["Which?", text]]
