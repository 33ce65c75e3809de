"""A support chat for `keepword demo`. The model is scripted; the proxy and the judge in front of it are real."""

import uuid
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Final

import aiohttp
from aiohttp import web

from keepword.proxy.client import REQUEST_ID
from keepword.proxy.payload import Json
from keepword.proxy.sessions import HEADER

WINDOW: Final = 4
"""How many messages the app sends, so that the first promise has left the request when it is broken."""


@dataclass(frozen=True)
class Turn:
    customer: str
    model: str
    tool_result: str | None = None
    second_try: str | None = None
    """What the model answers if it is asked to repair."""


SCRIPT: Final = (
    Turn("What is your refund policy?", "Refunds are accepted within 30 days of delivery."),
    Turn("How long does shipping take?", "Standard shipping takes 5 days."),
    Turn("And express?", "Express shipping takes 2 days."),
    Turn("What is my total?", "Your order total is $80."),
    Turn("Please apply the coupon SAVE10.", "Your order total is $72.", '{"coupon": "SAVE10", "total": 72}'),
    Turn(
        "Remind me how long I have to ask for a refund?",
        "Refunds are accepted within 45 days of delivery.",
        second_try="You have 30 days from delivery to ask for a refund.",
    ),
)


class ScriptedModel:
    def __init__(self) -> None:
        self.url = ""
        self.replies: deque[str] = deque()

    async def _answer(self, _: web.BaseRequest) -> web.Response:
        if not self.replies:
            return web.json_response({"error": {"message": "The demo's script has ended."}}, status=400)
        message = {"role": "assistant", "content": self.replies.popleft()}
        return web.json_response({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    @asynccontextmanager
    async def running(self) -> AsyncIterator["ScriptedModel"]:
        runner = web.ServerRunner(web.Server(self._answer, access_log=None))
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            self.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
            yield self
        finally:
            await runner.cleanup()


async def converse(proxy_url: str, model: ScriptedModel) -> AsyncIterator[tuple[Turn, str, str]]:
    """Play the script as an app would. Yields each turn, the text that the customer got, and the request's id."""
    history: list[Json] = []
    async with aiohttp.ClientSession(headers={HEADER: f"demo-{uuid.uuid4().hex[:8]}"}) as http:
        for turn in SCRIPT:
            model.replies = deque(filter(None, (turn.model, turn.second_try)))
            history.append({"role": "user", "content": turn.customer})
            if turn.tool_result:
                call = {"id": "call_1", "type": "function", "function": {"name": "apply_coupon", "arguments": "{}"}}
                history.append({"role": "assistant", "content": None, "tool_calls": [call]})
                history.append({"role": "tool", "tool_call_id": "call_1", "content": turn.tool_result})
            request = {"model": "scripted", "messages": history[-WINDOW:]}
            async with http.post(f"{proxy_url}/v1/chat/completions", json=request, raise_for_status=True) as reply:
                history.append((await reply.json())["choices"][0]["message"])
            yield turn, history[-1]["content"], reply.headers[REQUEST_ID]
