"""Monitor mode: deliver at once, and read the reply only afterwards."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Final

import aiohttp

from keepword.core.verdict import Reason
from keepword.proxy import sse
from keepword.proxy.config import MIB
from keepword.proxy.exchange import Exchange
from keepword.proxy.refusal import Refusal, upstream_broke
from keepword.proxy.transcript import Copy, Reply, read_answer
from keepword.proxy.upstream import read_some, read_whole

HEAD_START: Final = 0.003
"""Seconds between delivery and the check. An app on the same cores would otherwise read its reply only after it."""


async def plain(exchange: Exchange, reply: aiohttp.ClientResponse) -> None:
    body = await read_whole(reply, exchange.services.config.max_body_mb * MIB)
    exchange.client.announce(None)
    await exchange.client.send_reply(reply, body)
    _check_later(exchange, partial(read_answer, exchange.dialect, body))


async def stream(exchange: Exchange, reply: aiohttp.ClientResponse) -> None:
    config = exchange.services.config
    copy = Copy(exchange.dialect, config.max_held_mb * MIB)
    exchange.client.announce(None)
    async with exchange.client.stream(reply, config.ping_seconds):
        try:
            await _forward(exchange, reply, copy)
        finally:
            _check_later(exchange, None if copy.too_long else copy.read)


async def _forward(exchange: Exchange, reply: aiohttp.ClientResponse, copy: Copy) -> None:
    """Only whole frames go out, so that a keep-alive or an error event can follow at any time."""
    client = exchange.client
    framer = sse.Framer(exchange.services.config.max_body_mb * MIB)
    problem = None
    try:
        while data := await read_some(reply):
            await client.write(frames := framer.whole(data))
            copy.add(frames)
    except Refusal as refusal:
        problem = refusal
    if not problem and (rest := framer.close()):
        await client.write(rest)
        copy.add(rest)
    if not copy.is_final:
        said = copy.read(codec := exchange.dialect.codec())
        if not said.failed and (problem or not said.whole):
            await client.write(codec.error(problem or upstream_broke()))


def _check_later(exchange: Exchange, read: Callable[[], Reply] | None) -> None:
    if read is None or not exchange.services.tasks.spawn(_check(exchange, read)):
        exchange.record(0, exchange.review.unchecked("", Reason.OVERLOAD if read else Reason.TOO_LONG))


async def _check(exchange: Exchange, read: Callable[[], Reply]) -> None:
    await asyncio.sleep(HEAD_START)
    reply = read()
    if link := await exchange.find_link(reply.id):
        exchange.open(link)
    earlier = exchange.earlier_turn
    exchange.claim_session()
    await exchange.wait_for(earlier)
    said = {index: choice for index, choice in reply.choices.items() if reply.whole or choice.text}
    verdicts = {index: await exchange.check(choice) for index, choice in said.items()}
    if reply.whole:
        await exchange.remember(reply.id, list(verdicts.values()))
        verdicts = verdicts or {0: exchange.review.unchecked("", Reason.UNSUPPORTED)}
    else:
        await exchange.remember(reply.id, (), [choice.text for choice in said.values()])
    for index, verdict in verdicts.items():
        exchange.record(index, verdict)
