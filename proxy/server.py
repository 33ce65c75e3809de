"""One process's two listeners, and all that runs behind them."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Final

from aiohttp import web

from keepword.firewall import Engine, Settings
from keepword.policies.watcher import PolicyWatcher
from keepword.proxy import ops
from keepword.proxy.config import Config
from keepword.proxy.events import Observer
from keepword.proxy.front import Front
from keepword.proxy.gateway import Gateway
from keepword.proxy.logs import VerdictLog
from keepword.proxy.metrics import Metrics
from keepword.proxy.operator.app import Operator
from keepword.proxy.operator.config import OperatorConfig
from keepword.proxy.services import PolicyFor
from keepword.proxy.sockets import Sockets, Stopping, bound, url_of

log = logging.getLogger(__name__)

OPS_CLOSE_SECONDS: Final = 2.0


@dataclass(frozen=True)
class Running:
    gateway: Gateway
    front: Front
    url: str
    ops_url: str


@asynccontextmanager
async def listen(
    config: Config,
    engine: Engine,
    policy_for: PolicyFor,
    observers: Sequence[Observer] = (),
    operator: Operator | None = None,
    *,
    sockets: Sockets | None = None,
    stopping: Stopping | None = None,
) -> AsyncIterator[Running]:
    """Serve until the block ends; then finish open requests and background work. Port 0 takes any free port."""
    async with AsyncExitStack() as stack:
        sockets = sockets or stack.enter_context(bound(config))
        gateway = Gateway(config, engine, policy_for, observers)
        metrics = Metrics(gateway, lambda: bool(operator and operator.policies.stale))
        await stack.enter_async_context(metrics.running())
        front = Front(gateway, metrics.count_response)
        ops_app = ops.build(lambda: front.ready, metrics)
        if operator:
            await stack.enter_async_context(operator.running())
            gateway.observers.append(operator.recorder.observe)
            ops_app.add_routes(operator.routes(gateway.services))
        ops_runner = web.AppRunner(ops_app, access_log=None, shutdown_timeout=OPS_CLOSE_SECONDS)
        await ops_runner.setup()
        stack.push_async_callback(ops_runner.cleanup)
        stack.push_async_callback(gateway.aclose)
        urls = url_of(sockets.clients, config.host), url_of(sockets.ops, config.ops_host)
        await stack.enter_async_context(front.serving(sockets.clients, stopping or Stopping()))
        await web.SockSite(ops_runner, sockets.ops).start()  # last, or a worker that is starting would answer unready
        yield Running(gateway, front, *urls)


async def serve(
    config: Config,
    settings: Settings,
    policies: PolicyWatcher,
    operating: OperatorConfig,
    stopping: Stopping,
    sockets: Sockets,
    on_ready: Callable[[], None],
) -> None:
    """Serve until SIGINT or SIGTERM. Only SIGINT can hurry the end: process managers may send SIGTERM twice."""
    stop = asyncio.Event()
    async with AsyncExitStack() as stack:
        verdict_log = stack.enter_context(VerdictLog(with_text=operating.log_text).running())
        engine = await stack.enter_async_context(Engine(settings))
        operator = Operator(operating, engine, policies)
        running = await stack.enter_async_context(
            listen(config, engine, policies.policy_for, [verdict_log], operator, sockets=sockets, stopping=stopping)
        )

        def interrupt() -> None:
            running.front.hurried = stop.is_set()
            stop.set()

        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        asyncio.get_running_loop().add_signal_handler(signal.SIGINT, interrupt)
        on_ready()
        await stop.wait()
        log.info("Stopping, once %d open requests have finished", running.gateway.load.requests)
