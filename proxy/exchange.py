"""One checked request: its place in memory, its review, and what is kept of its reply."""

import asyncio
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from keepword.core.conversation import LATEST, Conversation, Message
from keepword.core.errors import InputError
from keepword.core.verdict import Reason, Verdict
from keepword.firewall import Review
from keepword.policies.schema import Policy
from keepword.proxy import links
from keepword.proxy.client import Client
from keepword.proxy.dialects.base import Choice, Dialect
from keepword.proxy.events import Record, publish
from keepword.proxy.own_calls import OwnCalls
from keepword.proxy.services import Services
from keepword.proxy.sessions import Session
from keepword.proxy.upstream import Target


@dataclass(eq=False)
class Exchange:
    services: Services
    client: Client
    dialect: Dialect
    target: Target
    tenant: str
    session: Session
    policy: Policy
    added_seconds: float = 0.0
    readable: bool = field(init=False, default=True)
    conversation: Conversation = field(init=False)
    review: Review = field(init=False)

    def open(self, link: links.Link | None = None) -> None:
        """Read the request, and start its review."""
        dialect, session, borrowed = self.dialect, self.session.id, self.session.borrowed
        messages: tuple[Message, ...] = ()
        try:
            messages = dialect.messages()
        except InputError:  # it is for the upstream to say whether the request is valid
            self.readable = False
        after = LATEST if dialect.thread or dialect.previous else None
        if link and (borrowed or session in (None, link.session)):
            session, borrowed, after = link.session, False, link.turn
        elif session is None and dialect.stored:
            session = self.client.id  # the first turn of what may become a chain
        self.conversation = Conversation(messages, session, self.tenant, borrowed, after)
        own = OwnCalls(self.services.sdks[dialect.llm.sdk], dialect, self.target)
        self.review = self.services.engine.review(self.conversation, self.policy, upstream=own, rewrite=own.rewrite)

    async def find_link(self) -> links.Link | None:
        if not self.dialect.previous:
            return None
        await self.wait_for(self.services.tasks.writer(self._key(links.name(self.dialect.previous))))
        with suppress(TimeoutError):
            async with asyncio.timeout(2 * self.policy.deadlines.store):  # two round trips
                return await links.load(self.services.engine.store, self.tenant, self.dialect.previous)
        return None

    @property
    def earlier_turn(self) -> asyncio.Task[object] | None:
        """The task that is still remembering this session's last reply: a quick client can outrun it."""
        return self.services.tasks.writer(self._key(self.conversation.session))

    async def wait_for(self, writer: asyncio.Task[object] | None) -> None:
        if writer:
            await asyncio.wait([writer], timeout=self.policy.deadlines.local)

    def claim_session(self) -> None:
        """Make the session's next turn wait for the current task."""
        if self.conversation.session:
            self.services.tasks.claim(self._key(self.conversation.session))

    def claim_reply(self, reply_id: str) -> None:
        """Make a turn that continues from this reply wait for the current task."""
        if reply_id and self.dialect.stored and reply_id != self.dialect.previous:
            self.services.tasks.claim(self._key(links.name(reply_id)))

    def _key(self, name: str | None) -> Hashable:
        return (self.tenant, name)

    async def check(self, choice: Choice) -> Verdict:
        if not self.readable:
            return self.review.unchecked(choice.text, Reason.UNSUPPORTED)
        if choice.calls_tools and not choice.text.strip():
            return self.review.unchecked(choice.text, Reason.TOOL_CALLS_ONLY)
        return await self.review.check(choice.text, structured=self.dialect.schema is not None)

    def record(self, choice: int, verdict: Verdict) -> None:
        record = Record(
            request_id=self.client.id,
            choice=choice,
            time=self.client.arrived,
            dialect=self.dialect.name,
            model=self.dialect.model,
            streamed=self.dialect.streamed,
            mode=self.policy.mode,
            conversation=self.conversation,
            verdict=verdict,
            added_seconds=self.added_seconds,
        )
        publish(self.services.observers, record)

    def remember_later(self, reply_id: str, delivered: Sequence[Verdict], cut: Sequence[str] = ()) -> None:
        async def remember() -> None:
            self.claim_reply(reply_id)
            self.claim_session()
            await self.remember(reply_id, delivered, cut)

        if self.conversation.session:
            self.services.tasks.spawn(remember())

    async def remember(self, reply_id: str, delivered: Sequence[Verdict], cut: Sequence[str] = ()) -> None:
        """Keep what the client got: whole choices, and the beginnings of those that were `cut` off."""
        if delivered:  # first, because another replica needs the link as soon as the next turn arrives
            await self.save_link(reply_id, delivered[-1])
        for verdict in delivered:
            await self.review.remember(verdict)
        for text in filter(None, cut):
            await self.review.remember_cut(text)

    async def save_link(self, reply_id: str, verdict: Verdict) -> None:
        if reply_id and self.dialect.stored and (session := self.conversation.session):
            detour = self.dialect.detour(verdict.text) if verdict.text != verdict.original else None
            unmoved = None if verdict.text.strip() else self.conversation.after  # tool calls alone make no turn
            link = links.Link(session, unmoved or self.review.turn_id(verdict), detour)
            with suppress(TimeoutError):
                async with asyncio.timeout(2 * self.policy.deadlines.store):
                    await links.save(self.services.engine.store, self.tenant, reply_id, link, self.policy.ttl)
