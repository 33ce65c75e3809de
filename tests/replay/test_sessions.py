"""Which rows make one conversation, and that each reply is counted once."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keepword.audit.replay.logs.entries import MAX_HISTORY
from keepword.core.errors import InputError
from tests.replay.logs import EXPECTED, TALKS, call, jsonl, messages, read, spoken

HELLO = ("Hi", "Hello! How can I help?")
PROMPT = {"role": "system", "content": "Be kind."}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 2), min_size=1, max_size=12), st.booleans(), st.integers(2, 5))
def test_gateway_rows_count_once_however_they_are_interleaved_and_trimmed(order, with_ids, window):
    talks, rows = {}, []
    for who in order:
        talk = talks.setdefault(who, [])
        talk.append((f"Question {len(talk)} of {who}", "Done.") if talk else HELLO)
        rows.append(call(talk[-window:], **({"session": who} if with_ids else {})))
    transcripts, _ = read(rows)
    assert sorted(len(each.replies) for each in transcripts) == sorted(map(len, talks.values()))
    assert all(each.remembered is with_ids for each in transcripts)


@pytest.mark.parametrize("extra", [{}, {"session": "a"}])
def test_replies_seen_only_in_a_history_are_checked_too(extra):
    talk = [HELLO, *TALKS["a"]]
    assert spoken([call(talk[:2], **extra), call(talk, **extra)]) == [[*HELLO, *EXPECTED[0]]]


def test_a_failed_request_is_no_turn_and_no_bad_line():
    failed = call(TALKS["a"], session="a") | {"response": {"error": {"message": "Overloaded"}}}
    assert spoken([call(TALKS["a"][:1], session="a"), failed, call(TALKS["a"], session="a")]) == EXPECTED[:1]


def test_conversations_that_open_alike_or_are_alike_stay_apart():
    talks = [[HELLO, *talk] for talk in TALKS.values()] * 2
    assert spoken([{"messages": messages(talk)} for talk in talks]) == [[*HELLO, *texts] for texts in EXPECTED] * 2


def test_files_without_ids_stay_apart_and_rotated_files_join(save):
    assert spoken(*(save(jsonl(messages(talk)), f"{name}.jsonl") for name, talk in TALKS.items())) == EXPECTED
    for day, pair in zip((9, 10), TALKS["a"], strict=True):
        path = save(jsonl({"session": "a", **row} for row in messages([pair])), f"days/day{day}.jsonl")
    assert spoken(path.parent) == EXPECTED[:1]


def test_a_new_system_prompt_starts_a_new_conversation():
    assert spoken([row for talk in TALKS.values() for row in (PROMPT, *messages(talk))]) == EXPECTED


@pytest.mark.parametrize("write", [jsonl, json.dumps, lambda rows: json.dumps({"data": rows}, indent=1)])
def test_pairs_without_ids_stand_alone_unless_told_otherwise(save, write):
    rows = [{"user_id": 7, "question": question, "answer": answer} for question, answer in TALKS["a"]]
    log = save(write(rows))
    transcripts, reader = read(log)
    assert (len(transcripts), reader.n_lone_pairs) == (2, 2)
    assert spoken(log, one_conversation=True) == spoken(log, session_field="user_id") == EXPECTED[:1]


@pytest.mark.parametrize("field", ["user_id", "ticket_id"])
def test_messages_with_an_unknown_id_are_not_merged(field):
    rows = [{field: session, **row} for session, talk in TALKS.items() for row in messages(talk)]
    with pytest.raises(InputError, match=f"--session-field {field}"):
        read(rows)
    assert spoken(rows, session_field=field) == EXPECTED


def test_ids_of_single_messages_raise_no_doubt():
    assert spoken([{"id": n, "user_id": 7, **row} for n, row in enumerate(messages(TALKS["a"]))]) == EXPECTED[:1]


def test_dates_that_could_be_read_either_way_leave_the_order_alone():
    dates = ("12/03/2026 23:59", "13/03/2026 00:01")
    rows = [
        {"session": 1, "time": date, "query": q, "reply": a} for date, (q, a) in zip(dates, TALKS["a"], strict=True)
    ]
    assert spoken(rows) == EXPECTED[:1]


@pytest.mark.parametrize("spelling", ["2026-03-01T10:0{}:00Z", "1/3/2026 10:0{}", "Mar 1, 2026 10:0{} AM", "177236{}"])
def test_an_export_with_the_newest_row_first_is_put_in_order(spelling):
    rows = [
        {"session": "a", "created_at": spelling.format(index // 2), **row}
        for index, row in enumerate(messages(TALKS["a"]))
    ]
    assert spoken(rows[::-1]) == spoken(rows) == EXPECTED[:1]
    assert spoken([call(TALKS["a"][:n], timestamp=n) for n in (2, 1)]) == EXPECTED[:1]


def test_each_pair_is_checked_under_its_own_system_prompt():
    rows = [{"session": 1, "system": f"Prompt {n}", "input": q, "output": a} for n, (q, a) in enumerate(TALKS["a"])]
    [transcript], _ = read(rows)
    assert [message.text for message in transcript.replies[1].history] == ["Prompt 1", *EXPECTED[0][:3]]


def test_a_very_long_conversation_gives_a_bounded_history_with_its_prompt():
    [transcript], _ = read({"messages": [PROMPT, *messages([HELLO] * MAX_HISTORY)]})
    history = transcript.replies[-1].history
    assert (len(transcript.replies), len(history), history[0].text) == (MAX_HISTORY, MAX_HISTORY + 1, "Be kind.")


def test_a_call_in_two_exports_counts_once():
    rows = [call(TALKS["a"][:n], session="a") for n in (1, 2)]
    assert spoken(rows, rows) == EXPECTED[:1]
