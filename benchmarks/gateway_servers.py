"""The processes that `benchmarks.gateway` compares. All listen on loopback, and end with their block."""

import json
import multiprocessing
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil

from tests.proxy.rig import free_port, serve, wait_until

T = TypeVar("T")

START_SECONDS = 180
IDLE_SECONDS = 0.03
KEY = "sk-benchmark-0123456789abcdef"


@dataclass(frozen=True)
class Server:
    name: str
    url: str
    pid: int
    ops_url: str = ""

    def cpu_seconds(self) -> float:
        process = psutil.Process(self.pid)
        return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))

    def wait_until_idle(self) -> None:
        """A proxy works on after its reply, which must not slow the next one timed."""
        used = -1.0
        while used + IDLE_SECONDS / 4 < (used := self.cpu_seconds()):
            time.sleep(IDLE_SECONDS)


def _wait_for_port(port: int, process: subprocess.Popen[bytes] | None = None) -> None:
    def is_open() -> bool:
        if process and process.poll() is not None:
            raise SystemExit(f"{process.args!r} exited with {process.returncode}")
        time.sleep(0.1)
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(is_open, START_SECONDS)


@contextmanager
def _running(command: list[str], port: int, env: dict[str, str] | None = None) -> Iterator[int]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=env) as process:
        try:
            _wait_for_port(port, process)
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def spawned(name: str, run: Callable[[int, T], None], argument: T) -> Iterator[Server]:
    port = free_port()
    process = multiprocessing.get_context("spawn").Process(target=run, args=(port, argument))
    process.start()
    try:
        _wait_for_port(port)
        yield Server(name, f"http://127.0.0.1:{port}/v1", process.pid or 0)
    finally:
        process.terminate()
        process.join()


@contextmanager
def keepword(name: str, upstream_url: str, *flags: str) -> Iterator[Server]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with serve(f"--upstream={upstream_url}", "--judge=local", *flags, **quiet) as served:
        yield Server(name, served.url, served.process.pid, served.ops_url)


@contextmanager
def litellm(program: Path, upstream_url: str) -> Iterator[Server]:
    """One worker, with no guardrail, database or telemetry."""
    port = free_port()
    model = {"model": "openai/scripted", "api_base": upstream_url, "api_key": KEY}
    config = {
        "model_list": [{"model_name": "scripted", "litellm_params": model}],
        "general_settings": {"master_key": KEY},
        "litellm_settings": {"telemetry": False},
    }
    offline = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
    env = os.environ | {f"LITELLM_LOCAL_{name}": "True" for name in offline} | {"LITELLM_LOG": "ERROR"}
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump(config, file)
        file.flush()
        with _running([str(program), f"--config={file.name}", "--host=127.0.0.1", f"--port={port}"], port, env) as pid:
            yield Server("litellm", f"http://127.0.0.1:{port}/v1", pid)


@contextmanager
def redis() -> Iterator[str]:
    port = free_port()
    with _running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port):
        yield f"redis://127.0.0.1:{port}"
