"""Block and repair modes for a plain reply, and what follows a rejection in any reply."""

import asyncio
import logging
import time
from collections.abc import Sequence

import aiohttp
import orjson

from keepword.core.verdict import Outcome, Reason, Verdict
from keepword.proxy.config import MIB
from keepword.proxy.exchange import Exchange
from keepword.proxy.gate import is_rejection
from keepword.proxy.payload import objs, parse, string
from keepword.proxy.refusal import Refusal, blocked
from keepword.proxy.upstream import Target, read_whole

log = logging.getLogger(__name__)

_GRAVEST_FIRST = (
    Outcome.BLOCKED,
    Outcome.REPAIRED,
    Outcome.FLAGGED,
    Outcome.SUSPECTED,
    Outcome.UNCHECKED,
    Outcome.PASS,
)


async def plain(exchange: Exchange, reply: aiohttp.ClientResponse) -> None:
    dialect, client = exchange.dialect, exchange.client
    body = await read_whole(reply, exchange.services.config.max_body_mb * MIB)
    started = time.perf_counter()
    answer = parse(body) or {}
    reply_id, choices = string(answer.get("id")), dialect.choices(answer)
    await exchange.wait_for(exchange.earlier_turn)
    if len(choices) == 1:
        verdicts = [await exchange.check(choices[0])]
    else:
        verdicts = await asyncio.gather(*map(exchange.check, choices))
        verdicts = verdicts or [exchange.review.unchecked("", Reason.UNSUPPORTED)]
    gravest = min(verdicts, key=lambda verdict: _GRAVEST_FIRST.index(verdict.outcome))
    client.announce(gravest)
    exchange.added_seconds += time.perf_counter() - started
    try:
        if is_rejection(gravest):
            await amend(exchange, reply_id, [string(item.get("id")) for item in objs(answer.get("output"))], gravest)
            if gravest.outcome is Outcome.BLOCKED and (exchange.policy.block_style == "error" or not choices):
                raise blocked(gravest.text)
            for index, verdict in enumerate(verdicts):
                if is_rejection(verdict):
                    refusal = verdict.outcome is Outcome.BLOCKED and dialect.schema is not None
                    dialect.replace(answer, index, verdict.text, refusal=refusal)
            body = orjson.dumps(answer)
        await client.send_reply(reply, body)
        if choices:
            exchange.remember_later(reply_id, verdicts)
    finally:
        for index, verdict in enumerate(verdicts):
            exchange.record(index, verdict)


async def amend(exchange: Exchange, reply_id: str, item_ids: Sequence[str], verdict: Verdict) -> None:
    """See to it, before the client can ask again, that its next turn does not build on a text that it never got."""
    await exchange.save_link(reply_id, verdict)
    if exchange.dialect.thread:
        try:
            async with asyncio.timeout(exchange.policy.deadlines.judge):
                await _amend_conversation(exchange, item_ids, verdict.text)
        except (Refusal, TimeoutError):
            log.warning("request %s: the provider's conversation may still hold a rejected reply", exchange.client.id)


async def _amend_conversation(exchange: Exchange, item_ids: Sequence[str], text: str) -> None:
    target = exchange.target
    url = target.url.parent / "conversations" / exchange.dialect.thread / "items"
    headers = target.headers.copy()
    for name in ("content-length", "idempotency-key"):
        headers.popall(name, None)
    said = orjson.dumps({"items": [{"type": "message", "role": "assistant", "content": text}]})
    steps = [*(("DELETE", url / item, None) for item in reversed(item_ids) if item), ("POST", url, said)]
    for method, step_url, body in steps:
        step = Target(step_url.with_query(target.url.query), headers, target.proxy)
        async with await exchange.services.pool.send(method, step, body) as answer:
            if not answer.ok:
                raise Refusal(answer.status, "amendment_refused", "the provider refused to change its conversation")
