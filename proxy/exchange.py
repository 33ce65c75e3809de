"""One checked request: its place in memory, its review, and what is kept of its reply."""

import asyncio
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from keepword.core.conversation import LATEST, Conversation, Message, Role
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
        after = LATEST if dialect.thread or dialect.previous else None
        carried: tuple[Message, ...] = ()
        if link and (borrowed or session in (None, link.session)):
            session, borrowed, after, carried = link.session, False, link.turn, link.carried
        elif session is None and dialect.stored:
            session = self.client.id  # the first turn of what may become a chain
        try:
            messages = (*dialect.instructions(), *carried, *dialect.messages())
        except InputError:  # it is for the upstream to say whether the request is valid
            messages, self.readable = (), False
        self.conversation = Conversation(messages, session, self.tenant, borrowed, after)
        own = OwnCalls(self.services.sdks[dialect.llm.sdk], dialect, self.target)
        self.review = self.services.engine.review(self.conversation, self.policy, upstream=own, rewrite=own.rewrite)

    async def find_link(self, reply_id: str = "") -> links.Link | None:
        """The link that this request continues from. Given its own reply's id, it claims that link too."""
        earlier = self.dialect.thread or self.dialect.previous
        writer = self.services.tasks.writer(self._key(links.name(earlier))) if earlier else None
        self.claim_link(reply_id)
        if earlier:
            await self.wait_for(writer)
            with suppress(TimeoutError):
                async with asyncio.timeout(2 * self.policy.deadlines.store):  # two round trips
                    return await links.load(self.services.engine.store, self.tenant, earlier)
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

    def claim_link(self, reply_id: str) -> None:
        """Make a turn that continues from this reply wait for the current task."""
        if reply_id and self.dialect.stored:
            self.services.tasks.claim(self._key(links.name(self.dialect.thread or reply_id)))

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
            self.claim_link(reply_id)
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
        dialect, conversation = self.dialect, self.conversation
        if not (reply_id and dialect.stored and conversation.session and self.readable) or self.review.erased:
            return
        turn, carried = conversation.after, conversation.messages[len(dialect.instructions()) :]
        if verdict.text.strip():  # tool calls alone make no turn in memory
            turn = LATEST if dialect.thread else self.review.turn_id(verdict)
            carried = tuple(dict.fromkeys(message for message in carried if message.role is Role.SYSTEM))
        detour = dialect.detour(verdict.text) if verdict.text != verdict.original else None
        link = links.Link(conversation.session, turn, carried[-links.MAX_CARRIED :], detour)
        with suppress(TimeoutError):
            async with asyncio.timeout(2 * self.policy.deadlines.store):
                store = self.services.engine.store
                await links.save(store, self.tenant, dialect.thread or reply_id, link, self.policy.ttl)
