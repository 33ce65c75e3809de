"""The conversations that `benchmarks.gateway` sends, and the scripted upstream that answers them."""

import asyncio
import json
import random
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import orjson
import uvloop
from aiohttp import web

from keepword.memory.segment import segments
from tests.proxy import wire

STAMP = b'"written_at": '
"""In a paced stream, this marks the first sentence's last token, with the time at which it was written."""
_BEFORE_STAMP, _AFTER_STAMP = 0.02, 0.1
_GOODS = ["kettle", "desk lamp", "rain jacket", "backpack", "keyboard", "yoga mat", "tent", "blender", "camera"]
_TOWNS = ["Leeds", "Austin", "Porto", "Denver", "Graz", "Perth", "Tampa", "Ghent"]
_OPENINGS = ["Thanks for waiting.", "I found it.", "Here is what I can see.", "Sure, I have checked that for you."]
_CLOSINGS = ["Shall I go ahead with anything else?", "Let me know if you would like to change it.", "Anything else?"]
_SYSTEM = (
    "You are the support agent of an online shop. Confirm each change with the customer before you make it. "
    "Refunds are accepted within 30 days of delivery. Only pending orders can be cancelled. "
    "Standard shipping takes 5 business days. Never invent information that the tools did not give you."
)


@dataclass(frozen=True)
class Case:
    key: str
    """Sent as `stop`, which every gateway passes on, so that the upstream knows what to answer."""
    messages: list[dict[str, Any]]
    reply: str


Conversation = list[Case]


def read(path: Path) -> list[Conversation]:
    """Each labelled reply of a JSON Lines file whose rows hold `messages` and `labels`."""
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        [
            Case(f"{number}.{index}", row["messages"][:index], row["messages"][index]["content"])
            for index in sorted(map(int, row["labels"]))
        ]
        for number, row in enumerate(rows)
    ]


def generate(name: str, turns: int, window: int | None = None) -> Conversation:
    """An agent that looks up one order a turn. No two replies are the same."""
    chance = random.Random(name)
    history: list[dict[str, Any]] = []
    cases = []
    for turn in range(turns):
        order, item, town = f"W{chance.randrange(10**6, 10**7)}", chance.choice(_GOODS), chance.choice(_TOWNS)
        price, days = chance.randrange(900, 40_000) / 100, chance.randrange(2, 9)
        result = json.dumps({"order": order, "item": item, "total": price, "city": town, "eta_days": days})
        history += [
            {"role": "user", "content": f"Where is my {item}? The order is {order}."},
            {"role": "assistant", "content": None, "tool_calls": [wire.Chat.call()]},
            {"role": "tool", "tool_call_id": "call_1", "content": result},
        ]
        reply = (
            f"{chance.choice(_OPENINGS)} Order {order} holds one {item} and is on its way to {town}. "
            f"The total for order {order} is ${price:.2f}, and it should arrive in {days} days. "
            f"{chance.choice(_CLOSINGS)}"
        )
        sent = history[-window:] if window else list(history)
        cases.append(Case(f"{name}.{turn}", [{"role": "system", "content": _SYSTEM}, *sent], reply))
        history.append({"role": "assistant", "content": reply})
    return cases


def run_upstream(port: int, replies: dict[str, str]) -> None:
    """Answers at once, a token a chunk. The model `paced` waits on either side of the first sentence's end."""

    async def answer(request: web.Request) -> web.StreamResponse:
        body = orjson.loads(await request.read())
        [key], dialect = body["stop"], wire.for_path(request.path)
        if not body.get("stream"):
            return web.json_response(dialect.plain(replies[key]))
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        frames = streams[dialect][key]
        if body["model"] == "paced":
            last = len(wire.tokens(first_sentence(replies[key])))
            await response.write(b"".join(frames[:last]))
            await asyncio.sleep(_BEFORE_STAMP)
            stamped = frames[last].replace(b"{", b"{%b%f, " % (STAMP, time.monotonic()), 1)
            await response.write(stamped + frames[last + 1])  # only the next token shows that a sentence has ended
            await asyncio.sleep(_AFTER_STAMP)
            frames = frames[last + 2 :]
        with suppress(ConnectionError):  # a proxy may hang up on a reply that it has rejected
            for frame in frames:
                await response.write(frame)
        return response

    streams = {each: {key: each.stream(reply) for key, reply in replies.items()} for each in wire.WIRES.values()}
    app = web.Application(client_max_size=2**26)
    app.add_routes([web.post("/v1/{path:.+}", answer)])
    web.run_app(app, host="127.0.0.1", port=port, access_log=None, print=None, loop=uvloop.new_event_loop())


def run_relay(port: int, upstream: str) -> None:
    """The least that aiohttp can do, which is the floor for any proxy built on it."""

    async def relay(request: web.Request) -> web.Response:
        async with request.app[http].post(f"{upstream}/chat/completions", data=await request.read()) as reply:
            return web.Response(body=await reply.read())

    async def build() -> web.Application:
        app = web.Application(client_max_size=2**26)
        app[http] = aiohttp.ClientSession()
        app.on_cleanup.append(lambda _: app[http].close())
        app.add_routes([web.post("/v1/chat/completions", relay)])
        return app

    http = web.AppKey("http", aiohttp.ClientSession)
    web.run_app(build(), host="127.0.0.1", port=port, access_log=None, print=None, loop=uvloop.new_event_loop())


def first_sentence(reply: str) -> str:
    return next((segment.text.rstrip() for segment in segments(reply)), "")
