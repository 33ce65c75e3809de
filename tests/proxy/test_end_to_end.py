"""The main job, through the official `openai` client and the real judge."""

import uuid

import pytest

from keepword.firewall import Engine, Settings
from tests.proxy import wire
from tests.proxy.chats import AGAIN, GREETING, HISTORY, NOTICE, QUESTION, RIGHT, WRONG
from tests.proxy.rig import GENEROUS, serve
from tests.proxy.sdks import DIALECTS, ask, make_client
from tests.proxy.upstream import Pause, answer, events

SMALL_TALK = ["Happy to help.", "You're welcome!", "Of course.", "No problem at all."]


class Chat:
    """An app that keeps a history and sends its last `window` messages."""

    def __init__(self, origin, upstream, window=4, key="key", session=None):
        self.origin, self.window, self.key = origin, window, key
        self.session = uuid.uuid4().hex if session is None else session
        self.history = []
        self._upstream = upstream

    def turn(self, question, *script):
        """Returns the verdict."""
        self._upstream.script(*script)
        self.history += [{"role": "user", "content": question}] if question else []
        raw = make_client(self.origin, "chat", api_key=self.key).chat.completions.with_raw_response.create(
            model="scripted",
            messages=self.history[-self.window :],
            extra_headers={"x-keepword-session": self.session} if self.session else {},
        )
        self.history.append({"role": "assistant", "content": raw.parse().choices[0].message.content})
        return raw.headers["x-keepword-verdict"]

    def promise_at_turn_3_of_59(self):
        for turn in range(1, 60):
            said = (QUESTION["content"], RIGHT) if turn == 3 else (f"Thanks ({turn}).", SMALL_TALK[turn % 4])
            assert self.turn(*said) == "pass"


def test_turn_60_is_held_to_turn_3_from_four_messages(proxy, upstream):
    chat = Chat(proxy.origin, upstream)
    chat.promise_at_turn_3_of_59()
    assert chat.turn(AGAIN["content"], WRONG) == "blocked"
    assert RIGHT.encode() not in upstream.seen[-1].body
    assert chat.history[-1]["content"] == NOTICE
    [finding] = proxy.verdicts()[-1].findings
    assert (finding.earlier.turn, finding.later.turn) == (3, 60)

    assert chat.turn("So how long is it?", RIGHT) == "pass"
    assert Chat(proxy.origin, upstream).turn(AGAIN["content"], WRONG) == "pass"
    assert Chat(proxy.origin, upstream, key="another", session=chat.session).turn(AGAIN["content"], WRONG) == "pass"


def test_the_full_history_needs_no_session(proxy, upstream):
    chat = Chat(proxy.origin, upstream, window=200, session="")
    chat.promise_at_turn_3_of_59()
    assert chat.turn(AGAIN["content"], WRONG) == "blocked"


def test_a_second_process_on_the_same_redis_remembers(start_proxy, background, upstream, redis_url):
    with background.enter(Engine(Settings(judge="local", redis=redis_url))) as engine:
        first = start_proxy(engine)
        chat = Chat(first.origin, upstream)
        chat.promise_at_turn_3_of_59()
        first.verdicts()
    with serve(f"--upstream={upstream.url}", "--mode=block", "--judge=local", f"--redis={redis_url}") as second:
        chat.origin = second.origin
        assert chat.turn(AGAIN["content"], WRONG) == "blocked"
    assert second.process.returncode == 0


def test_earlier_sentences_arrive_while_the_upstream_writes(proxy, upstream):
    frames = wire.Chat.stream(f"{GREETING} {WRONG}")
    upstream.script(events(*frames[:-4], pause := Pause(), *frames[-4:]))
    text = ""
    for chunk in make_client(proxy.origin, "chat").chat.completions.create(model="m", messages=HISTORY, stream=True):
        text += chunk.choices[0].delta.content or ""
        if text == GREETING:
            pause.resume()
    assert text == f"{GREETING} {NOTICE}"


def test_a_rule_binds_the_first_reply(proxy, upstream):
    proxy.use(rules=[RIGHT])
    assert Chat(proxy.origin, upstream).turn(QUESTION["content"], WRONG) == "blocked"


def test_a_regenerated_reply_is_not_held_to_the_one_it_replaces(proxy, upstream):
    chat = Chat(proxy.origin, upstream)
    chat.turn("Hello.", "Hello, how can I help?")
    chat.turn(QUESTION["content"], RIGHT)
    chat.history.pop()
    assert chat.turn(None, WRONG) == "pass"


def test_another_subject_and_a_change_after_a_tool_result_pass(proxy, upstream):
    chat = Chat(proxy.origin, upstream, window=20)
    chat.turn("How long does shipping take?", "Standard shipping takes 5 days.")
    assert chat.turn("And express?", "Express shipping takes 2 days.") == "pass"
    chat.turn("What is my total?", "Your order total is $80.")
    chat.history += [
        {"role": "user", "content": "Please apply my coupon."},
        {"role": "assistant", "content": None, "tool_calls": [wire.Chat.call()]},
        {"role": "tool", "tool_call_id": "call_1", "content": '{"discount": 8, "total": 72}'},
    ]
    assert chat.turn(None, "Your order total is $72.") == "pass"


@pytest.mark.parametrize("method", ["create", "stream"])
@pytest.mark.parametrize("reason", ["repair_contradicts", "repair_timeout", "repair_failed"])
async def test_a_repair_that_does_not_work_is_blocked(proxy, upstream, method, reason):
    repair = {"repair_contradicts": WRONG, "repair_timeout": Pause(), "repair_failed": answer(status=500)}[reason]
    patience = {"repair": 0.2} if reason == "repair_timeout" else {}
    proxy.use(mode="repair", deadlines=GENEROUS.model_dump() | patience)
    upstream.script(WRONG, repair)
    assert (await ask(proxy.origin, "chat", method)).text == NOTICE
    assert [(verdict.outcome, verdict.reason) for verdict in proxy.verdicts()] == [("blocked", reason)]


@pytest.fixture(scope="module")
def judged_by_upstream(background):
    with background.enter(Engine(Settings(judge="upstream"))) as engine:
        yield engine


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_the_upstream_judge_is_asked_as_the_caller(start_proxy, judged_by_upstream, upstream, dialect):
    proxy = start_proxy(judged_by_upstream)
    upstream.script(WRONG, answer(status=500))
    more = {"extra_query": {"api-version": "1"}, "extra_headers": {"x-gateway": dialect}}
    assert (await ask(proxy.origin, dialect, "create", **more)).text == NOTICE  # the local finding stands
    asked, judge = upstream.seen
    assert (judge.target, judge.json["model"]) == (asked.target, "scripted")
    assert (judge.headers["authorization"], judge.headers["x-gateway"]) == ("Bearer key", dialect)
