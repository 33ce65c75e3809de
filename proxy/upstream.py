"""Where a request goes, with which headers, and the connections that carry it."""

import urllib.request
from collections.abc import AsyncIterable, Mapping
from dataclasses import dataclass
from typing import Final

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, MultiMapping
from yarl import URL

from keepword.core.providers import http_url
from keepword.proxy.access import CREDENTIAL_HEADERS
from keepword.proxy.config import is_loopback
from keepword.proxy.refusal import Refusal, upstream_broke

CONNECT_SECONDS: Final = 10
SILENCE_SECONDS: Final = 3600
"""Reasoning models think for many minutes. The client's own timeout comes first; this one frees what is left."""
MAX_HEADER_BYTES: Final = 65_536
"""Identity providers' tokens outgrow aiohttp's 8 KiB."""
_HOP_BY_HOP: Final = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te", "trailer"}
    | {"transfer-encoding", "upgrade", "host", "expect", "accept-encoding", "alt-svc"}
)
_DECODED: Final = frozenset({"gzip", "deflate", "br", "zstd"})
_ACCOUNT_HEADERS: Final = ("openai-organization", "openai-project")


def end_to_end(headers: MultiMapping[str]) -> CIMultiDict[str]:
    """The headers to pass on, in either direction, with a body that aiohttp has decoded."""
    dropped = _HOP_BY_HOP
    if is_encoded(headers):
        dropped = dropped | {"content-encoding", "content-length"}
    if (named := headers.get("connection", "keep-alive").lower()) != "keep-alive":
        dropped = dropped | set(map(str.strip, named.split(",")))
    return CIMultiDict(
        [
            (k, v)
            for k, v in headers.items()
            if (name := k.lower()) not in dropped and not name.startswith("x-keepword-")
        ]
    )


def is_encoded(headers: Mapping[str, str]) -> bool:
    return headers.get("content-encoding", "").lower() in _DECODED


@dataclass(frozen=True, slots=True)
class Target:
    url: URL
    headers: CIMultiDict[str]
    proxy: str | None


class Upstream:
    def __init__(self, url: str, key: str | None, *, anthropic: bool, own_clients: bool) -> None:
        """With `own_clients`, callers hold our keys, which are not for the upstream to see."""
        base = http_url(url, "--anthropic-upstream" if anthropic else "--upstream")
        self.key = key
        self._origin = str(base.with_path(""))
        self._query = base.raw_query_string
        self._path = base.raw_path.rstrip("/")
        self._anthropic = anthropic
        self._strips_credentials = own_clients or bool(key)
        self._azure = (base.host or "").endswith(".azure.com")
        direct = is_loopback(base.host or "") or urllib.request.proxy_bypass(base.host or "")
        self._proxy = None if direct else urllib.request.getproxies().get(base.scheme)

    def target(self, request: web.BaseRequest) -> Target:
        query = "&".join(filter(None, (request.rel_url.raw_query_string, self._query)))
        url = self._origin + self._upstream_path(request.rel_url.raw_path) + (f"?{query}" if query else "")
        headers = end_to_end(request.headers)
        if self._strips_credentials:
            azure = self._azure or "api-key" in headers
            for name in (*CREDENTIAL_HEADERS, *_ACCOUNT_HEADERS):
                headers.popall(name, None)
            if self.key and self._anthropic:
                headers["x-api-key"] = self.key
            elif self.key and azure:
                headers["api-key"] = self.key
            elif self.key:
                headers["authorization"] = f"Bearer {self.key}"
        return Target(URL(url, encoded=True), headers, self._proxy)

    def _upstream_path(self, path: str) -> str:
        """Our `/v1` stands for an OpenAI base URL, and our root for an Anthropic base URL or an Azure endpoint."""
        if self._anthropic:
            return self._path.removesuffix("/v1") + path
        if path.startswith("/openai/"):
            return self._path.removesuffix("/v1").partition("/openai")[0] + path
        return self._path + (path.removeprefix("/v1") if path.startswith("/v1/") else path)


class Pool:
    """The connections for clients' traffic. Our own LLM calls have others, so neither can starve the other."""

    def __init__(self) -> None:
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS, sock_read=SILENCE_SECONDS),
            skip_auto_headers=("user-agent", "content-type", "accept"),
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
            middlewares=(_keep_websockets_here,),
        )

    async def send(self, method: str, to: Target, body: bytes | AsyncIterable[bytes] | None) -> aiohttp.ClientResponse:
        if isinstance(body, bytes):
            to.headers.popall("content-length", None)
        try:
            return await self.session.request(
                method, to.url, headers=to.headers, data=body, allow_redirects=False, proxy=to.proxy, middlewares=()
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise unreachable(error) from error


async def _keep_websockets_here(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """`ws_connect` has no switch for redirects, and would take the caller's key to wherever one points."""
    response = await send(request)
    if 300 <= response.status < 400 and "upgrade" in request.headers:
        response.close()
        raise aiohttp.TooManyRedirects(response.request_info, ())
    return response


def unreachable(error: Exception) -> Refusal:
    message = f"Keepword: the upstream did not answer ({type(error).__name__}). Check the proxy's --upstream."
    return Refusal(502, "upstream_unreachable", message)


async def read_some(reply: aiohttp.ClientResponse) -> bytes:
    """Whatever has arrived of a reply, or nothing at its end."""
    try:
        return await reply.content.readany()
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError) as error:
        raise upstream_broke() from error


async def read_whole(reply: aiohttp.ClientResponse, limit: int) -> bytes:
    chunks, size = [], 0
    while chunk := await read_some(reply):
        chunks.append(chunk)
        if (size := size + len(chunk)) > limit:
            raise Refusal(502, "reply_too_large", "Keepword: the upstream's reply is over --max-body-mb.")
    return b"".join(chunks)
