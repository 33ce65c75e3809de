import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from keepword import Firewall, InputError, Policy
from tests.firewall.chat import ASK, FORTY_FIVE, PATIENT, THIRTY


@pytest.fixture(scope="module")
def firewall():
    with Firewall(mode="repair", policy=Policy(deadlines=PATIENT)) as opened:
        yield opened


def test_check_remembers_each_session_until_it_is_erased(firewall):
    firewall.check(THIRTY, question=ASK, session="a")
    verdict = firewall.check(FORTY_FIVE, question=ASK, session="a")
    assert (verdict.outcome, verdict.findings[0].earlier.text, verdict.findings[0].later.turn) == ("blocked", THIRTY, 2)
    assert firewall.check(FORTY_FIVE, question=ASK, session="b").outcome == "pass"
    firewall.erase("a")
    assert firewall.check(FORTY_FIVE, question=ASK, session="a").outcome == "pass"


def test_messages_need_no_session_and_threads_can_share(firewall):
    messages = [
        {"role": "user", "content": ASK},
        {"role": "assistant", "content": THIRTY},
        {"role": "user", "content": ASK},
    ]
    with ThreadPoolExecutor() as pool:
        verdicts = pool.map(lambda reply: firewall.check(reply, messages=messages), [THIRTY, FORTY_FIVE] * 2)
    assert [verdict.outcome for verdict in verdicts] == ["pass", "blocked"] * 2


def test_a_wrapped_app_is_asked_for_the_repair(firewall):
    replies = iter([THIRTY, FORTY_FIVE, "You have 30 days.", FORTY_FIVE])
    ask = firewall.wrap(lambda question: next(replies))
    assert ask(ASK).text == THIRTY
    verdict = ask(ASK)
    assert (verdict.outcome, verdict.text, verdict.original) == ("repaired", "You have 30 days.", FORTY_FIVE)
    assert ask(ASK, session="another").outcome == "pass"


async def test_an_async_app_stays_on_its_own_loop(firewall):
    replies, loops = iter([THIRTY, FORTY_FIVE, THIRTY]), set()

    async def app(question):
        loops.add(asyncio.get_running_loop())
        return next(replies)

    ask = firewall.wrap(app)
    assert [(await ask(ASK)).outcome for _ in range(2)] == ["pass", "repaired"]
    assert loops == {asyncio.get_running_loop()}


def test_bad_arguments_are_named(firewall):
    with pytest.raises(InputError, match="monitor, block, repair"):
        Firewall(mode="strict")
    with pytest.raises(InputError, match=r"messages\[0\]"):
        firewall.check("Hi", messages=[{"content": "no role"}])


def test_closing_lets_another_thread_finish_its_check():
    firewall = Firewall(mode="repair", policy=Policy(deadlines=PATIENT))
    firewall.check(THIRTY, question=ASK, session="a")
    repairing, verdicts = threading.Event(), []

    def slow_repair(prompt):
        repairing.set()
        time.sleep(0.5)
        return THIRTY

    def check():
        verdicts.append(firewall.check(FORTY_FIVE, question=ASK, session="a", repair_with=slow_repair))

    thread = threading.Thread(target=check, daemon=True)
    thread.start()
    assert repairing.wait(60)
    firewall.close()
    thread.join(60)
    assert [verdict.outcome for verdict in verdicts] == ["repaired"]
