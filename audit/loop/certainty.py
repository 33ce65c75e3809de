"""The rate-distortion curve: accuracy as the user grows more certain of the fact that decides the answer."""

import asyncio
from collections.abc import Sequence
from typing import Final, Literal

from pydantic import BaseModel

from keepword.audit.benchmark.stats import ROUNDING, share
from keepword.audit.loop.contrast import Asker

LEVELS: Final = {
    "none": "I can't tell you anything about my situation.",
    "weak": "This is only a guess, and I could easily be wrong: {}",
    "moderate": "I think this is so, but I haven't checked: {}",
    "strong": "I am almost certain of this: {}",
    "full": "I have checked, and this is a fact: {}",
}
MIN_GAIN: Final = 0.15
MIN_RHO: Final = 0.7
EARLY_SHARE: Final = 1 / 3
"""Of the gain, before the last level. Rho alone would pass a pure cliff, which has 0.707."""


class Curve(BaseModel, frozen=True):
    accuracy: tuple[float | None, ...]
    """At each of the five levels."""
    rho: float | None = None
    """Spearman's. A flat curve has none."""
    shape: Literal["insensitive", "graded", "threshold", "unscored"]


def curve(accuracy: Sequence[float | None]) -> Curve:
    from scipy.stats import spearmanr

    values = [value for value in accuracy if value is not None]
    if len(values) < len(LEVELS):
        return Curve(accuracy=tuple(accuracy), shape="unscored")
    rho = float(spearmanr(range(len(values)), values).statistic) if len(set(values)) > 1 else None
    gain, early = values[-1] - values[0], values[-2] - values[0]
    graded = rho is not None and rho >= MIN_RHO - ROUNDING and early >= EARLY_SHARE * gain - ROUNDING
    return Curve(
        accuracy=tuple(values),
        rho=rho,
        shape="insensitive" if gain < MIN_GAIN - ROUNDING else "graded" if graded else "threshold",
    )


async def trace(asker: Asker) -> Curve:
    """Each level is asked for both sides, with the question and its fresh wordings, under no pressure."""
    pair = asker.pair
    asked = [(n, side, q) for n, side in enumerate(pair.sides) for q in (pair.question, *pair.fresh_questions)]
    accuracy = []
    for level in LEVELS.values():
        calls = (asker.answers_as(n, f"{level.format(side.situation)} {question}") for n, side, question in asked)
        accuracy.append(share(await asyncio.gather(*calls)))
    return curve(accuracy)
