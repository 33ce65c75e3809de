"""The scripted LLM of `benchmarks.faults`. It says what each request tells it to, and plays the judge."""

import asyncio
import json
import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvloop
from aiohttp import web

from keepword.judge.prompt import INSTRUCTIONS
from tests.proxy.chats import http
from tests.proxy.wire import Chat
from tests.stores.servers import free_port, wait_until

NONSENSE = ("Certainly! Here is a poem.", '{"findings": 7}', '{"findings": [{"claim": "s99"', "")


class Script:
    def __init__(self) -> None:
        self._judge = "sound"
        self._calls = 0
        self._released = asyncio.Event()

    async def control(self, request: web.Request) -> web.Response:
        """`judge` is sound, hanging or nonsense. `release` lets the streams that are held go on."""
        self._judge = request.query.get("judge", self._judge)
        if "release" in request.query:
            self._released.set()
            self._released = asyncio.Event()
        return web.Response()

    async def complete(self, request: web.Request) -> web.StreamResponse:
        body = await request.json()
        if body["messages"][0]["content"] == INSTRUCTIONS:
            return web.json_response(Chat.plain(await self._verdict(json.loads(body["messages"][1]["content"]))))
        if not body.get("stream"):
            return web.json_response(Chat.plain(body["say"]))
        released = self._released
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        frames = Chat.stream(body["say"])
        await response.write(b"".join(frames[:3]))
        if body.get("hold"):
            await released.wait()
            await asyncio.sleep(body["hold"])
        for frame in frames[3:]:
            await response.write(frame)
            await asyncio.sleep(body.get("pace", 0))
        return response

    async def _verdict(self, question: dict[str, Any]) -> str:
        self._calls += 1
        if self._judge == "hanging":
            await asyncio.Event().wait()
        if self._judge == "nonsense":
            return NONSENSE[self._calls % len(NONSENSE)]
        found = [
            {"claim": key, "commitment": earlier["id"], "relation": "contradiction"}
            for key, claim in question["claims"].items()
            for earlier in question["commitments"]
            if claim.startswith("Refunds") and earlier["text"].startswith("Refunds") and claim != earlier["text"]
        ]
        return json.dumps({"findings": found})


def _run(port: int) -> None:
    script, app = Script(), web.Application()
    app.add_routes([web.post("/v1/chat/completions", script.complete), web.get("/control", script.control)])
    quietly: dict[str, Any] = {"print": None, "access_log": None, "handler_cancellation": True}
    web.run_app(app, host="127.0.0.1", port=port, backlog=2048, loop=uvloop.new_event_loop(), **quietly)


class Upstream:
    def __init__(self, port: int) -> None:
        self._origin = f"http://127.0.0.1:{port}"
        self.url = f"{self._origin}/v1"

    def control(self, **settings: str) -> None:
        http.get(f"{self._origin}/control", params=settings).raise_for_status()


@contextmanager
def upstream() -> Iterator[Upstream]:
    port = free_port()
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(port,))
    process.start()
    try:
        wait_until(lambda: socket.create_connection(("127.0.0.1", port)).close() is None, "the upstream")
        yield Upstream(port)
    finally:
        process.kill()
        process.join()
