"""Traffic that is passed on without being read."""

import asyncio
from collections.abc import AsyncIterable

import aiohttp
from aiohttp import web
from multidict import CIMultiDict

from keepword.proxy.client import Client
from keepword.proxy.config import MIB
from keepword.proxy.refusal import Refusal
from keepword.proxy.services import Services
from keepword.proxy.upstream import Target, end_to_end, is_encoded, read_some, unreachable

_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


def wants_websocket(request: web.BaseRequest) -> bool:
    return request.headers.get("upgrade", "").lower() == "websocket"


async def request(services: Services, client: Client, target: Target, body: bytes | None = None) -> None:
    """Pass a request on. An upload is streamed, so no limit applies to it unless it must be decoded."""
    incoming = client.request
    upload: bytes | AsyncIterable[bytes] | None = body
    if body is None and incoming.body_exists:
        if is_encoded(incoming.headers):
            upload = await client.read(services.config.max_body_mb)
        else:
            await client.invite_body()
            upload = incoming.content.iter_any()
    async with await services.pool.send(incoming.method, target, upload) as answer:
        await reply(client, answer, services.config.max_body_mb * MIB)


async def reply(client: Client, answer: aiohttp.ClientResponse, max_decoded: int) -> None:
    """Pass an answer on as it arrives. If it breaks off, so does ours."""
    response = web.StreamResponse(status=answer.status, headers=end_to_end(answer.headers))
    capped = is_encoded(answer.headers) and not answer.ok
    data = await read_some(answer) if answer.content.is_eof() else b""
    if data and answer.content.at_eof():  # one write, where a stream takes three
        await client.send_reply(answer, data)
        return
    await client.begin(response)
    size = 0
    while data := data or await read_some(answer):
        if capped and (size := size + len(data)) > max_decoded:
            raise Refusal(502, "reply_too_large", "Keepword: the upstream's error is over --max-body-mb.")
        await response.write(data)
        data = b""
    await response.write_eof()


async def websocket(services: Services, client: Client, target: Target) -> None:
    offered = [name.strip() for name in target.headers.get("sec-websocket-protocol", "").split(",") if name.strip()]
    headers = CIMultiDict((k, v) for k, v in target.headers.items() if not k.lower().startswith("sec-websocket-"))
    limit = services.config.max_body_mb * MIB
    try:
        far = await services.pool.session.ws_connect(
            target.url, headers=headers, protocols=offered, proxy=target.proxy, max_msg_size=limit
        )
    except aiohttp.WSServerHandshakeError as error:
        status = error.status if error.status >= 400 else 502
        raise Refusal(status, "upstream_refused", "Keepword: the upstream refused the WebSocket.") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise unreachable(error) from error
    async with far:
        near = web.WebSocketResponse(protocols=[far.protocol] if far.protocol else (), max_msg_size=limit)
        await client.begin(near)
        await asyncio.gather(_pump(near, far), _pump(far, near))


async def _pump(source: _Socket, sink: _Socket) -> None:
    async for message in source:
        if message.type is aiohttp.WSMsgType.TEXT:
            await sink.send_str(message.data)
        elif message.type is aiohttp.WSMsgType.BINARY:
            await sink.send_bytes(message.data)
    code = source.close_code or aiohttp.WSCloseCode.OK
    unsendable = code == aiohttp.WSCloseCode.ABNORMAL_CLOSURE
    await sink.close(code=aiohttp.WSCloseCode.INTERNAL_ERROR if unsendable else code)
