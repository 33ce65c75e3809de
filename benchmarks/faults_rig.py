"""What the scenarios of `benchmarks.faults` share: proxies, a client, and a steady stream of conversations."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
import numpy as np
import orjson

from benchmarks.faults_upstream import Upstream
from tests.operations.scrape import Scrape
from tests.proxy.chats import QUESTION, payloads
from tests.proxy.rig import Served, serve

PATIENCE = 60
CONVERSATIONS_A_SECOND = 6
_serial = itertools.count()


class Row(NamedTuple):
    scenario: str
    result: str
    met: bool


class Reply(NamedTuple):
    text: str | None
    """None if the request failed in any way."""
    verdict: str
    seconds: float


@dataclass
class Rig:
    upstream: Upstream
    http: aiohttp.ClientSession
    folder: Path
    scale: float
    ends: float
    """When the whole run must be over, on the monotonic clock."""

    def scaled(self, size: int) -> int:
        return max(2, round(size * self.scale))

    @contextmanager
    def proxy(self, *flags: str) -> Iterator[Served]:
        """In block mode, with the default deadlines."""
        with (
            (self.folder / "proxy.log").open("a") as log,
            serve(f"--upstream={self.upstream.url}", "--mode=block", *flags, stdout=log, stderr=log) as served,
        ):
            yield served

    async def ask(self, proxy: Served, session: str, say: str, past: Sequence[str] = (), **more: Any) -> Reply:
        history = [message for text in past for message in (QUESTION, {"role": "assistant", "content": text})]
        body = orjson.dumps({"model": "scripted", "messages": [*history, QUESTION], "say": say} | more)
        headers = {"x-keepword-session": session, "content-type": "application/json"}
        text, verdict, start = None, "", time.monotonic()
        try:
            async with self.http.post(f"{proxy.url}/chat/completions", data=body, headers=headers) as reply:
                data, verdict = await reply.read(), reply.headers.get("x-keepword-verdict", "")
            if reply.ok and not more.get("stream"):
                text = orjson.loads(data)["choices"][0]["message"]["content"]
            elif reply.ok and data.rstrip().endswith(b"[DONE]"):
                text = "".join(chunk["choices"][0]["delta"].get("content") or "" for chunk in payloads(data))
        except (aiohttp.ClientError, TimeoutError, KeyError):
            text = None
        return Reply(text, verdict, time.monotonic() - start)


async def scrape(proxy: Served) -> Scrape:
    return await asyncio.to_thread(Scrape, proxy.ops_url)


async def until(proxies: Sequence[Served], condition: Callable[[list[Scrape]], object]) -> None:
    async with asyncio.timeout(PATIENCE):
        while not condition([await scrape(proxy) for proxy in proxies]):  # noqa: ASYNC110
            await asyncio.sleep(0.2)


def conversation() -> tuple[str, str, str]:
    """A new session's id, its commitment, and a contradiction of that."""
    number = next(_serial)
    right, wrong = (f"Refunds are accepted within {days + number % 60} days." for days in (30, 95))
    return f"session-{number}", right, wrong


@dataclass
class Traffic:
    good: list[tuple[str, Reply]] = field(default_factory=list)
    bad: list[tuple[str, Reply]] = field(default_factory=list)

    @property
    def replies(self) -> list[Reply]:
        return [reply for _, reply in self.good + self.bad]

    @property
    def failed(self) -> int:
        """Requests that failed, and good replies that were changed."""
        return sum(reply.text != said for said, reply in self.good) + sum(not reply.text for _, reply in self.bad)

    @property
    def caught(self) -> int:
        return sum(reply.text is not None and said not in reply.text for said, reply in self.bad)

    @property
    def slowest(self) -> float:
        return max(reply.seconds for reply in self.replies)

    def __str__(self) -> str:
        median = np.median([reply.seconds for reply in self.replies])
        return (
            f"{self.failed} of {len(self.replies):,} requests failed; {self.caught} of {len(self.bad)} contradictions "
            f"caught; a request took {median * 1000:.0f} ms at the median and {self.slowest * 1000:,.0f} ms at most"
        )


@asynccontextmanager
async def traffic(rig: Rig, proxies: Sequence[Served]) -> AsyncIterator[Traffic]:
    """Conversations start at a fixed rate, however slow the replies. Each makes a commitment, repeats it with no
    pause, and then contradicts it on the next replica, with its history in the request. Every other one streams."""
    seen = Traffic()

    async def converse(number: int) -> None:
        (session, right, wrong), stream = conversation(), bool(number % 2)
        here, there = (proxies[(number // 2 + step) % len(proxies)] for step in (0, 1))
        for past in ([], [right]):
            seen.good.append((right, await rig.ask(here, session, right, past, stream=stream)))
        seen.bad.append((wrong, await rig.ask(there, session, wrong, [right, right], stream=stream)))

    async def arrive() -> None:
        for number in itertools.count():
            group.create_task(converse(number))
            await asyncio.sleep(1 / max(1, CONVERSATIONS_A_SECOND * rig.scale))

    async with asyncio.TaskGroup() as group:
        arrivals = group.create_task(arrive())
        yield seen
        arrivals.cancel()


async def warm(rig: Rig, proxies: Sequence[Served]) -> None:
    """A process's first check pages in the models, and its first call to a judge imports an SDK."""
    for proxy in proxies:
        session, right, wrong = conversation()
        await rig.ask(proxy, session, wrong, [right])
