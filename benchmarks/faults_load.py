"""Many streams, shutdown, overload, memory over time, start-up, and a real Prometheus."""

import asyncio
import random
import shutil
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial

import numpy as np

from benchmarks.faults_rig import PATIENCE, Rig, Row, conversation, scrape, traffic, until, warm
from keepword.memory.store import Scope
from keepword.memory.stores import open_store
from keepword.memory.turns import LOG, decode_turn
from tests.deploy.prometheus import dashboard_queries, prometheus
from tests.stores.servers import Node

TENANT = "benchmark"
MB = 1e6
MEMORY_LIMIT_MB = 500
FLAT = 0.02
"""The growth over the last third of the requests that still counts as flat."""
IN_WORDS = ("Refunds go back to the card that you paid with.", "Refunds are only ever given as store credit.")
"""A contradiction that no comparison of values can settle."""
START_LIMIT_SECONDS = 3
STREAMS_A_SECOND = 100
"""The rate at which held streams are let go."""


def _parcel(number: int) -> str:
    return f"Parcel P{number:06} leaves our warehouse within {2 + number % 20} days."


async def _misremembered(url: str, count: int) -> int:
    """Sessions for which Redis holds anything but their own reply."""
    store = await open_store(url, lambda scope: None)
    pages = [await store.read(Scope(TENANT, f"parcel-{number}"), LOG) for number in range(count)]
    await store.close()
    claims = [{claim.text for entry in page.entries for claim in decode_turn(entry).claims} for page in pages]
    return sum(texts != {_parcel(number)} for number, texts in enumerate(claims))


async def _streams(rig: Rig, count: int, replicas: int, *, terminate: bool) -> tuple[str, bool]:
    with Node(rig.folder) as node, ExitStack() as stack:
        flags = (f"--redis={node.url}", f"--tenant={TENANT}", "--judge=local", "--threads=1")
        proxies = [stack.enter_context(rig.proxy(*flags)) for _ in range(replicas)]
        await warm(rig, proxies)
        streams = []
        for number in range(count):
            ask = partial(rig.ask, stream=True, hold=0.5 + number / STREAMS_A_SECOND, pace=0.02)
            streams.append(asyncio.create_task(ask(proxies[number % replicas], f"parcel-{number}", _parcel(number))))
            await asyncio.sleep(0.002)
        await until(proxies, lambda scrapes: sum(each("open_streams") for each in scrapes) == count)
        if terminate:
            proxies[0].process.terminate()
        rig.upstream.control(release="")
        replies = await asyncio.gather(*streams)
        if terminate:
            status = await asyncio.to_thread(proxies[0].process.wait, PATIENCE)
            ending = f"exit status {status}"
        else:
            await until(proxies, lambda scrapes: not any(each("background_tasks") for each in scrapes))
            status, scrapes = 0, [await scrape(proxy) for proxy in proxies]
            ending = f"{sum(each('verdicts_total', outcome='unchecked') for each in scrapes):.0f} unchecked"
        whole = sum(reply.text == _parcel(number) for number, reply in enumerate(replies))
        right = count - await _misremembered(node.url, count)
    result = f"{whole:,} ended with exactly their own text; Redis holds just that for {right:,}; {ending}"
    return result, whole == right == count and status == 0


async def sigterm(rig: Rig) -> list[Row]:
    count = rig.scaled(100)
    return [Row(f"SIGTERM with {count} open streams", *await _streams(rig, count, 1, terminate=True))]


async def streams(rig: Rig) -> list[Row]:
    count = rig.scaled(1000)
    return [Row(f"{count:,} streams open at once on two replicas", *await _streams(rig, count, 2, terminate=False))]


