"""Time each interface at a usual size and at ten times that, and print Markdown tables.

    python -m benchmarks.sizes

Every request is text that the firewall has never seen. Over HTTP, the time is what Keepword adds to a direct call.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import httpx2
import orjson
import yaml

from benchmarks import gateway_servers as servers
from benchmarks.gateway_cases import run_upstream
from benchmarks.gateway_servers import Server
from benchmarks.sizes_inputs import QUESTION, REPLY, SHAPES, Messages, request
from keepword import Firewall, Policy

SCALES = (1, 10)
SAMPLES = 3
PATIENT = {"deadlines": {"local": 600}}
DIALECTS = {"Chat": "chat/completions", "Responses": "responses", "Messages": "messages"}
EXAMPLE = Path(__file__).parent.parent / "examples/loop"
CASES = {
    f"{name}.{scale}.{sample}": shape(scale, random.Random(f"{scale}.{sample}"))
    for name, shape in SHAPES.items()
    for scale in SCALES
    for sample in range(SAMPLES)
}

Check = Callable[[str, Messages, str], float]
"""From a case's key, its messages and its reply to the milliseconds that it took."""


def milliseconds(job: Callable[..., object], *args: object, **keywords: object) -> float:
    started = time.perf_counter()
    job(*args, **keywords)
    return 1000 * (time.perf_counter() - started)


def row(name: str, pairs: Sequence[Sequence[float]]) -> None:
    cells = (f"{small:.1f}, {large:.1f} ({large / small:.1f})" for small, large in pairs)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def time_cases(name: str, check: Check) -> None:
    def typical(shape: str, scale: int) -> float:
        return median(check(key, *CASES[key]) for key in CASES if key.startswith(f"{shape}.{scale}."))

    row(name, [[typical(shape, scale) for scale in SCALES] for shape in SHAPES])


def library() -> None:
    def check(_key: str, messages: Messages, reply: str) -> float:
        return milliseconds(firewall.check, reply, messages=messages, session=uuid.uuid4().hex)

    with Firewall(policy=Policy.model_validate(PATIENT)) as firewall:
        firewall.check(REPLY, messages=[{"role": "system", "content": REPLY.replace("40", "45")}, QUESTION])
        time_cases("Library", check)


def over_http(http: httpx2.Client, direct: Server, proxy: Server, path: str, *, stream: bool) -> Check:
    def check(key: str, messages: Messages, _reply: str) -> float:
        body = orjson.dumps(request(path, messages) | {"model": "scripted", "stop": [key], "stream": stream})
        # A credential of its own makes it a new tenant, for whom nothing is cached.
        headers = {"authorization": f"Bearer {uuid.uuid4()}", "x-keepword-session": "sizes"}
        times = [milliseconds(http.post, f"{to.url}/{path}", content=body, headers=headers) for to in (direct, proxy)]
        proxy.wait_until_idle()
        return times[1] - times[0]

    return check


def console(http: httpx2.Client, proxy: Server) -> None:
    times, sent, token = [], 0, {"authorization": f"Bearer {servers.KEY}"}
    for count in (1000, 10_000):
        for _ in range(count - sent):
            http.post(
                f"{proxy.url}/chat/completions", json={"model": "scripted", "messages": [QUESTION], "stop": ["short"]}
            )
        sent = count
        times.append(median(milliseconds(http.get, f"{proxy.ops_url}/v1/verdicts", headers=token) for _ in range(9)))
    row("The console's feed, 1,000 and 10,000 verdicts", [times])


def commands(folder: Path) -> None:
    def run(*arguments: str) -> float:
        command = [Path(sys.executable).with_name("keepword"), *arguments]
        return milliseconds(subprocess.run, command, cwd=EXAMPLE, capture_output=True, check=True)

    def benchmark(scale: int) -> float:
        cases = yaml.safe_load((EXAMPLE / "cases.yaml").read_text())["test_cases"]
        copies = [{"input": f"{case['input']} My ticket is T{n}."} for n in range(scale) for case in cases]
        (folder / "cases.json").write_text(json.dumps(copies))
        return run("benchmark", "--app=shop:answer", f"--cases={folder / 'cases.json'}")

    row("`keepword benchmark`, 5 and 50 cases", [list(map(benchmark, SCALES))])
    print(f"| `keepword --help` | {median(run('--help') for _ in range(5)):.0f} |")


def main() -> None:
    print(f"Milliseconds at each size, and their ratio.\n\n| | {' | '.join(SHAPES)} |\n{'|---' * (len(SHAPES) + 1)}|")
    library()
    replies = {key: reply for key, (_, reply) in CASES.items()} | {"short": REPLY}
    with (
        tempfile.TemporaryDirectory() as scratch,
        servers.spawned("direct", run_upstream, replies) as direct,
        httpx2.Client(
            trust_env=False, timeout=600, event_hooks={"response": [httpx2.Response.raise_for_status]}
        ) as http,
    ):
        policy = Path(scratch, "policy.yaml")
        policy.write_text(json.dumps(PATIENT))
        flags = (f"--policy={policy}", f"--ops-token={servers.KEY}", f"--anthropic-upstream={direct.url}")
        with servers.keepword("block", direct.url, "--mode=block", *flags) as proxy:
            for name, path in DIALECTS.items():
                time_cases(f"{name}, block", over_http(http, direct, proxy, path, stream=False))
                time_cases(f"{name}, block, streamed", over_http(http, direct, proxy, path, stream=True))
        with servers.keepword("monitor", direct.url, *flags) as proxy:
            time_cases("Chat, monitor", over_http(http, direct, proxy, DIALECTS["Chat"], stream=False))
            print("\n| | Milliseconds |\n|---|---|")
            console(http, proxy)
        commands(Path(scratch))


if __name__ == "__main__":
    main()
