"""Policies in a running proxy."""

import itertools
import json
import os
import pty
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.proxy.chats import NOTICE, QUESTION, WRONG, http, post
from tests.proxy.rig import GENEROUS, serve, wait_until


def write(file, **keys):
    file.write_text(json.dumps({"deadlines": GENEROUS.model_dump()} | keys))
    return file


def content(response):
    return response.raise_for_status().json()["choices"][0]["message"]["content"]


def test_serve_blocks_a_first_reply_that_breaks_a_rule_and_logs_no_text(upstream, tmp_path):
    policy = write(tmp_path / "policy.yaml", rules=["Refunds are accepted within 30 days of delivery."])
    flags = (f"--upstream={upstream.url}", "--judge=local", f"--policy={policy}", "--mode=block")
    upstream.script("Refunds are accepted within 45 days of delivery.")
    with (tmp_path / "out").open("w") as out, (tmp_path / "err").open("w") as err:  # noqa: SIM117
        with serve(*flags, stdout=out, stderr=err) as served:
            assert content(post(served, messages=[QUESTION], headers={"x-keepword-mode": "monitor"})) == NOTICE
            assert http.get(f"{served.ops_url}/v1/verdicts").status_code == 401
    verdicts, messages = ((tmp_path / name).read_text() for name in ("out", "err"))
    [verdict] = map(json.loads, verdicts.splitlines())
    assert (verdict["outcome"], verdict["findings"][0]["source"]) == ("blocked", "rule")
    assert any("--ops-token" in json.loads(line)["message"] for line in messages.splitlines())
    assert not re.search("efund|token=", verdicts + messages)


def test_a_made_token_is_shown_on_a_terminal(upstream):
    screen, terminal = pty.openpty()
    with serve(f"--upstream={upstream.url}", stderr=terminal) as served, os.fdopen(screen, closefd=False) as lines:
        token = next(line for line in lines if "#token=" in line).partition("#token=")[2].strip()
        assert http.get(f"{served.ops_url}/v1/verdicts", headers={"authorization": f"Bearer {token}"}).is_success
    os.close(screen)
    os.close(terminal)


def test_a_reload_under_load_loses_nothing(start, upstream, tmp_path):
    file = write(tmp_path / "policy.yaml", mode="block", block_message="Policy 0.")
    desk, done = start(file), threading.Event()
    upstream.default = WRONG

    def customer():
        return [content(post(desk)) for _ in itertools.takewhile(lambda _: not done.is_set(), itertools.count())]

    def in_force(message):
        return lambda: content(post(desk)) == message

    with ThreadPoolExecutor() as pool:
        customers = [pool.submit(customer) for _ in range(4)]
        try:
            write(file, mode="block", block_message="Policy 1.")
            wait_until(in_force("Policy 1."))
            file.write_text("mode: blok")
            wait_until(lambda: desk.get("/v1/policy")["error"])
            assert in_force("Policy 1.")()
            write(file, mode="block", block_message="Policy 2.")
            wait_until(in_force("Policy 2."))
        finally:
            done.set()
    for replies in (each.result() for each in customers):
        assert replies == sorted(replies)
        assert {"Policy 1."} <= set(replies) <= {"Policy 0.", "Policy 1.", "Policy 2."}
    desk.settle()
    assert desk.get("/v1/policy")["error"] is None
    assert sum(each["counts"]["blocked"] for each in desk.get("/v1/rates")["buckets"]) == len(upstream.seen)


@pytest.mark.parametrize(
    ("override", "delivered"),
    [
        ({"topic": "refund"}, NOTICE),
        ({"topic": "shipping"}, WRONG),
        ({"model": "script*"}, NOTICE),
        ({"tenant": "anonymous"}, NOTICE),
        ({"tenant": "another"}, WRONG),
    ],
)
def test_an_override_enforces_part_of_the_traffic(start, upstream, override, delivered):
    upstream.script(WRONG)
    assert content(post(start(overrides=[override | {"mode": "block"}]))) == delivered
