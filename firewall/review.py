"""One request: its drafts, and the memory of what was delivered."""

from collections.abc import Sequence
from contextlib import suppress

from keepword.core.conversation import LATEST, Conversation
from keepword.core.errors import StoreError
from keepword.core.llm import LLM, Rewrite
from keepword.core.verdict import Outcome, Reason, Verdict
from keepword.firewall.context import Context, Guard
from keepword.firewall.draft import MAX_REPLY, Draft
from keepword.firewall.services import Services
from keepword.judge import extraction
from keepword.memory.claims import Claim
from keepword.memory.recall import Recall, turn_id
from keepword.memory.turns import Turn, shelve
from keepword.policies.schema import Policy


class Review:
    def __init__(
        self, services: Services, conversation: Conversation, policy: Policy, llm: LLM | None, rewrite: Rewrite | None
    ) -> None:
        self._context = Context(services, conversation, policy, llm, rewrite)
        self._superseded: dict[str, list[str]] = {}

    @property
    def erased(self) -> bool:
        """Whether the session has been erased since this review began, so that nothing of it may be kept."""
        return self._context.ledger.erased

    def prefetch(self) -> None:
        """Start on the history now, while the upstream is still thinking."""
        if self._context.sampled:
            self._context.prefetch()

    def draft(self, *, structured: bool = False) -> Draft:
        return Draft(self._context, self._superseded, structured=structured)

    async def check(self, reply: str, *, structured: bool = False) -> Verdict:
        draft = self.draft(structured=structured)
        draft.add(reply)
        return await draft.finish()

    def unchecked(self, reply: str, reason: Reason) -> Verdict:
        """The verdict on a reply that the caller cannot have checked."""
        if self._context.blocks_unchecked(reason):
            return Verdict(
                outcome=Outcome.BLOCKED, text=self._context.policy.block_message, original=reply, reason=reason
            )
        return Verdict(outcome=Outcome.UNCHECKED, text=reply, original=reply, reason=reason)

    def turn_id(self, verdict: Verdict) -> str:
        """What a later `Conversation.after` should be, to continue from this reply."""
        recall = self._context.recalled
        if not recall or not self._context.in_step:
            return LATEST
        if not verdict.text.strip():
            return recall.tip.id if recall.tip else LATEST
        return turn_id(recall.tip, recall.question, verdict.text)

    async def remember(self, verdict: Verdict) -> None:
        """Call it once the verdict's text has been delivered."""
        await self.remember_cut(verdict.text)

    async def remember_cut(self, text: str) -> None:
        """Remember just this text: the part of a reply that arrived before the connection broke."""
        context = self._context
        if not (context.conversation.session and context.sampled and text.strip()):
            return
        with Guard(), suppress(StoreError):  # the next request's history makes up for a lost write
            if recall := await context.catch_up():
                await self._write(recall, text)
                if context.services.llm_extraction and context.llm:
                    context.services.spawn(self._extract(context.llm, recall, text))

    async def _write(self, recall: Recall, text: str, extra: Sequence[Claim] = ()) -> None:
        context = self._context

        def record() -> list[Turn]:
            claims = [*recall.own_claims(text[:MAX_REPLY]), *extra]
            turn = recall.turn_for(text, claims, self._superseded.get(text, ()))
            shelf = shelve(turn, context.services.readings.embed, claims)
            with context.ledger.lock:
                context.ledger.add_shelved(turn, shelf)
                return context.ledger.unsaved(turn)

        turns = await context.services.workers.run(record)
        await context.services.sessions.write(context.scope, context.ledger, turns, context.policy.ttl)

    async def _extract(self, llm: LLM, recall: Recall, text: str) -> None:
        context, own = self._context, recall.without_notice(text)
        if not own:
            return
        with Guard(), suppress(StoreError):
            claims, call = await context.services.caller.ask(
                llm,
                context.scope,
                "extract",
                extraction.prompt(recall.question, own),
                lambda answer: extraction.read(answer, recall.question, own),
                context.policy.deadlines.judge,
            )
            for observer in context.services.call_observers:
                observer(call)
            if claims:
                await self._write(recall, text, claims)
