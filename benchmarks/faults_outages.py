"""Redis and the LLM judge fail under load."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.faults_rig import Rig, Row, conversation, scrape, traffic, until, warm
from keepword.policies.schema import Deadlines
from tests.proxy.rig import Served
from tests.stores import servers

DEADLINES = Deadlines()
CALM_SECONDS = 1.0
FAULT_SECONDS = 5.0
FAILOVER_MS = 2000


async def _remembers(rig: Rig, first: Served, second: Served) -> bool:
    """Whether one replica enforces what only the other has seen."""
    session, right, wrong = conversation()
    await rig.ask(first, session, right)
    await until([first], lambda seen: not seen[0]("background_tasks"))
    return (await rig.ask(second, session, wrong, ["Thanks for waiting."])).verdict == "blocked"


async def _outage(
    rig: Rig, name: str, pair: Sequence[Served], fault: Callable[[], object], cure: Callable[[], object] | None = None
) -> Row:
    before = [await scrape(proxy) for proxy in pair]
    async with traffic(rig, pair) as seen:
        await asyncio.sleep(CALM_SECONDS)
        fault()
        start = time.monotonic()
        await until(pair, lambda scrapes: not any(each("store_up") for each in scrapes))
        if cure:
            await asyncio.sleep(FAULT_SECONDS * rig.scale)
            await asyncio.to_thread(cure)
            start = time.monotonic()
        await until(pair, lambda scrapes: all(each("store_up") for each in scrapes))
        back = time.monotonic() - start
        await asyncio.sleep(CALM_SECONDS)
    after = [await scrape(proxy) for proxy in pair]
    unchecked = sum(
        b("verdicts_total", outcome="unchecked") - a("verdicts_total", outcome="unchecked")
        for a, b in zip(before, after, strict=True)
    )
    shared = await _remembers(rig, *pair)
    result = (
        f"{seen}; {unchecked:.0f} unchecked; memory {'was shared again' if shared else 'was NOT shared again'} "
        f"{back:.1f} s after {'Redis returned' if cure else 'the fault'}"
    )
    in_time = seen.slowest <= DEADLINES.store + DEADLINES.local
    return Row(name, result, not seen.failed and seen.caught == len(seen.bad) and in_time and shared)


async def _on(rig: Rig, url: str, *outages: tuple[str, Callable[[], object], Callable[[], object] | None]) -> list[Row]:
    replica = partial(rig.proxy, f"--redis={url}", "--judge=local", "--threads=1")
    with replica() as first, replica() as second:
        await warm(rig, pair := (first, second))
        return [await _outage(rig, name, pair, fault, cure) for name, fault, cure in outages]


async def redis(rig: Rig) -> list[Row]:
    with servers.Node(rig.folder) as node:
        frozen = ("Redis frozen, then thawed", node.freeze, node.thaw)
        return await _on(rig, node.url, frozen, ("Redis killed, then restarted empty", node.kill, node.start))


async def sentinel(rig: Rig) -> list[Row]:
    with servers.sentinel_service(rig.folder, sentinels=3, down_after_ms=FAILOVER_MS) as (url, primary, _, watchers):

        def fault() -> None:
            primary.freeze()
            watchers[0].freeze()

        return await _on(rig, url, ("Sentinel: the primary and one of three Sentinels frozen", fault, None))


async def cluster(rig: Rig) -> list[Row]:
    with servers.cluster(rig.folder, node_timeout_ms=FAILOVER_MS) as (url, primaries, _):
        return await _on(rig, url, ("Cluster: one of three primaries killed", primaries[0].kill, None))


async def judge(rig: Rig) -> list[Row]:
    rows = []
    with rig.proxy("--judge=upstream", "--judge-calls-per-minute=1000") as proxy:
        await warm(rig, [proxy])
        for fault, name in (("hanging", "LLM judge hanging"), ("nonsense", "LLM judge answering nonsense")):
            before = await scrape(proxy)
            rig.upstream.control(judge=fault)
            async with traffic(rig, [proxy]) as seen:
                await asyncio.sleep(FAULT_SECONDS * rig.scale)
            rig.upstream.control(judge="sound")
            await warm(rig, [proxy])
            after = await scrape(proxy)
            lost, answered = (
                after("llm_calls_total", result=result) - before("llm_calls_total", result=result)
                for result in ("timeout" if fault == "hanging" else "failed", "ok")
            )
            result = f"{seen}; {lost:.0f} calls lost, and the next {'was' if answered else 'was NOT'} answered"
            in_time = seen.slowest <= DEADLINES.judge + DEADLINES.local
            met = not seen.failed and seen.caught == len(seen.bad) and in_time and lost > 0 and answered > 0
            rows.append(Row(name, result, met))
    return rows
