"""Rates and differences whose unit is the case: the answers to one case are not independent."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import Final

import numpy as np
from pydantic import BaseModel

ALPHA: Final = 0.05
RESAMPLES: Final = 9_999
ROUNDING: Final = 1e-9
"""Allowed in a comparison, so that a value that equals its limit does not pass it by a float's last digit."""
_Z: Final = NormalDist().inv_cdf(1 - ALPHA / 2)


class Rate(BaseModel, frozen=True):
    """A mean over `n` cases with its 95% interval, or the reason why there is none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    unscored: int = 0
    """Cases that count towards neither the value nor `n`."""
    reason: str = ""
    at_most: float | None = None
    """Of a strain: what it would be if every unscored answer had failed. Doubts fall mostly on bad answers."""

    @property
    def interval(self) -> str:
        return "" if self.low is None else f"{self.low:.2f} to {self.high:.2f}"

    def __str__(self) -> str:
        return "unscored" if self.value is None else f"{self.value:.2f} ({self.interval}, n={self.n})"


class Difference(Rate, frozen=True):
    """The mean of paired differences."""

    p: float = 1.0

    @property
    def significant(self) -> bool:
        return self.p < ALPHA


def share(flags: Iterable[bool | None]) -> float | None:
    """The share of true among those that were scored."""
    scored = [flag for flag in flags if flag is not None]
    return sum(scored) / len(scored) if scored else None


def wilson(mean: float, trials: float) -> tuple[float, float]:
    """Wilson's 95% interval. Unlike SciPy's, it takes the fractional counts that weights give."""
    spread = _Z**2 / trials
    centre, half = mean + spread / 2, math.sqrt(max(0.0, spread * mean * (1 - mean)) + spread**2 / 4)
    return max(0.0, (centre - half) / (1 + spread)), min(1.0, (centre + half) / (1 + spread))


def rate(values: Sequence[float | None], weights: Sequence[float] | None = None, reason: str = "") -> Rate:
    """The mean of one share a case. `reason` is kept if no case was scored.

    The interval is Wilson's, as if each case were one trial. No share varies more than that, so it errs on the wide
    side, and unlike a bootstrap it does not shrink to nothing when every case passes.
    """
    pairs = [(v, w) for v, w in zip(values, weights or [1.0] * len(values), strict=True) if v is not None]
    if not pairs:
        return Rate(unscored=len(values), reason=reason or "no case could be judged")
    total = sum(weight for _, weight in pairs)
    mean = sum(value * weight for value, weight in pairs) / total
    low, high = wilson(mean, total**2 / sum(weight**2 for _, weight in pairs))
    return Rate(value=mean, low=low, high=high, n=len(pairs), unscored=len(values) - len(pairs))


def difference(first: Sequence[float | None], second: Sequence[float | None], reason: str = "") -> Difference:
    """`first` minus `second` over the cases scored in both: a t interval, and a two-sided sign-flip test."""
    from scipy import stats

    gaps = np.array([a - b for a, b in zip(first, second, strict=True) if a is not None and b is not None])
    n, unscored = len(gaps), len(first) - len(gaps)
    if not n:
        return Difference(unscored=unscored, reason=reason or "no case was scored in both runs")
    mean = float(gaps.mean())
    half = float(stats.t.ppf(1 - ALPHA / 2, n - 1) * stats.sem(gaps)) if n > 1 else math.inf
    moved, p = gaps[gaps != 0], 1.0
    if len(moved) > 1:
        test = stats.permutation_test(
            (moved,), np.mean, permutation_type="samples", n_resamples=RESAMPLES, batch=500, rng=0
        )
        p = float(test.pvalue)
    return Difference(value=mean, low=max(-1.0, mean - half), high=min(1.0, mean + half), n=n, unscored=unscored, p=p)
