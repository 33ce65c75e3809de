"""The operator's port. It is kept apart from client traffic, so that it need not be exposed with it."""

from collections.abc import Callable

from aiohttp import web

from keepword.proxy.metrics import Metrics


def build(is_ready: Callable[[], bool], metrics: Metrics) -> web.Application:
    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        return web.Response(text="ready\n") if is_ready() else web.Response(status=503, text="not ready\n")

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics.handle)])
    return app
