"""The client's side of one request: reading its body, and writing a reply of any kind."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Final

import aiohttp
from aiohttp import web

from keepword.core.verdict import Verdict
from keepword.proxy.config import MIB
from keepword.proxy.refusal import Refusal
from keepword.proxy.upstream import end_to_end

REQUEST_ID: Final = "x-keepword-request-id"
VERDICT: Final = "x-keepword-verdict"
REASON: Final = "x-keepword-reason"


@dataclass(slots=True)
class Load:
    """What is open now."""

    requests: int = 0
    streams: int = 0


class Client:
    def __init__(self, request: web.BaseRequest, load: Load) -> None:
        self.request = request
        self.id = f"kw_{os.urandom(12).hex()}"
        self.arrived = time.time()
        self.response: web.StreamResponse | None = None
        """Set once the status line is on its way."""
        self._headers = {REQUEST_ID: self.id}
        self._load = load
        self._last_write = 0.0
        self._saw_event_id = False

    async def invite_body(self) -> None:
        if self.request.headers.get("expect", "").lower() == "100-continue":
            await self.request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")

    async def read(self, max_mb: int) -> bytes:
        chunks: list[bytes] = []
        size = 0
        if (self.request.content_length or 0) <= max_mb * MIB:
            await self.invite_body()
            try:
                while size <= max_mb * MIB:
                    if not (chunk := await self.request.content.readany()):
                        return b"".join(chunks)
                    chunks.append(chunk)
                    size += len(chunk)
            except (web.RequestPayloadError, aiohttp.http.HttpProcessingError):
                raise Refusal(400, "invalid_body", "Keepword: the body is not in its Content-Encoding.") from None
        raise Refusal(413, "request_too_large", f"Keepword: the request is over {max_mb} MiB (--max-body-mb).")

    def announce(self, verdict: Verdict | None) -> None:
        """Put the verdict in the reply's headers. None means that it is still to come."""
        self._headers[VERDICT] = verdict.outcome.value if verdict else "pending"
        if verdict and verdict.reason:
            self._headers[REASON] = verdict.reason.value

    async def begin(self, response: web.StreamResponse) -> None:
        response.headers.update(self._headers)
        self.response = response
        await response.prepare(self.request)

    async def send(self, response: web.Response) -> None:
        await self.begin(response)
        await response.write_eof()

    async def send_reply(self, reply: aiohttp.ClientResponse, body: bytes) -> None:
        headers = end_to_end(reply.headers)
        headers.popall("content-length", None)
        await self.send(web.Response(status=reply.status, body=body, headers=headers))

    @asynccontextmanager
    async def stream(self, reply: aiohttp.ClientResponse, ping_seconds: float) -> AsyncIterator[None]:
        """An event stream, kept alive while the block runs. Only whole frames may be written to it."""
        headers = end_to_end(reply.headers)
        headers.popall("content-length", None)
        response = web.StreamResponse(status=reply.status, headers=headers)
        await self.begin(response)
        self._last_write = time.monotonic()
        pinger = asyncio.create_task(self._keep_alive(ping_seconds))
        self._load.streams += 1
        try:
            yield
        finally:
            self._load.streams -= 1
            pinger.cancel()
        await response.write_eof()

    @property
    def silence(self) -> float:
        return time.monotonic() - self._last_write

    async def write(self, frames: bytes) -> None:
        if frames and self.response is not None:
            self._saw_event_id = self._saw_event_id or frames.startswith(b"id:") or b"\nid:" in frames
            self._last_write = time.monotonic()
            await self.response.write(frames)

    async def _keep_alive(self, seconds: float) -> None:
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(seconds - self.silence)
                if self.silence >= seconds:
                    # After any `id:`, the OpenAI SDK takes a blank line for an event and fails to parse it.
                    await self.write(b": ping\n" if self._saw_event_id else b": ping\n\n")
