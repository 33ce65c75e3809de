"""Time Keepword, LiteLLM's proxy and a direct call against one scripted upstream, and print a Markdown table.

    python -m benchmarks.gateway --litellm VENV/bin/litellm [--conversations FILE.jsonl]

Each request goes to every server in turn, so that a noisy moment falls on all alike, and the time added is the
difference from the direct call for the same request. No proxy sees a reply twice.
"""

import argparse
import asyncio
import os
import platform
import shutil
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import aiohttp
import numpy as np
import orjson
import redis
import uvloop

from benchmarks import gateway_cases as cases
from benchmarks import gateway_servers as servers
from benchmarks.gateway_cases import STAMP, Case, Conversation
from benchmarks.gateway_servers import Server
from keepword.proxy.operator.recorder import BATCH_SECONDS

CONCURRENCY = 8
SHARES = {"warm": 0.02, "plain": 0.3, "stream": 0.12, "paced": 0.08, "load": 0.48}


class Caller:
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http
        self.verdicts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    async def time(self, server: Server, case: Case, kind: str = "plain") -> float:
        """Milliseconds for the whole reply or, if `paced`, from the first sentence's last token to its arrival."""
        body = {"model": "paced" if kind == "paced" else "scripted", "messages": case.messages, "stop": [case.key]}
        data = orjson.dumps(body | {"stream": kind != "plain"})
        session = {"x-keepword-session": case.key.partition(".")[0]}
        delay = np.nan  # stays so if the sentence is blocked
        started = time.monotonic()
        async with self._http.post(f"{server.url}/chat/completions", data=data, headers=session) as reply:
            async for read in reply.content.iter_any():
                if kind == "paced" and STAMP in read:
                    delay = time.monotonic() - float(read.partition(STAMP)[2].partition(b",")[0])
        elapsed = time.monotonic() - started
        if kind == "plain":
            self.verdicts[server.name][reply.headers.get("x-keepword-verdict", "")] += 1
        return 1000 * (delay if kind == "paced" else elapsed)

    async def added(
        self, direct: Server, others: list[Server], part: list[Conversation], kind: str
    ) -> dict[str, list[float]]:
        added = defaultdict(list)
        for case in chain(*part):
            if kind == "paced" and cases.first_sentence(case.reply) == case.reply.strip():
                continue
            times = []
            for server in (direct, *others):
                times.append(await self.time(server, case, kind))
                added[server.name].append(times[-1] - times[0])
                await asyncio.to_thread(server.wait_until_idle)
        return added

    async def per_core(self, server: Server, part: list[Conversation]) -> float:
        """Replies for each second of processor time that the server used."""

        async def converse() -> None:
            for conversation in waiting:
                for case in conversation:
                    await self.time(server, case)

        waiting, before = iter(part), server.cpu_seconds()
        await asyncio.gather(*(converse() for _ in range(CONCURRENCY)))
        await asyncio.to_thread(server.wait_until_idle)
        return sum(map(len, part)) / (server.cpu_seconds() - before)


def divide(conversations: list[Conversation], replies: int) -> dict[str, list[Conversation]]:
    """Share out about `replies` replies among the measures, keeping conversations whole."""
    parts: dict[str, list[Conversation]] = {name: [] for name in SHARES}
    sizes = dict.fromkeys(SHARES, 0)
    for conversation in filter(None, conversations):
        if sum(sizes.values()) >= replies and all(sizes.values()):
            break
        name = min(SHARES, key=lambda name: sizes[name] / SHARES[name])
        parts[name].append(conversation)
        sizes[name] += len(conversation)
    return parts


def row(measure: str, n: int, ours: float, reference: float | None, target: str) -> None:
    compared = f"{reference:.2f} | {ours / reference:.3f}" if reference else " | "
    print(f"| {measure} | {n} | {ours:.2f} | {compared} | {target} |", flush=True)


