"""Block and repair modes for a stream: the I/O around the gate."""

import time
from typing import Final

import aiohttp
from msgspec.structs import replace

from keepword.core.verdict import Outcome, Reason, Verdict
from keepword.firewall import Draft
from keepword.proxy.config import MIB
from keepword.proxy.dialects.base import PARAGRAPH, Choice
from keepword.proxy.enforce import amend
from keepword.proxy.exchange import Exchange
from keepword.proxy.gate import Decide, Gate, Lane, is_rejection
from keepword.proxy.refusal import Refusal, upstream_broke
from keepword.proxy.sse import Frame, Framer
from keepword.proxy.upstream import read_some

PING_PATIENCE: Final = 1.0
"""Seconds of silence after which the upstream's keep-alives overtake held text. Until then they keep their place."""


async def stream(exchange: Exchange, reply: aiohttp.ClientResponse) -> None:
    exchange.client.announce(None)
    gated = _GatedStream(exchange)
    async with exchange.client.stream(reply, exchange.services.config.ping_seconds):
        try:
            await gated.run(reply)
        finally:
            gated.conclude()


class _GatedStream:
    def __init__(self, exchange: Exchange) -> None:
        config = exchange.services.config
        self._exchange = exchange
        self._client = exchange.client
        self._codec = exchange.dialect.codec()
        self._structured = exchange.dialect.schema is not None
        self._framer = Framer(config.max_body_mb * MIB)
        self._gate = Gate(
            self._codec,
            structured=self._structured,
            as_error=exchange.policy.block_style == "error",
            max_held=config.max_held_mb * MIB,
        )
        self._drafts: dict[Lane, Draft] = {}
        self._textless: list[Lane] = []
        self._concluded = False

    async def run(self, reply: aiohttp.ClientResponse) -> None:
        gate, codec = self._gate, self._codec
        await self._exchange.wait_for(self._exchange.earlier_turn)
        problem = await self._read(reply)
        if rejected := [lane.verdict for lane in self._drafts if lane.verdict and is_rejection(lane.verdict)]:
            await amend(self._exchange, codec.reply_id, codec.item_ids(), rejected[0])
        if gate.failed:
            return
        if not gate.complete or (problem and not gate.final and not gate.replaced):
            await self._client.write(codec.error(problem or upstream_broke()))
            return
        if gate.replaced:
            await self._client.write(codec.close())
        await self._account_for_textless()

    async def _read(self, reply: aiohttp.ClientResponse) -> Refusal | None:
        """Put the upstream's stream through the gate. Returns what broke it off, if anything did."""
        try:
            while not self._has_enough and (data := await read_some(reply)):
                await self._take(self._framer.feed(data))
                if self._gate.final and not self._gate.replaced:  # the next turn may come before the connection ends
                    await self._account_for_textless()
                    self.conclude()
        except Refusal as refusal:
            return refusal
        if not self._has_enough and (rest := self._framer.close()):
            await self._take([rest])
        return None

    @property
    def _has_enough(self) -> bool:
        gate = self._gate
        if gate.failed and gate.replaced and self._exchange.dialect.thread:
            return gate.final  # only a finished reply can be taken out of the provider's conversation
        return gate.failed or (bool(gate.replaced) and (gate.final or not self._codec.needs_end))

    def _feed(self, frames: list[bytes]) -> tuple[set[Lane], set[Lane]]:
        """Returns the lanes that have a new sentence, and those that have ended."""
        grown, ended = set(), set()
        for raw in frames:
            for command in self._gate.feed(Frame(raw)):
                lane = command.lane
                if lane not in self._drafts:
                    self._drafts[lane] = self._exchange.review.draft(structured=self._structured)
                if isinstance(command, Decide):
                    ended.add(lane)
                elif self._drafts[lane].add(command.text):
                    grown.add(lane)
        return grown, ended

    async def _take(self, frames: list[bytes]) -> None:
        started, gate = time.perf_counter(), self._gate
        grown, ended = self._feed(frames)
        await self._client.write(gate.release())
        rejected = set()
        for lane, draft in self._drafts.items():
            if lane.choice not in rejected and lane in grown:
                lane.cleared = await draft.advance()
                await self._client.write(gate.release())
            if lane.choice not in rejected and (lane in ended or (lane in grown and draft.settled)):
                lane.verdict = await draft.finish()
                await self._client.write(gate.release())
            if is_rejection(lane.verdict):
                rejected.add(lane.choice)
        await self._client.write(gate.release_failure())
        if self._client.silence > PING_PATIENCE:
            await self._client.write(gate.release_ping())
        self._exchange.added_seconds += time.perf_counter() - started

    async def _account_for_textless(self) -> None:
        if not self._gate.choices and not self._textless:  # the stream was in a shape that no dialect knows
            unknown = Verdict(outcome=Outcome.UNCHECKED, reason=Reason.UNSUPPORTED, text="", original="")
            self._textless.append(Lane(0, verdict=unknown))
        for choice in set(self._gate.choices) - {lane.choice for lane in (*self._drafts, *self._textless)}:
            verdict = await self._exchange.check(Choice("", choice in self._gate.calls_tools))
            self._textless.append(Lane(choice, verdict=verdict, delivered=True))

    def conclude(self) -> None:
        """Report the verdicts and remember what the client got, however the stream has ended."""
        if self._concluded:
            return
        self._concluded = True
        lanes = [*self._drafts, *self._textless]
        by_choice: dict[int, Verdict] = {}
        for lane in lanes:
            if (verdict := lane.verdict) and lane.delivered:
                if before := by_choice.get(lane.choice):  # text on both sides of a tool call is one turn
                    text, original = (
                        before.text + PARAGRAPH + verdict.text,
                        before.original + PARAGRAPH + verdict.original,
                    )
                    verdict = replace(verdict, text=text, original=original)
                by_choice[lane.choice] = verdict
        delivered = list(by_choice.values())
        cut = [lane.sent_text for lane in self._drafts if not lane.delivered]
        self._exchange.remember_later(self._codec.reply_id, delivered, cut)
        for lane in lanes:
            if lane.verdict:
                self._exchange.record(lane.choice, lane.verdict)