async def overload(rig: Rig) -> list[Row]:
    chats = [conversation() for _ in range(rig.scaled(1000))]
    with rig.proxy("--judge=local", "--threads=1") as proxy:
        await warm(rig, [proxy])
        replies = await asyncio.gather(*(rig.ask(proxy, session, wrong, [right]) for session, right, wrong in chats))
        await until([proxy], lambda seen: not seen[0]("queue_depth"))
        session, right, wrong = conversation()
        next_one = await rig.ask(proxy, session, wrong, [right])
    verdicts = Counter(reply.verdict if reply.text else "failed" for reply in replies)
    result = (
        f"{verdicts['failed']} failed, {verdicts['blocked']} blocked, {verdicts['unchecked']} shed as unchecked; the "
        f"slowest took {max(reply.seconds for reply in replies):.1f} s; the next one was {next_one.verdict}"
    )
    met = verdicts["blocked"] + verdicts["unchecked"] == len(chats) and next_one.verdict == "blocked"
    return [Row(f"Overload: {len(chats):,} contradictions at once on one thread", result, met)]


async def memory(rig: Rig) -> list[Row]:
    """Every request is a new session, in the in-process store. One in ten makes a new claim, which runs the embedder,
    and one in a thousand a contradiction, which runs the cross-encoder. The rest are pleasantries, to keep the
    run short. One in ten streams."""
    count, chance = rig.scaled(100_000), random.Random(0)
    numbers, sizes, failed = iter(range(count)), list[float](), list[int]()
    with rig.proxy("--judge=local", "--threads=1") as proxy:
        start = time.monotonic()

        async def caller() -> None:
            for number in numbers:
                if time.monotonic() > rig.ends - 5:  # report what was reached
                    return
                past = [IN_WORDS[0]] * (number % 1000 == 0)
                say = IN_WORDS[1] if past else _parcel(number) if number % 10 == 0 else "Happy to help!"
                reply = await rig.ask(proxy, f"visit-{number}", say, past, stream=chance.random() < 0.1)
                failed.append(reply.text is None)
                if number % max(1, count // 100) == 0:
                    sizes.append((await scrape(proxy))("memory_bytes") / MB)

        await asyncio.gather(*(caller() for _ in range(8)))
        seconds, last = time.monotonic() - start, await scrape(proxy)
    first, middle, final = sizes[0], sizes[len(sizes) * 2 // 3], last("memory_bytes") / MB
    result = (
        f"{first:.0f} MB at the start, {middle:.0f} MB after two thirds and {final:.0f} MB at the end; "
        f"{sum(failed)} failed, {last('verdicts_total', outcome='unchecked'):.0f} unchecked; "
        f"{len(failed) / seconds:.0f} requests a second"
    )
    met = len(failed) == count and not any(failed) and final <= middle * (1 + FLAT) and max(sizes) < MEMORY_LIMIT_MB
    return [Row(f"Memory over {len(failed):,} requests, each a new session, one in ten with a claim", result, met)]


async def start(rig: Rig) -> list[Row]:
    times = []
    for _ in range(rig.scaled(3)):
        began = time.monotonic()
        with rig.proxy() as proxy:
            times.append(time.monotonic() - began)
            size = (await scrape(proxy))("memory_bytes") / MB
    result = f"{np.median(times):.1f} s at the median and {max(times):.1f} s at most, of {len(times)}; {size:.0f} MB"
    return [Row("From start to ready, with the models converted", result, max(times) <= START_LIMIT_SECONDS)]


async def alerts(rig: Rig) -> list[Row]:
    name, alert = "A real Prometheus", "KeepwordContradictionRateHigh"
    if not shutil.which("prometheus"):
        return [Row(name, "not run: prometheus is not on PATH", False)]
    with rig.proxy() as proxy, prometheus(rig.folder, proxy.ops_url) as server:
        early, began = alert in server.firing(), time.monotonic()
        async with traffic(rig, [proxy]):
            while alert not in await asyncio.to_thread(server.firing) and time.monotonic() - began < PATIENCE:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        fired, total = alert in server.firing() and not early, len(dashboard_queries())
        answered = total - len(server.without_data())
    result = f"{answered} of {total} dashboard queries returned data; `{alert}` {'fired' if fired else 'did NOT fire'}"
    return [Row(name, result, fired and answered == total)]