async def compare(caller: Caller, running: list[Server], parts: dict[str, list[Conversation]]) -> None:
    direct, litellm, bare, monitor, block = running
    for kind in ("plain", "stream"):
        await caller.added(direct, [litellm], parts["warm"], kind)
    await caller.added(direct, [bare, monitor, block], parts["warm"], "plain")
    plain = await caller.added(direct, [litellm, bare, monitor, block], parts["plain"], "plain")
    stream = await caller.added(direct, [litellm, monitor], parts["stream"], "stream")
    n, theirs = len(plain["block"]), float(np.median(plain["litellm"]))
    row("Added in monitor mode, plain, median ms", n, np.median(plain["monitor"]), theirs, "ratio <= 0.05")
    row("The same for a bare aiohttp relay", n, np.median(plain["bare"]), theirs, "")
    medians = (float(np.median(stream[name])) for name in ("monitor", "litellm"))
    row("Added in monitor mode, streamed, median ms", len(stream["monitor"]), *medians, "ratio <= 0.05")
    row("Added in block mode, median ms", n, np.median(plain["block"]), theirs, "ratio <= 0.5")
    row("Added in block mode, p95 ms (against the median)", n, np.percentile(plain["block"], 95), theirs, "ratio <= 3")
    rates = [await caller.per_core(server, parts["load"]) for server in (block, litellm)]
    row("Replies a second, per core", sum(map(len, parts["load"])), *rates, "ratio >= 2")
    paced = (await caller.added(direct, [block], parts["paced"], "paced"))["block"]
    row("Delay of the first sentence, median ms", len(paced), np.nanmedian(paced), theirs, "ratio <= 0.5")
    verdicts = caller.verdicts["block"]
    doubted = verdicts.total() - verdicts["pass"] - verdicts["unchecked"]
    row("Share of replies for an LLM judge", verdicts.total(), doubted / verdicts.total(), None, "<= 0.15")
    row("Plain replies unchecked in block mode", verdicts.total(), verdicts["unchecked"], None, "0")


async def long_session(caller: Caller, server: Server, redis_url: str, chats: list[Conversation]) -> None:
    """The last chat is the long one. The others are short, to give turn 10 as many samples."""
    *short, long = chats
    early = [[await caller.time(server, case) for case in chat][-1] for chat in short]
    with redis.Redis.from_url(redis_url) as store:
        before = store.info("stats")["total_reads_processed"]
        late = [await caller.time(server, case) for case in long][-len(short) :]
        await asyncio.sleep(BATCH_SECONDS)
        trips = store.info("stats")["total_reads_processed"] - before - 1
    measure = f"Reply at turn {len(long)} (against turn 10), Redis, median ms"
    row(measure, len(short), np.median(late), np.median(early), "ratio <= 1.5")
    row("Redis round trips a reply", len(long), trips / len(long), None, "<= 2")


async def run(program: Path, parts: dict[str, list[Conversation]], chats: list[Conversation]) -> None:
    replies = {case.key: case.reply for case in chain(*chats, *chain(*parts.values()))}
    headers = {"authorization": f"Bearer {servers.KEY}", "content-type": "application/json"}
    async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as http:
        with servers.spawned("direct", cases.run_upstream, replies) as direct, ExitStack() as stack:
            running = [direct, stack.enter_context(servers.litellm(program, direct.url))]
            running.append(stack.enter_context(servers.spawned("bare", cases.run_relay, direct.url)))
            running += [
                stack.enter_context(servers.keepword(m, direct.url, f"--mode={m}")) for m in ("monitor", "block")
            ]
            print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
            print("| Measure | n | Keepword | LiteLLM | Ratio | Target |\n|---|---|---|---|---|---|")
            await compare(Caller(http), running, parts)
            stack.close()
            url = stack.enter_context(servers.redis())
            server = stack.enter_context(servers.keepword("redis", direct.url, "--mode=block", f"--redis={url}"))
            await long_session(Caller(http), server, url, chats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--litellm", type=Path, required=True, help="the litellm program, in an environment of its own")
    parser.add_argument("--conversations", type=Path, help="JSON Lines with messages and labels (default: generated)")
    parser.add_argument("--replies", type=int, default=600, help="how many of their replies to use")
    parser.add_argument("--turns", type=int, default=1000, help="the length of the long session")
    args = parser.parse_args()
    for program in (args.litellm, "redis-server"):
        if not shutil.which(program):
            parser.error(f"{program} is not installed")
    generated = (cases.generate(f"chat{number}", 6) for number in range(max(len(SHARES), args.replies // 6)))
    parts = divide(cases.read(args.conversations) if args.conversations else list(generated), args.replies)
    if not all(parts.values()):
        parser.error(f"--conversations needs at least {len(SHARES)} conversations with labelled replies")
    chats = [cases.generate(f"short{number}", 10, window=4) for number in range(max(1, args.turns // 50))]
    uvloop.run(run(args.litellm, parts, [*chats, cases.generate("long", args.turns, window=4)]))


if __name__ == "__main__":
    main()
