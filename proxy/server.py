"""Start-up, the two listeners, and shutdown."""

import asyncio
import logging
import os
import signal
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Final

from aiohttp import web
from yarl import URL

from keepword.core.errors import InputError
from keepword.firewall import Engine, Settings
from keepword.policies.watcher import PolicyWatcher
from keepword.proxy import ops
from keepword.proxy.config import Config
from keepword.proxy.events import Observer
from keepword.proxy.gateway import Gateway
from keepword.proxy.logs import VerdictLog
from keepword.proxy.operator.app import Operator
from keepword.proxy.operator.config import OperatorConfig
from keepword.proxy.routes import Routes
from keepword.proxy.services import PolicyFor
from keepword.proxy.upstream import MAX_HEADER_BYTES

log = logging.getLogger(__name__)

DRAIN_SECONDS: Final = 60.0
"""How long open requests may take to finish at shutdown."""
BACKLOG: Final = 2048
"""Connections that may wait to be accepted. A burst overflows aiohttp's 128."""


@dataclass
class Running:
    gateway: Gateway
    url: str = ""
    ops_url: str = ""
    ready: bool = False


@asynccontextmanager
async def listen(
    config: Config,
    engine: Engine,
    policy_for: PolicyFor,
    observers: Sequence[Observer] = (),
    operator: Operator | None = None,
) -> AsyncIterator[Running]:
    """Serve until the block ends; then finish open requests and background work. Port 0 takes any free port."""
    running = Running(Gateway(config, engine, policy_for, observers))
    async with AsyncExitStack() as stack:
        ops_app = ops.build(lambda: running.ready)
        if operator:
            await stack.enter_async_context(operator.running())
            running.gateway.observers.append(operator.recorder.observe)
            ops_app.add_routes(operator.routes(running.gateway.services))
        ops_runner = web.AppRunner(ops_app, access_log=None)
        stack.push_async_callback(ops_runner.cleanup)
        stack.push_async_callback(running.gateway.aclose)
        server = web.Server(
            running.gateway.handle,
            handler_cancellation=True,
            access_log=None,
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
        )
        runner = web.ServerRunner(server, shutdown_timeout=DRAIN_SECONDS)
        stack.push_async_callback(runner.cleanup)
        running.ops_url = await _bind(ops_runner, config.ops_host, config.ops_port, "--ops-port")
        running.url = await _bind(runner, config.host, config.port, "--port")
        running.ready = True
        try:
            yield running
        finally:
            running.ready = False


async def _bind(runner: web.BaseRunner, host: str, port: int, flag: str) -> str:
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port, backlog=BACKLOG).start()
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise InputError(f"cannot listen on {host}:{port} ({why}): change {flag} or its host") from error
    return str(URL.build(scheme="http", host=host, port=runner.addresses[0][1]))


async def serve(config: Config, settings: Settings, policies: PolicyWatcher, operating: OperatorConfig) -> None:
    """Serve until SIGINT or SIGTERM."""
    Routes(config)  # a bad URL is reported before the models load
    async with AsyncExitStack() as stack:
        verdict_log = stack.enter_context(VerdictLog(with_text=operating.log_text).running())
        engine = await stack.enter_async_context(Engine(settings))
        operator = Operator(operating, engine, policies)
        running = await stack.enter_async_context(listen(config, engine, policies.policy_for, [verdict_log], operator))
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        _announce(running, config, settings, policies.policy_for)
        operating.announce(running.ops_url)
        await stop.wait()
        log.info("finishing %d open requests", running.gateway.load.requests)


def _announce(running: Running, config: Config, settings: Settings, policy_for: PolicyFor) -> None:
    log.info("Keepword is in %s mode. Probes are at %s", policy_for("", "").mode, running.ops_url)
    if config.upstream:
        log.info("OpenAI clients: base_url=%s/v1", running.url)
    if config.anthropic_upstream:
        log.info("Anthropic clients: base_url=%s", running.url)
    if settings.judge == "upstream":
        log.info(
            "Doubtful replies are judged by the upstream, with the caller's model and key: up to %d extra calls a "
            "minute for each tenant. --judge local makes none.",
            settings.judge_calls_per_minute,
        )
