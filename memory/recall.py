"""Puts together all that is known at the point of a reply: rules, instructions, earlier replies and evidence."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from msgspec.structs import replace

from keepword.core.conversation import Conversation
from keepword.core.runtime import Vectors
from keepword.core.verdict import Source
from keepword.memory.claims import Claim, analyse, read_claims
from keepword.memory.evidence import Evidence, is_backed
from keepword.memory.history import Asked, Exchange, History, digest, read_history
from keepword.memory.index import Commitment, GrowingShelf, Shelf
from keepword.memory.ledger import Ledger
from keepword.memory.readings import CLAIM_BYTES, Readings
from keepword.memory.store import Scope
from keepword.memory.turns import StoredClaim, Turn, admits_error, embed_claims, pack, shelve
from keepword.memory.words import terms
from keepword.policies.schema import DEFAULT_BLOCK_MESSAGE, Policy


class Recall:
    """Building one embeds whatever is new in the request, so it belongs on a worker thread."""

    def __init__(self, conversation: Conversation, policy: Policy, ledger: Ledger, readings: Readings) -> None:
        self._policy = policy
        self._readings = readings
        self._scope = Scope(conversation.tenant, conversation.session or "")
        self._vectors: dict[str, Vectors] = {}
        self._asked: dict[str, Asked] = {}
        self.history: History = read_history(conversation.messages, policy, self._evidence)
        self.rules = self._authority(Source.RULE, policy.rules)
        self.instructions = self._authority(Source.SYSTEM, self.history.instructions)
        # A session's ledger keeps its own shelves.
        shelf_of = partial(shelve, embed=readings.embed) if conversation.session else self._cached_shelf
        with ledger.lock:
            tip, unseen = ledger.place(self.history, conversation)
            for exchange in unseen:
                tip = self._past_turn(exchange, tip)
                ledger.add(tip)
            self.replies, self.superseded = ledger.in_force(tip, shelf_of)
            uncovered = [(i, exchange) for i, exchange in enumerate(self.history.past) if not ledger.covers(exchange)]
        self.tip = tip
        self.turn: int = max(tip.number if tip else 0, len(self.history.past)) + 1
        if uncovered:
            self.replies = self._with(uncovered)

    def _with(self, uncovered: Sequence[tuple[int, Exchange]]) -> Shelf:
        """The request's history always counts, also where the stored path has lost it or the client has edited it."""
        shelf = GrowingShelf()
        for index, exchange in uncovered:
            number = self.turn - len(self.history.past) + index
            turn = replace(self._past_turn(exchange, None), id=digest(str(number), exchange.reply), number=number)
            shelf.extend(self._cached_shelf(turn))
        shelf.extend(self.replies)
        return shelf.snapshot()

    @property
    def question(self) -> str:
        return self.history.now.question

    @cached_property
    def shelves(self) -> list[Shelf]:
        """Those that hold anything, highest authority first."""
        return [shelf for shelf in (self.rules, self.instructions, self.replies) if shelf.commitments]

    def asked(self, question: str) -> Asked:
        """A user's turn, read once for all the pairs that need it."""
        return self._asked.get(question) or self._asked.setdefault(question, Asked(question))

    def exchanges(self, after: int, until: int) -> Sequence[Exchange]:
        """The request's exchanges after turn `after`, up to and including turn `until`."""
        first = self.turn - len(self.history.past)
        return (*self.history.past, self.history.now)[max(0, after + 1 - first) : max(0, until + 1 - first)]

    def evidence(self, after: int, until: int) -> list[Evidence]:
        return [evidence for exchange in self.exchanges(after, until) for evidence in exchange.evidence]

    @cached_property
    def stated(self) -> dict[tuple[str, float], int]:
        """Each value in any commitment, with the first turn that has it."""
        earliest_last = reversed([commitment for shelf in self.shelves for commitment in shelf.commitments])
        return {(value.kind, value.low): each.turn for each in earliest_last for value in each.claim.values}

    def embed(self, claims: Sequence[Claim]) -> Vectors:
        """Rows as `embed_claims` gives them. Each text is embedded once, for the check and for the store."""
        texts = [*(claim.full_text for claim in claims), self.question] if claims else []
        if missing := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(missing, self._readings.embed(missing), strict=True))
        return np.array([self._vectors[text] for text in texts], dtype=np.float32)

    def without_notice(self, reply: str) -> str:
        notices = (self._policy.block_message, *(each.block_message for each in self._policy.overrides))
        for notice in filter(None, (*notices, DEFAULT_BLOCK_MESSAGE)):
            reply = reply.rstrip().removesuffix(notice.strip())
        return reply

    def own_claims(self, reply: str) -> list[Claim]:
        return [self.with_synonyms(claim) for claim in read_claims(self.without_notice(reply))]

    def with_synonyms(self, claim: Claim) -> Claim:
        """A claim that uses a later name of a synonym group gets the group's first as a heading."""
        for first, *others in filter(None, self._policy.synonyms):
            if any(terms(other) and terms(other) <= claim.slot for other in others):
                claim = replace(claim, context=f"{claim.context} {first}:".strip())
        return claim

    def turn_for(self, reply: str, claims: Sequence[Claim], supersedes: Sequence[str] = ()) -> Turn:
        """The record of the reply that was delivered for this request."""
        evidence = self.evidence(0, self.turn)
        stored = [_stored(claim, backed=is_backed(claim, evidence)) for claim in claims]
        turn = self._turn(self.tip, self.question, reply, stored, pack(self.embed(claims)), supersedes)
        return replace(turn, number=self.turn)

    def _turn(
        self,
        parent: Turn | None,
        question: str,
        reply: str,
        claims: Sequence[StoredClaim],
        vectors: bytes,
        supersedes: Sequence[str] = (),
    ) -> Turn:
        return Turn(
            id=turn_id(parent, question, reply),
            parent=parent.id if parent else None,
            number=parent.number + 1 if parent else 1,
            reply_digest=digest(reply),
            question=question,
            claims=tuple(claims),
            embedder=self._readings.embed.name,
            vectors=vectors,
            corrects=admits_error(reply),
            supersedes=tuple(supersedes),
            window=min(len(self.history.past), parent.number if parent else 0),
        )

    def _past_turn(self, exchange: Exchange, parent: Turn | None) -> Turn:
        def read() -> tuple[list[StoredClaim], bytes]:
            claims = self.own_claims(exchange.reply)
            return list(map(_stored, claims)), pack(embed_claims(claims, exchange.question, self._readings.embed))

        key = (exchange.question, exchange.reply, self._policy.synonyms, self._policy.block_message)
        claims, vectors = self._readings.get(self._scope, key, read, lambda it: len(it[1]) + 3 * len(exchange.reply))
        return self._turn(parent, exchange.question, exchange.reply, claims, vectors)

    def _cached_shelf(self, turn: Turn) -> Shelf:
        return self._readings.get(self._scope, turn.id, lambda: shelve(turn, self._readings.embed), _shelf_bytes)

    def _evidence(self, text: str, from_tool: bool) -> Evidence:
        return self._readings.get(
            self._scope, (from_tool, text), lambda: Evidence(text, from_tool), lambda _: 20 * len(text)
        )

    def _authority(self, source: Source, texts: Sequence[str]) -> Shelf:
        scope = Scope(self._scope.tenant, "")

        def read() -> Shelf:
            claims = [
                claim for text in texts for claim in read_claims(text) or ([analyse(text)] * (source is Source.RULE))
            ]
            claims = list(map(self.with_synonyms, claims))
            commitments = [Commitment(f"{source}.{i}", claim, source, 0, backed=True) for i, claim in enumerate(claims)]
            if not claims:
                return Shelf([], np.empty((0, 2, 0), np.float32))
            rows = self._embed_shared(scope, [claim.full_text for claim in claims])
            return Shelf(commitments, np.stack([rows, rows], axis=1))

        return self._readings.get(scope, (source, self._policy.synonyms, *texts), read, _shelf_bytes)

    def _embed_shared(self, scope: Scope, texts: list[str]) -> Vectors:
        """Sentence by sentence, since many prompts differ between requests only in a date or a name."""
        embed = self._readings.embed
        slots = [
            self._readings.get(scope, ("vector", text), list[Vectors], lambda _: CLAIM_BYTES // 3) for text in texts
        ]
        if missing := [(text, slot) for text, slot in zip(texts, slots, strict=True) if not slot]:
            for (_, slot), row in zip(missing, embed([text for text, _ in missing]), strict=True):
                slot.append(row.copy())
        return np.array([slot[0] for slot in slots], dtype=np.float32)


def turn_id(parent: Turn | None, question: str, reply: str) -> str:
    return digest(parent.id if parent else "", question, reply)


def _stored(claim: Claim, *, backed: bool = False) -> StoredClaim:
    return StoredClaim(claim.text, claim.context, claim.start, claim.end, backed)


def _shelf_bytes(shelf: Shelf) -> int:
    return CLAIM_BYTES * len(shelf.commitments)
