"""A running proxy for tests: in this process on a thread of its own, or as `keepword serve`.

For the fixtures, put this in a conftest.py: `from tests.proxy.rig import *`.
"""

import asyncio
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest
import uvloop

from keepword.firewall import Engine, Settings
from keepword.policies.schema import Deadlines, Policy
from keepword.proxy import server
from keepword.proxy.config import Config
from tests.proxy.upstream import PATIENCE, ScriptedUpstream

__all__ = ["background", "proxy", "proxy_engine", "start_proxy", "upstream"]

GENEROUS = Deadlines(store=PATIENCE, local=PATIENCE, judge=PATIENCE, repair=PATIENCE)
START_SECONDS = 600  # a first start converts the models


class Background:
    """An event loop on another thread, so that sync and async tests can both call what runs on it."""

    def __init__(self):
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    @contextmanager
    def enter(self, manager):
        value = self.run(manager.__aenter__())
        try:
            yield value
        finally:
            self.run(manager.__aexit__(None, None, None))

    def close(self):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class Proxy:
    """A proxy in this process. `origin` is the Anthropic base URL and `url` OpenAI's."""

    def __init__(self, background):
        self._background = background
        self.policy = Policy(mode="block", deadlines=GENEROUS)
        self.records = []
        self.running = None
        self.origin = self.url = ""

    def use(self, **fields):
        """Change the policy."""
        self.policy = Policy(**self.policy.model_dump() | fields)

    def verdicts(self):
        """All verdicts so far, once open requests and background work have ended."""
        wait_until(lambda: not self.running.gateway.load.requests)
        self._background.run(self.running.gateway.tasks.drain(PATIENCE))
        return [record.verdict for record in self.records]

    def outcomes(self):
        return [verdict.outcome for verdict in self.verdicts()]


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.005)


@pytest.fixture(scope="session")
def background():
    loop = Background()
    yield loop
    loop.close()


@pytest.fixture(scope="session")
def proxy_engine(background):
    with background.enter(Engine(Settings(judge="local"))) as engine:
        yield engine


@pytest.fixture
def upstream(background):
    with background.enter(ScriptedUpstream().running()) as scripted:
        yield scripted


@pytest.fixture
def start_proxy(background, proxy_engine, upstream):
    """Starts a proxy in block mode in front of `upstream`. Keywords are `Config` fields."""
    with ExitStack() as stack:

        def start(engine=proxy_engine, **fields):
            started = Proxy(background)
            defaults = {"upstream": upstream.url, "anthropic_upstream": upstream.origin, "port": 0, "ops_port": 0}
            listening = server.listen(
                Config(**defaults | fields), engine, lambda model, tenant: started.policy, [started.records.append]
            )
            started.running = stack.enter_context(background.enter(listening))
            started.origin = started.running.url
            started.url = f"{started.origin}/v1"
            return started

        yield start


@pytest.fixture
def proxy(start_proxy):
    return start_proxy()


@dataclass(frozen=True)
class Served:
    origin: str
    ops_url: str
    process: subprocess.Popen

    @property
    def url(self):
        return f"{self.origin}/v1"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*flags, **popen):
    """Run `keepword serve` with these flags until the block ends. Keywords go to `subprocess.Popen`."""
    port, ops_port = free_port(), free_port()
    command = [Path(sys.executable).with_name("keepword"), "serve", f"--port={port}", f"--ops-port={ops_port}", *flags]
    with subprocess.Popen(command, **popen) as process, httpx2.Client(trust_env=False) as http:
        served = Served(f"http://127.0.0.1:{port}", f"http://127.0.0.1:{ops_port}", process)

        def is_ready():
            assert process.poll() is None, f"keepword serve exited with {process.returncode}"
            time.sleep(0.05)
            with suppress(httpx2.TransportError):
                return http.get(f"{served.ops_url}/readyz").is_success

        try:
            wait_until(is_ready, START_SECONDS)
            yield served
        finally:
            process.terminate()
