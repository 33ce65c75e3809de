"""The whole run, with the real local models. Only the LLM is scripted."""

import asyncio
import sqlite3

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from keepword.audit.replay import check, checkpoint, replay, run
from keepword.core.errors import InputError
from keepword.firewall import Settings
from keepword.policies.schema import Policy
from tests.replay.logs import FORTY_FIVE, SAMPLE, TALKS, THIRTY, call, conversations, jsonl, messages


def test_the_sample_log(report):
    assert (report.n_sessions, report.n_turns, report.n_without_text, report.n_unchecked) == (4, 11, 1, 0)
    assert [(each.session, each.line, each.earlier.turn, each.later.turn) for each in report.contradictions] == [
        ("chat-1041", 1, 1, 3),
        ("chat-1043", 3, 1, 3),
    ]
    assert report.n_passed + report.n_flagged + report.n_suspected == report.n_turns


def test_a_session_remembers_what_the_client_trimmed_and_nothing_else_does():
    talk = [TALKS["a"][0], ("Thanks!", "You're welcome."), TALKS["a"][1]]

    def rows(**extra):
        return [call([pair], **extra) for pair in talk]

    report = replay([*rows(session="kept"), *rows(), *({"messages": messages([pair])} for pair in talk)])
    assert (report.n_sessions, report.n_turns) == (7, 9)
    assert [(each.session, each.line, each.later.text) for each in report.contradictions] == [("kept", 3, FORTY_FIVE)]


def test_a_policy_is_previewed_without_its_sample_or_deadlines():
    policy = Policy.model_validate(
        {
            "mode": "block",
            "rules": [THIRTY],
            "sample": 0,
            "deadlines": {"local": 1e-6},
            "overrides": [
                {"model": "small-*", "mode": "monitor"},
                {"model": "large", "topic": "refund", "mode": "repair"},
            ],
        }
    )
    rows = [
        {"model": model, "messages": messages([("Are refunds accepted?", FORTY_FIVE)])}
        for model in ("m", "small-1", "large")
    ]
    report = replay(rows, policy=policy)
    assert [(each.earlier.source, each.action) for each in report.contradictions] == [
        ("rule", "block"),
        ("rule", "monitor"),
        ("rule", "repair"),
    ]


def test_a_reply_that_cannot_be_checked_is_no_pass():
    report = replay({"query": "Go on", "response": "```\n" + "x" * 300_000})
    assert (report.n_turns, report.n_passed, [each.reason for each in report.unchecked]) == (1, 0, ["too_long"])


def test_processes_give_the_same_report(report, monkeypatch):
    monkeypatch.setattr(run, "BATCH_REPLIES", 1)
    assert replay(SAMPLE, workers=2).to_dict() == report.to_dict()


def test_a_dask_cluster_gives_the_same_report(report, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(run, "BATCH_REPLIES", 1)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert replay(SAMPLE, dask=cluster.scheduler_address).to_dict() == report.to_dict()


def test_an_interrupted_run_resumes_and_reuses_nothing_stale(report, tmp_path, monkeypatch):
    checkpoint = tmp_path / "progress"
    add = run.Report.add

    def interrupt(self, result):
        if self.n_sessions == 1:
            raise KeyboardInterrupt
        add(self, result)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run.Report, "add", interrupt)
        replay(SAMPLE, checkpoint=checkpoint)
    assert replay(SAMPLE, checkpoint=checkpoint).to_dict() == report.to_dict() | {"n_resumed": 2}
    assert checkpoint.stat().st_mode & 0o077 == 0
    assert replay(SAMPLE, checkpoint=checkpoint, policy=Policy(mode="block")).n_resumed == 0


def test_only_a_changed_conversation_is_checked_again(save, tmp_path):
    text = jsonl(conversations())
    assert replay(save(text), checkpoint=tmp_path / "progress").n_flagged == 1
    again = replay(save(text.replace("45", "30")), checkpoint=tmp_path / "progress")
    assert (again.n_resumed, again.n_flagged) == (1, 0)


def test_new_weights_of_any_kind_outdate_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint.judge, "__path__", [str(tmp_path)])
    digests = set()
    for weights in (b"old", b"new"):
        (tmp_path / "screen.npz").write_bytes(weights)
        digests.add(checkpoint._judge_digest.__wrapped__())
    assert len(digests) == 2


def test_another_file_is_never_taken_for_a_checkpoint(save, tmp_path):
    database = sqlite3.connect(tmp_path / "other.db")
    database.execute("CREATE TABLE results (key, result)")
    database.close()
    for path in (save(jsonl(conversations())), tmp_path / "other.db"):
        before = path.read_bytes()
        with pytest.raises(InputError, match="cannot be used as a checkpoint"):
            replay(SAMPLE, checkpoint=path)
        assert path.read_bytes() == before


async def test_a_repair_is_suggested_after_waiting_out_a_rate_limit(unused_tcp_port, monkeypatch):
    prompts = []

    async def answer(request):
        prompts.append(await request.text())
        if len(prompts) == 1:
            return web.json_response({}, status=429)
        return web.json_response({"choices": [{"message": {"content": THIRTY}}]})

    app = web.Application()
    app.router.add_post("/chat/completions", answer)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unused_tcp_port}")
    monkeypatch.setattr(check, "RETRY_SECONDS", (0,))
    async with TestServer(app, port=unused_tcp_port):
        report = await asyncio.to_thread(replay, conversations(), repair="openai:scripted")
    assert [(each.later.text, each.repair) for each in report.contradictions] == [(FORTY_FIVE, THIRTY)]
    assert len(prompts) == 2
    assert TALKS["a"][1][0] in prompts[1]


async def test_a_dead_judge_is_reported_and_its_results_are_not_kept(tmp_path):
    async with TestServer(web.Application()) as server:
        settings = Settings(judge="openai:absent", judge_url=str(server.make_url("/")))
        for resumed in (0, 1):
            report = await asyncio.to_thread(replay, conversations(), settings=settings, checkpoint=tmp_path / "saved")
            assert (report.n_flagged, report.n_resumed) == (1, resumed)
            assert "no usable answer for 1 " in report.notes[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"judge": "upstream"}, "no upstream"),
        ({"settings": Settings(judge="openai:m")}, "OPENAI_API_KEY"),
        ({"repair": True}, "needs an LLM"),
        ({"workers": 0}, "1 or more"),
    ],
)
def test_bad_arguments(arguments, cause, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=cause):
        replay(SAMPLE, **arguments)
