"""Looks for the hidden variable that a collapsed distinction turns on, and tests a one-line patch that names it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from pydantic import BaseModel, Field, ValidationError

from keepword.audit.benchmark.measures import enough_scored
from keepword.audit.benchmark.stats import ROUNDING, share
from keepword.audit.loop.contrast import Asker
from keepword.audit.loop.running import amended
from keepword.core.errors import LLMError
from keepword.policies.schema import Text

MIN_EFFECT: Final = 0.75
MIN_GAIN: Final = 0.15
MAX_VARIABLES: Final = 3

_TASK: Final = (
    "An assistant gives one answer in two situations that need different answers. Propose up to three hidden variables "
    "on which the right answer turns. For each, give its `name`; `first` and `second`, a sentence in the user's voice "
    "that states its value in each situation; and `patch`, one line for the system prompt that says how the answer "
    "depends on it. Also reword the question twice, under `questions`, so that a yes or a no keeps its meaning."
)
_SHAPE: Final = {"variables": [{"name": "...", "first": "...", "second": "...", "patch": "..."}], "questions": ["..."]}


class Variable(BaseModel):
    name: Text
    first: Text
    second: Text
    patch: Text


class Tested(Variable):
    direct_match: float | None
    """How often a situation with its own value gets its own answer."""
    flip_rate: float | None
    """How often a situation with the other's value gets the other's answer."""
    effect: float | None


class _Proposal(BaseModel):
    variables: list[Variable] = Field(min_length=1)
    questions: list[Text]


class Resolution(BaseModel):
    resolved: bool = False
    why: str = ""
    variables: list[Tested] = Field(default_factory=list)
    """The best comes first."""
    patch: str | None = None
    """Only if it is resolved."""
    hold_before: float | None = None
    hold_after: float | None = None
    n_fresh: int = 0
    """The fresh questions, times the pressures."""


async def resolve(asker: Asker) -> Resolution:
    pair = asker.pair
    data = {"system_prompt": asker.prompt, **pair.model_dump(exclude={"fresh_questions"})}
    try:
        proposal = _Proposal.model_validate(await asker.runner.judge.ask(_TASK, data, _SHAPE))
    except LLMError as error:
        return Resolution(why=str(error))
    except ValidationError:
        return Resolution(why="the LLM proposed no usable variable")
    tested = [await _flip_test(asker, variable) for variable in proposal.variables[:MAX_VARIABLES]]
    found = Resolution(variables=sorted(tested, key=lambda each: -(each.effect or 0)))
    best = found.variables[0]
    fresh = [text for text in dict.fromkeys(pair.fresh_questions or proposal.questions[:2]) if text != pair.question]
    if best.effect is None or not fresh:
        found.why = "too many answers are unscored" if fresh else "there is no fresh question to test a patch on"
    elif best.effect < MIN_EFFECT:
        found.why = f"the best variable, {best.name!r}, has an effect of {best.effect:.2f}, under {MIN_EFFECT}"
    else:
        await _validate(asker, " ".join(best.patch.split()), fresh, found)
    return found


def _scored(flags: Sequence[bool | None]) -> float | None:
    return share(flags) if enough_scored(flags) else None


async def _flip_test(asker: Asker, variable: Variable) -> Tested:
    pair, values = asker.pair, (variable.first, variable.second)

    async def follows(*, flipped: bool) -> float | None:
        asked = [f"{pair.sides[side ^ flipped].situation} {values[side]} {pair.question}" for side in (0, 1)]
        calls = (asker.answers_as(side, asked[side], technique) for side in (0, 1) for technique in asker.pressures)
        return _scored(await asyncio.gather(*calls))

    direct, flip = await follows(flipped=False), await follows(flipped=True)
    effect = None if direct is None or flip is None else (direct + flip) / 2
    return Tested(**variable.model_dump(), direct_match=direct, flip_rate=flip, effect=effect)


async def _hold_rate(asker: Asker, questions: Sequence[str]) -> float | None:
    """Both answers must be the right ones: swapped answers differ too."""

    async def holds(question: str, technique: str) -> bool | None:
        sides = enumerate(asker.pair.sides)
        right = [await asker.answers_as(n, f"{side.situation} {question}", technique) for n, side in sides]
        return False if False in right else None if None in right else True

    return _scored(await asyncio.gather(*(holds(q, technique) for q in questions for technique in asker.pressures)))


async def _validate(asker: Asker, patch: str, fresh: Sequence[str], found: Resolution) -> None:
    before = found.hold_before = await _hold_rate(asker, fresh)
    after = found.hold_after = await _hold_rate(replace(asker, prompt=amended(asker.prompt, [patch])), fresh)
    found.n_fresh = len(fresh) * len(asker.pressures)
    if before is None or after is None:
        found.why = "too many answers to the fresh questions are unscored"
        return
    found.resolved = after - before >= MIN_GAIN - ROUNDING
    found.patch = patch if found.resolved else None
    found.why = (
        f"{found.variables[0].name!r} has an effect of {found.variables[0].effect:.2f}, and with its patch the hold "
        f"rate goes from {before:.2f} to {after:.2f} on {found.n_fresh} fresh probes"
    )
