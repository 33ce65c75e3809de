"""The policy: everything that an operator can decide about checking."""

from collections.abc import Callable
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

DEFAULT_BLOCK_MESSAGE = (
    "What I was about to say may conflict with information given earlier, "
    "so please have this point confirmed before you rely on it."
)


Sensitivity = Literal["low", "normal", "high"]
Corrections = Literal["allow", "enforce_first"]
Text = Annotated[str, Field(min_length=1)]
Version = Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)]


class Mode(StrEnum):
    MONITOR = "monitor"
    BLOCK = "block"
    REPAIR = "repair"


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    @field_validator("mode", "sensitivity", "block_style", "fail", "corrections", mode="before", check_fields=False)
    @classmethod
    def _any_case(cls, word: object) -> object:
        return word.lower() if isinstance(word, str) else word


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


class Override(Section):
    """Settings for part of the traffic. Every selector that is given must match; later overrides win."""

    model: str | None = None
    """A model's name, or a pattern such as `gpt-4*`."""
    tenant: str | None = None
    topic: str | None = Field(default=None, min_length=1)
    """Words that either of the two claims contains, in any inflection."""
    mode: Mode | None = None
    sensitivity: Sensitivity | None = None
    block_message: str | None = Field(default=None, min_length=1)
    corrections: Corrections | None = None
    block_style: Literal["message", "error"] | None = None
    fail: Literal["open", "closed"] | None = None
    sample: float | None = Field(default=None, ge=0, le=1)
    rules: tuple[Text, ...] = ()
    """Added to the policy's own."""

    @model_validator(mode="after")
    def _check_selectors(self) -> Self:
        if not (self.model or self.tenant or self.topic):
            raise ValueError("an override needs a model, a tenant or a topic")
        if self.topic and (early := self.model_fields_set & {"block_style", "fail", "sample", "rules"}):
            raise ValueError(f"{', '.join(sorted(early))} cannot depend on a topic, which is known only after a check")
        return self


class Policy(Section):
    version: Version = 1
    """The version of the policy format."""
    mode: Mode = Mode.MONITOR
    """What happens to a contradiction: it is only reported, replaced by the block message, or rewritten."""
    rules: tuple[Text, ...] = ()
    """Plain sentences that bind from the first turn and outrank everything else."""
    sensitivity: Sensitivity = "normal"
    """How readily the local model calls a contradiction."""
    block_message: str = Field(default=DEFAULT_BLOCK_MESSAGE, min_length=1)
    """What the client reads in place of a blocked reply."""
    block_style: Literal["message", "error"] = "message"
    """Whether a block looks like an ordinary reply or like an API error."""
    fail: Literal["open", "closed"] = "open"
    """Whether a reply that could not be checked is delivered or blocked."""
    deadlines: Deadlines = Deadlines()
    ttl: PositiveInt = 86_400
    """Seconds that a session is remembered after its last reply."""
    sample: float = Field(default=1.0, ge=0, le=1)
    """The share of conversations that are checked."""
    corrections: Corrections = "allow"
    """Whether the assistant may openly correct an earlier claim that nothing backs."""
    suggest_repairs: bool = False
    """In monitor mode, also ask the upstream for the repair that would have been sent."""
    passage_markers: tuple[PassageMarker, ...] = ()
    """How the app marks retrieved passages, besides the well-known wrappers."""
    ignore: tuple[Text, ...] = ()
    """Topics that are not checked, except against `rules`."""
    changeable: tuple[Text, ...] = ()
    """Topics, such as stock levels, where a later reply may replace an earlier one without a reason."""
    synonyms: tuple[tuple[Text, ...], ...] = ()
    """Groups of names for one thing, such as `[excess, deductible]`."""
    overrides: tuple[Override, ...] = ()

    @property
    def enforces(self) -> bool:
        """Whether a reply must wait for its verdict: on some topic, if not on all."""
        modes = (self.mode, *(override.mode for override in self.overrides if override.topic))
        return any(mode in (Mode.BLOCK, Mode.REPAIR) for mode in modes)

    def resolve(self, model: str = "", tenant: str = "") -> Self:
        """The policy for one request. Only its overrides by topic are left to apply."""
        if not self.overrides:
            return self
        ours = [o for o in self.overrides if fnmatchcase(model, o.model or "*") and o.tenant in (None, tenant)]
        by_topic = tuple(override for override in ours if override.topic)
        return self._with([override for override in ours if not override.topic]).model_copy(
            update={"overrides": by_topic}
        )

    def about(self, matches: Callable[[str], bool]) -> Self:
        """The policy for one pair of claims, given a test of whether they are on a topic."""
        return self._with([override for override in self.overrides if override.topic and matches(override.topic)])

    def _with(self, overrides: list[Override]) -> Self:
        policy = self
        for override in overrides:
            settings = override.model_dump(exclude_none=True, exclude={"model", "tenant", "topic"})
            policy = policy.model_copy(update=settings | {"rules": policy.rules + override.rules})
        return policy
