"""A scripted upstream for all three APIs. Only the LLM is scripted: everything in front of it is real."""

import asyncio
import json
import threading
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from tests.proxy import wire

EVENT_STREAM = {"content-type": "text/event-stream"}
PATIENCE = 60


@dataclass
class Seen:
    """A request as the upstream got it."""

    method: str
    target: str
    headers: dict
    body: bytes
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def json(self):
        return json.loads(self.body)


class Pause:
    """A step of a stream that waits for the test to `resume` it."""

    def __init__(self):
        self.reached = threading.Event()
        self._resumed = threading.Event()
        self.resume = self._resumed.set

    async def __call__(self, request):
        self.reached.set()
        async with asyncio.timeout(PATIENCE):
            while not self._resumed.is_set():  # noqa: ASYNC110 (it is set from another thread)
                await asyncio.sleep(0.005)


async def die(request):
    """A step that drops the connection."""
    await asyncio.sleep(0.05)
    request.transport.close()


def events(*steps, headers=EVENT_STREAM):
    """A streamed reply. A step is bytes to write, or an async function of the request."""

    async def handler(request):
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        for step in steps:
            await (response.write(step) if isinstance(step, bytes) else step(request))
        return response

    return handler


def say(text, **more):
    """`text` in the request's own API, streamed if it asks for that. `more` is as in `wire.Chat.plain`."""

    async def handler(request):
        body, api = await request.json(), wire.for_path(request.path)
        if not body.get("stream"):
            return web.json_response(api.plain(text, **more))
        return await events(*api.stream(text, usage="stream_options" in body, **more))(request)

    return handler


def answer(body=b"", status=200, headers=None):
    """Exactly this reply."""

    async def handler(request):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        return web.Response(body=data, status=status, headers={"content-type": "application/json"} | (headers or {}))

    return handler


class ScriptedUpstream:
    """Each request takes the next reply of the script, or else `default`. A reply is a text or an aiohttp handler."""

    def __init__(self, default="Happy to help."):
        self.default = default
        self.replies = deque()
        self.seen = []
        self.origin = self.url = ""

    def script(self, *replies):
        self.replies.extend(replies)

    async def _handle(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        seen = Seen(request.method, request.raw_path, headers, await request.read())
        self.seen.append(seen)
        reply = self.replies.popleft() if self.replies else self.default
        try:
            return await (say(reply) if isinstance(reply, str) else reply)(request)
        except (asyncio.CancelledError, ConnectionError):
            seen.hung_up.set()
            raise asyncio.CancelledError from None

    @asynccontextmanager
    async def running(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
        self.origin = f"http://localhost:{runner.addresses[0][1]}"  # a name: aiohttp keeps no cookies for an address
        self.url = f"{self.origin}/v1"
        try:
            yield self
        finally:
            await runner.cleanup()
