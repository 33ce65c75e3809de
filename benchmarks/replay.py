"""How fast `keepword replay` is, and how its time and memory grow with the log.

    python benchmarks/replay.py LOG.jsonl

LOG holds one conversation a line, as `messages`. It is replayed as it is, and then ten times over. Each copy has ids of
its own, so it is checked afresh. Times are those of the whole command, with start-up and model loading; memory is the
peak of the resident sizes of all its processes together.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

SAMPLE_SECONDS = 0.25


class Run(NamedTuple):
    replies: int
    unchecked: int
    seconds: float
    megabytes: float


def write_log(source: Path, log: Path, copies: int, limit: int | None) -> None:
    with log.open("w", encoding="utf-8") as out:
        for copy in range(copies):
            with source.open(encoding="utf-8") as lines:
                for number, line in enumerate(islice(lines, limit)):
                    print(
                        json.dumps({"session": f"{copy}-{number}", "messages": json.loads(line)["messages"]}), file=out
                    )


def measure(log: Path, workers: int) -> Run:
    output = log.with_name("report.json")
    command = [str(Path(sys.executable).with_name("keepword")), "replay", str(log), f"--output={output}"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen([*command, f"--workers={workers}"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
        if process.returncode:
            sys.exit(f"keepword replay exited with {process.returncode}")
    report = json.loads(output.read_bytes())
    return Run(report["n_turns"], report["n_unchecked"], seconds, peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", type=Path)
    parser.add_argument("--limit", type=int, help="use only this many conversations")
    parser.add_argument("--times", type=int, default=10, help="copies in the larger log (default 10)")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, args.times):
            write_log(args.log, log := Path(folder, "log.jsonl"), copies, args.limit)
            runs.append(run := measure(log, args.workers))
            print(
                f"{copies:3}x  {run.replies:7,} replies ({run.unchecked} unchecked)  {run.seconds:7.1f} s  "
                f"{run.replies / run.seconds:6.1f} replies/s  {run.megabytes:5.0f} MB",
                flush=True,
            )
    small, large = runs
    print(f"time grew {large.seconds / small.seconds:.2f} times, memory {large.megabytes / small.megabytes:.2f} times")


if __name__ == "__main__":
    main()
