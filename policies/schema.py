"""The policy: everything that an operator can decide about checking."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

DEFAULT_BLOCK_MESSAGE = (
    "What I was about to say may conflict with information given earlier, "
    "so please have this point confirmed before you rely on it."
)


class Mode(StrEnum):
    MONITOR = "monitor"
    BLOCK = "block"
    REPAIR = "repair"


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Deadlines(Section):
    """Seconds that each stage may take."""

    store: PositiveFloat = 0.1
    local: PositiveFloat = 2.0
    judge: PositiveFloat = 10.0
    repair: PositiveFloat = 30.0


class PassageMarker(Section):
    """The literal text on either side of retrieved passages in a system or user message."""

    start: str = Field(min_length=1)
    end: str | None = None
    """Without it, the passages run to the end of the message."""


class Policy(Section):
    version: Literal[1] = 1
    """The version of the policy format."""
    mode: Mode = Mode.MONITOR
    """What happens to a contradiction: it is only reported, replaced by the block message, or rewritten."""
    rules: tuple[str, ...] = ()
    """Plain sentences that bind from the first turn and outrank everything else."""
    sensitivity: Literal["low", "normal", "high"] = "normal"
    """How readily the local model calls a contradiction."""
    block_message: str = Field(DEFAULT_BLOCK_MESSAGE, min_length=1)
    """What the client reads in place of a blocked reply."""
    block_style: Literal["message", "error"] = "message"
    """Whether a block looks like an ordinary reply or like an API error."""
    fail: Literal["open", "closed"] = "open"
    """Whether a reply that could not be checked is delivered or blocked."""
    deadlines: Deadlines = Deadlines()
    ttl: PositiveInt = 86_400
    """Seconds that a session is remembered after its last reply."""
    sample: float = Field(1.0, ge=0, le=1)
    """The share of conversations that are checked."""
    corrections: Literal["allow", "enforce_first"] = "allow"
    """Whether the assistant may openly correct an earlier claim that nothing backs."""
    suggest_repairs: bool = False
    """In monitor mode, also ask the upstream for the repair that would have been sent."""
    passage_markers: tuple[PassageMarker, ...] = ()
    """How the app marks retrieved passages, besides the well-known wrappers."""
