import asyncio
import shutil
from contextlib import AsyncExitStack

import pytest

from keepword.memory.stores import open_store
from tests.stores.servers import PATIENCE


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH")
    return tmp_path_factory.mktemp("servers")


@pytest.fixture
async def connect():
    async with AsyncExitStack() as stack:

        async def connect(url, on_erase=lambda scope: None):
            store = await open_store(url, on_erase)
            stack.push_async_callback(store.close)
            return store

        yield connect


@pytest.fixture
def eventually():
    async def eventually(condition):
        async with asyncio.timeout(PATIENCE):
            while not (await found if asyncio.iscoroutine(found := condition()) else found):  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    return eventually
