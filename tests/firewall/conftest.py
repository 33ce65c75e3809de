import pytest_asyncio

from keepword.firewall import Engine, Settings


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def engine():
    """Its LLM judge is whichever `upstream` a review is given, if any."""
    async with Engine(Settings(judge="upstream", judge_calls_per_minute=3)) as opened:
        yield opened
