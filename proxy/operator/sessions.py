"""The API for a session: its commitments, and erasing it."""

from collections.abc import Sequence
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from keepword.memory.ledger import Ledger
from keepword.memory.store import Scope, Store
from keepword.memory.turns import LOG, Turn, decode_turn
from keepword.proxy.operator.recorder import Recorder
from keepword.proxy.operator.records import session_digest
from keepword.proxy.refusal import Refusal

MAX_TENANTS_TRIED: Final = 100

Status = Literal["standing", "superseded", "abandoned"]


class Whose(Struct, frozen=True, forbid_unknown_fields=True):
    tenant: Annotated[str, Meta(description="As in a verdict. Needed if several tenants use the id.")] = ""


class Commitment(Struct, frozen=True, kw_only=True):
    """`abandoned` means that its reply was regenerated or edited away."""

    id: str
    turn: int
    question: str
    text: str
    context: str
    backed: bool
    status: Status
    superseded_at: int | None


class Session(Struct, frozen=True):
    session: str
    tenant: str
    commitments: list[Commitment]


class Erased(Struct, frozen=True):
    session: str
    tenant: str


class Sessions:
    def __init__(self, store: Store, recorder: Recorder, tenant: str | None) -> None:
        self._store = store
        self._recorder = recorder
        self._tenant = tenant

    async def get_session(self, session: str, query: Whose) -> Session:
        """A session's commitments, oldest first, and what became of each."""
        scope = await self._scope(session, query)
        page = await self._store.read(scope, LOG)
        if not page.entries:
            raise Refusal(404, "not_found", "Nothing is remembered of this session.")
        ledger = Ledger()
        ledger.absorb(page)
        return Session(session, scope.tenant, history(ledger.turns, decode_turn(page.entries[-1]).id))

    async def erase_session(self, session: str, query: Whose) -> Erased:
        """Erase a session: its memory, its verdicts, and every replica's copies.

        A request that had no session is erased by its request id.
        """
        scope = await self._scope(session, query)
        await self._recorder.erase(scope)
        return Erased(session, scope.tenant)

    async def _scope(self, session: str, query: Whose) -> Scope:
        """A tenant is a hash of a key, which an operator seldom has at hand, so it is looked for."""
        if tenant := query.tenant or self._tenant:
            return Scope(tenant, session)
        await self._recorder.flush()
        recent, digest = await self._recorder.index.recent(), session_digest(session)
        owners = {each.tenant for each in recent if each.session_digest == digest}
        for tenant in list(dict.fromkeys(each.tenant for each in recent))[:MAX_TENANTS_TRIED]:
            if tenant not in owners and (await self._store.read(Scope(tenant, session), LOG)).entries:
                owners.add(tenant)
        if not owners:
            raise Refusal(404, "not_found", "No recent tenant has this session. For another, add ?tenant=.")
        if len(owners) > 1:
            choices = ", ".join(sorted(owners))
            raise Refusal(409, "ambiguous_session", f"Several tenants use this id. Add ?tenant= with one of {choices}.")
        return Scope(owners.pop(), session)


def history(turns: Sequence[Turn], latest: str) -> list[Commitment]:
    by_id = {turn.id: turn for turn in turns}
    path: dict[str, Turn] = {}
    tip = by_id.get(latest)
    while tip:
        path[tip.id] = tip
        tip = by_id.get(tip.parent or "")
    superseded = {commitment: turn.number for turn in path.values() for commitment in turn.supersedes}

    def status(turn: Turn, commitment: str) -> Status:
        return "abandoned" if turn.id not in path else "superseded" if commitment in superseded else "standing"

    return [
        Commitment(
            id=turn.commitment_id(index),
            turn=turn.number,
            question=turn.question,
            text=claim.text,
            context=claim.context,
            backed=claim.backed,
            status=status(turn, turn.commitment_id(index)),
            superseded_at=superseded.get(turn.commitment_id(index)),
        )
        for turn in sorted(turns, key=lambda turn: turn.number)
        for index, claim in enumerate(turn.claims)
    ]
