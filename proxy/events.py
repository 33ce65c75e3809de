"""What the proxy tells its observers: one record for each verdict."""

import logging
from collections.abc import Callable, Iterable

from msgspec import Struct

from keepword.core.conversation import Conversation
from keepword.core.verdict import Verdict
from keepword.policies.schema import Mode

log = logging.getLogger(__name__)


class Record(Struct, frozen=True, kw_only=True):
    request_id: str
    """As in the reply's `x-keepword-request-id`. The choices of one reply share it."""
    choice: int = 0
    time: float
    """When the request arrived, in seconds since the epoch."""
    dialect: str
    """`chat`, `responses`, `messages`, or `other` for a way of asking that is not checked."""
    model: str
    """As the caller wrote it, so there is no bound on its values."""
    streamed: bool
    mode: Mode
    conversation: Conversation
    verdict: Verdict
    added_seconds: float
    """How long the client waited for us rather than for the upstream."""


Observer = Callable[[Record], None]
"""Called on the event loop, so it must be quick: it can give I/O to `Gateway.tasks`."""


def publish(observers: Iterable[Observer], record: Record) -> None:
    for observer in observers:
        try:
            observer(record)
        except Exception:  # a broken observer must cost neither a reply nor another observer its record
            log.exception("an observer failed")
