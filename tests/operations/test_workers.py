"""`keepword serve --workers 2`."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from keepword.commands import serve as command
from keepword.core.errors import InputError
from tests.operations.scrape import Scrape
from tests.proxy.chats import QUESTION, RIGHT, WRONG, post
from tests.proxy.rig import serve, wait_until
from tests.proxy.test_commands import run
from tests.proxy.upstream import PATIENCE


def workers_of(served):
    children = psutil.Process(served.process.pid).children()
    return [child for child in children if child.status() != "zombie" and "--multiprocessing-fork" in child.cmdline()]


def verdict(served, messages):
    headers = {"x-keepword-session": "1", "connection": "close"}
    return post(served, messages=messages, headers=headers).headers["x-keepword-verdict"]


def test_workers_share_memory_and_metrics_and_replace_their_dead(upstream, redis_url, patient_policy):
    flags = (f"--upstream={upstream.url}", f"--redis={redis_url}", f"--policy={patient_policy}", "--judge=local")
    with serve(*flags, "--workers=2", stdout=subprocess.DEVNULL) as served:

        def metric(name):
            return Scrape(served.ops_url)(name)

        wait_until(lambda: metric("workers") == 2)
        first, second = workers_of(served)
        upstream.script(RIGHT, WRONG, WRONG)
        second.suspend()  # so that we know which worker answers
        assert verdict(served, [QUESTION]) == "pass"
        wait_until(lambda: not metric("background_tasks"))
        first.suspend()
        second.resume()
        wait_until(lambda: metric("store_up"))
        assert verdict(served, [{"role": "user", "content": "So how long do I have for a refund?"}]) == "blocked"
        assert metric("verdicts_total") == 2

        patient_policy.write_text("mode: monitor\n")
        first.kill()
        wait_until(lambda: len(workers_of(served)) == 2 and first not in workers_of(served) and metric("workers") == 2)
        assert metric("verdicts_total") == 2
        second.suspend()
        assert verdict(served, [QUESTION]) == "pending"
        second.resume()

        patient_policy.write_text("mode: nonsense\n")
        wait_until(lambda: metric("policy_stale") == 1)
        left = workers_of(served)
        served.process.terminate()
        assert served.process.wait(PATIENCE) == 0
        assert not any(worker.is_running() for worker in left)


def test_workers_do_not_outlive_their_supervisor(upstream, redis_url, tmp_path):
    flags = (f"--upstream={upstream.url}", f"--redis={redis_url}", "--workers=2")
    with serve(*flags, env=os.environ | {"TMPDIR": str(tmp_path)}) as served:
        workers = workers_of(served)
        served.process.kill()
        assert len(workers) == 2
        wait_until(lambda: all(map(has_ended, workers)))


def has_ended(process):
    try:
        return process.status() == "zombie"
    except psutil.NoSuchProcess:
        return True


def test_a_worker_that_cannot_start_ends_it_with_one_line():
    flags = ["--upstream=http://127.0.0.1/v1", "--redis=nonsense", "--workers=2", "--port=0", "--ops-port=0"]
    program = Path(sys.executable).with_name("keepword")
    done = subprocess.run([program, "serve", *flags], capture_output=True, text=True, timeout=PATIENCE, check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, line.startswith("keepword: --redis takes")) == (2, True)


def test_workers_need_redis():
    with pytest.raises(InputError, match="cannot share an in-process store"):
        run(command, "--upstream=http://127.0.0.1/v1", "--workers=2")
