import json
import os
import time

import pytest

from keepword.core.conversation import Conversation, Message, Role
from keepword.core.errors import StoreError
from keepword.core.verdict import Finding, Outcome, Quote, Source, Verdict
from keepword.memory.local_store import LocalStore
from keepword.policies import Mode
from keepword.proxy.events import Record
from keepword.proxy.logs import VerdictLog
from keepword.proxy.operator import recorder
from keepword.proxy.operator.config import OperatorConfig
from keepword.proxy.operator.excerpt import FOR_FINDING, FOR_ROUTINE, excerpt
from keepword.proxy.operator.journal import Journal
from tests.proxy.chats import AGAIN, QUESTION, RIGHT, WRONG

FILLER = "Nothing to see here. " * 50_000
FINDING = Finding(Quote(RIGHT, Source.REPLY, 1), Quote(WRONG, Source.REPLY, 2), "30 is not 45.", "values", 1.0)
FLAGGED = Verdict(outcome=Outcome.FLAGGED, text=WRONG, original=WRONG, findings=(FINDING,))
PASSED = Verdict(outcome=Outcome.PASS, text=FILLER, original=FILLER)
HUGE = Conversation(
    (Message(Role.ASSISTANT, FILLER + RIGHT + FILLER), *[Message(Role.USER, FILLER)] * 20, Message(Role.USER, "And?")),
    session="someone@example.com",
)


def record(verdict, number=0):
    fields = {"dialect": "chat", "model": "m", "streamed": False, "mode": Mode.MONITOR, "added_seconds": 0.0}
    return Record(request_id=f"kw_{number}", time=time.time(), conversation=HUGE, verdict=verdict, **fields)


def observe(desk, records):
    async def on_the_loop():
        for each in records:
            desk.operator.recorder.observe(each)

    desk.run(on_the_loop())


@pytest.mark.parametrize(("verdict", "room"), [(FLAGGED, FOR_FINDING), (PASSED, FOR_ROUTINE)])
def test_an_excerpt_is_small_and_keeps_what_the_verdict_is_about(verdict, room):
    text = excerpt(HUGE, verdict)
    assert text.abridged
    assert sum(len(message.text) for message in text.messages) < room.characters + 2 * room.each
    assert len(text.verdict.original) < 2 * room.each
    assert text.messages[-1].text == "And?"
    assert (RIGHT in text.messages[0].text) == bool(verdict.findings)


def test_a_flood_of_verdicts_spares_memory_and_labels(start):
    desk = start(config=OperatorConfig(verdict_mb=1))
    desk.chat(RIGHT, [QUESTION], session="s")
    labelled, unlabelled = desk.chat(WRONG), desk.chat(WRONG)
    desk.api.put(f"/v1/verdicts/{labelled}/label", json={"label": "right"})
    for wave in range(10):
        observe(desk, [record(FLAGGED, wave * 100 + n) for n in range(100)])  # 60 MB, more than the store holds
        desk.settle()
    assert desk.get(f"/v1/verdicts/{labelled}")["verdict"]
    assert desk.get("/v1/verdicts/kw_999")["verdict"]
    assert desk.get(f"/v1/verdicts/{unlabelled}")["verdict"] is None
    assert desk.get(f"/v1/verdicts/{desk.chat(WRONG, [AGAIN], session='s')}")["outcome"] == "flagged"


def test_a_flood_of_passes_keeps_outcomes_and_spares_findings(desk):
    flagged = desk.chat(WRONG)
    observe(desk, [record(PASSED, n) for n in range(recorder.MAX_WAITING + 5)])
    assert desk.operator.recorder.dropped == 5
    late = desk.get("/v1/verdicts/kw_3000")
    assert (late["outcome"], late["verdict"]) == ("pass", None)
    assert desk.api.put("/v1/verdicts/kw_3000/label", json={"label": "right"}).status_code == 410
    assert desk.get(f"/v1/verdicts/{flagged}")["verdict"]
    assert sum(each["counts"]["pass"] for each in desk.get("/v1/rates")["buckets"]) == recorder.MAX_WAITING + 5


def test_a_failing_store_is_a_503_and_recording_resumes(desk, proxy_engine, monkeypatch):
    async def fail(*_, **__):
        raise StoreError("Redis failed")

    with monkeypatch.context() as broken:
        broken.setattr(proxy_engine.store, "write", fail)
        broken.setattr(proxy_engine.store, "read", fail)
        observe(desk, [record(FLAGGED)])
        assert desk.api.get("/v1/verdicts").status_code == 503
    assert [desk.chat(WRONG)] == desk.feed()


@pytest.mark.parametrize("with_text", [False, True])
def test_the_log_has_a_line_for_a_verdict_and_text_only_on_request(tmp_path, with_text):
    with (tmp_path / "log").open("wb") as file, VerdictLog(file.fileno(), with_text=with_text).running() as log:
        log(record(FLAGGED))
    [line] = (tmp_path / "log").read_text().splitlines()
    assert json.loads(line)["outcome"] == "flagged"
    assert [secret in line for secret in (RIGHT, WRONG, HUGE.session, FINDING.explanation)] == [with_text] * 4


def test_a_log_that_nobody_reads_stalls_nothing():
    reader, writer = os.pipe()
    with VerdictLog(writer).running() as log:
        for _ in range(20_000):
            log(record(FLAGGED))
        with os.fdopen(reader) as pipe:
            assert json.loads(pipe.readline())["request_id"] == "kw_0"
    os.close(writer)


async def test_a_journal_follows_its_log_and_keeps_to_its_cap():
    store = LocalStore()
    writer, reader = (Journal(store, "numbers", int, 3, lambda number: number % 2) for _ in range(2))
    for numbers in ([1, 2], [3, 4], [5]):
        await writer.append(numbers, ttl=600)
        await reader.refresh()
    assert (list(reader.entries), reader.by_key) == ([3, 4, 5], {0: [4], 1: [3, 5]})


def test_waiting_verdicts_reach_the_store_in_one_write(start, proxy_engine, monkeypatch):
    desk, write, batches = start(), proxy_engine.store.write, []

    async def counted(writes):
        batches.append([each.name for each in writes])
        await write(writes)

    monkeypatch.setattr(proxy_engine.store, "write", counted)
    observe(desk, [record(verdict, number) for number, verdict in enumerate([FLAGGED, PASSED] * 5)])
    assert len(desk.feed()) == 10
    assert len([names for names in batches if any(not name.startswith("rates") for name in names)]) == 1
