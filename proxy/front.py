"""The port for client traffic, and how it closes without costing a request."""

import asyncio
import logging
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Final

from aiohttp import web

from keepword.proxy.gateway import Gateway
from keepword.proxy.sockets import BACKLOG, Stopping
from keepword.proxy.upstream import MAX_HEADER_BYTES

log = logging.getLogger(__name__)

POLL_SECONDS: Final = 0.02


class Front:
    def __init__(self, gateway: Gateway, on_response: Callable[[int], None]) -> None:
        self.ready = False
        self.hurried = False
        """Set it to stop waiting for open requests."""
        self._gateway = gateway
        self._on_response = on_response

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        response = await self._gateway.handle(request)
        if response.prepared:
            self._on_response(response.status)
        return response

    @asynccontextmanager
    async def serving(self, listener: socket.socket, stopping: Stopping) -> AsyncIterator[None]:
        limits: dict[str, Any] = {"max_line_size": MAX_HEADER_BYTES, "max_field_size": MAX_HEADER_BYTES}
        server = web.Server(self._handle, handler_cancellation=True, access_log=None, **limits)
        make_request = server.request_factory
        # Once we are unready, each reply says `Connection: close`, so that the client's next one goes elsewhere.
        server.request_factory = lambda message, *rest: make_request(
            message if self.ready else message._replace(should_close=True), *rest
        )
        runner = web.ServerRunner(server, shutdown_timeout=POLL_SECONDS)
        await runner.setup()
        try:
            await (site := web.SockSite(runner, listener, backlog=BACKLOG)).start()
            self.ready = True
            yield
            self.ready = False
            await self._wait(stopping.linger_seconds, lambda: True)
            await site.stop()
            # aiohttp's own wait stops reading first, which would strand a request that is still being uploaded.
            await self._wait(stopping.drain_seconds, lambda: self._is_busy(server))
            if left := self._gateway.load.requests:
                log.warning("Breaking off %d open requests", left)
        finally:
            self.ready = False
            await runner.cleanup()

    def _is_busy(self, server: web.Server) -> bool:
        unsent = (each.transport.get_write_buffer_size() for each in server.connections if each.transport)
        return bool(self._gateway.load.requests or any(unsent))

    async def _wait(self, seconds: float, while_true: Callable[[], bool]) -> None:
        deadline = time.monotonic() + seconds
        while while_true() and not self.hurried and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
