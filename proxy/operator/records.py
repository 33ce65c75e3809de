"""A verdict as it is stored."""

import hashlib
from typing import Final, Literal

from msgspec import Struct

from keepword.core.conversation import Message
from keepword.core.verdict import Outcome, Reason, Verdict
from keepword.policies.schema import Mode
from keepword.proxy.events import Record

FORMAT: Final = 1
"""Part of every name in the store."""
OWNER: Final = "keepword\0operator"
"""The tenant of the scopes that belong to no caller. No flag or header can hold this name."""
MAX_MODEL: Final = 100

Label = Literal["right", "false_alarm", "missed"]


class Summary(Struct, frozen=True, kw_only=True):
    """What is known of a verdict without its text."""

    id: str
    """The request's id and a number: a reply may have several choices or text blocks."""
    request_id: str
    choice: int
    time: float
    expires: float
    outcome: Outcome
    reason: Reason | None
    mode: Mode
    dialect: str
    model: str
    streamed: bool
    tenant: str
    session_digest: str
    label: Label | None = None

    @property
    def notable(self) -> bool:
        """Whether an operator should read it. Routine verdicts, being many, must not push these out."""
        return self.outcome not in (Outcome.PASS, Outcome.UNCHECKED) and self.reason is not Reason.OVERLOAD


class Text(Struct, frozen=True, kw_only=True):
    """The part of a verdict that holds a customer's words."""

    session: str | None
    messages: tuple[Message, ...]
    verdict: Verdict
    abridged: bool
    """Messages or parts of them were left out."""


def session_digest(session: str) -> str:
    return hashlib.blake2b(session.encode(errors="replace"), digest_size=12, person=b"verdicts").hexdigest()


def owning_session(record: Record) -> str:
    """A request with no session is one of its own, so that it too can be erased."""
    return record.conversation.session or record.request_id


def summarise(record: Record, part: int, expires: float) -> Summary:
    return Summary(
        id=f"{record.request_id}.{part}",
        request_id=record.request_id,
        choice=record.choice,
        time=record.time,
        expires=expires,
        outcome=record.verdict.outcome,
        reason=record.verdict.reason,
        mode=record.mode,
        dialect=record.dialect,
        model=record.model[:MAX_MODEL],
        streamed=record.streamed,
        tenant=record.conversation.tenant,
        session_digest=session_digest(owning_session(record)),
    )
