"""Break what Keepword depends on, load it, and print a Markdown table of how it held up.

    python -m benchmarks.faults [SCENARIO ...] [--scale 0.05]

The proxies are real `keepword serve` processes with the real local models and the default deadlines; Redis, Sentinel,
Cluster and Prometheus are real. The upstream LLM and the LLM judge are scripted. Everything listens on loopback.
The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import os
import platform
import resource
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import uvloop

from benchmarks import faults_load as load
from benchmarks import faults_outages as outages
from benchmarks.faults_rig import PATIENCE, Rig, Row
from benchmarks.faults_upstream import upstream

_OUTAGES = (outages.redis, outages.sentinel, outages.cluster, outages.judge)
_LOADS = (load.sigterm, load.streams, load.overload, load.start, load.alerts, load.memory)
SCENARIOS = {scenario.__name__: scenario for scenario in (*_OUTAGES, *_LOADS)}
TOTAL_SECONDS = 360
OPEN_FILES = 4096


async def run(names: list[str], scale: float, folder: Path) -> bool:
    began, met = time.monotonic(), True
    connector = aiohttp.TCPConnector(limit=0)
    print("| Scenario | Result | Target met |\n|---|---|---|", flush=True)
    with upstream() as scripted:
        async with aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout(PATIENCE)) as http:
            rig = Rig(scripted, http, folder, scale, ends=began + TOTAL_SECONDS)
            for name in names:
                try:
                    async with asyncio.timeout(rig.ends - time.monotonic()):
                        rows = await SCENARIOS[name](rig)
                except* TimeoutError:
                    rows = [Row(name, "it ran out of time", False)]
                for row in rows:
                    print(f"| {row.scenario} | {row.result} | {'yes' if row.met else '**no**'} |", flush=True)
                    met &= row.met
    machine = f"{os.cpu_count()} {platform.machine()} cores, shared by the proxies, Redis, the upstream and the clients"
    print(f"\nThe LLM is scripted. {machine}. The run took {time.monotonic() - began:.0f} s.")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)}; default: all")
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the full load, for a quick try")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the proxies' log in this folder")
    args = parser.parse_args()
    if unknown := set(args.scenarios) - set(SCENARIOS):
        parser.error(f"there is no scenario {', '.join(sorted(unknown))}")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, OPEN_FILES), hard))
    with tempfile.TemporaryDirectory() as scratch:
        (folder := args.keep or Path(scratch)).mkdir(exist_ok=True)
        sys.exit(not uvloop.run(run(args.scenarios or list(SCENARIOS), args.scale, folder)))


if __name__ == "__main__":
    main()
