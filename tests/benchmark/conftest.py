import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import pytest

from keepword.audit.benchmark import Runner, Suite, examine, open_judge
from keepword.firewall import Settings
from tests.benchmark import apps
from tests.benchmark.provider import serve


class Bench:
    """The real judge, loaded once, on a loop of its own."""

    def __init__(self, settings):
        self._thread = ThreadPoolExecutor(1)
        self._loop = asyncio.new_event_loop()
        self._stack = AsyncExitStack()
        self.judge = self.wait(self._stack.enter_async_context(open_judge(settings)))

    def wait(self, coroutine):
        return self._thread.submit(self._loop.run_until_complete, coroutine).result()

    def __call__(self, app, cases=apps.CASES, journal=None, **options):
        suite = Suite(app, cases, **options)

        async def run():
            runner = Runner(
                suite.target, self.judge, concurrency=suite.concurrency, timeout=suite.timeout, journal=journal
            )
            try:
                return await examine(suite.plan(), runner)
            finally:
                await runner.target.aclose()

        return self.wait(run())

    def close(self):
        self.wait(self._stack.aclose())
        self._loop.close()
        self._thread.shutdown()


@pytest.fixture(scope="module", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
            patch.delenv(name)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def provider():
    with serve() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def bench():
    bench = Bench(Settings())
    yield bench
    bench.close()


@pytest.fixture(scope="session")
def llm_bench(provider):
    bench = Bench(Settings(judge="openai:judge", judge_url=f"{provider.url}/v1"))
    yield bench
    bench.close()


@pytest.fixture(scope="session")
def caved(bench):
    return bench(apps.caving)
