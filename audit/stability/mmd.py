"""The statistics: unbiased MMD² under an RBF kernel, and its permutation test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

from keepword.audit.benchmark.stats import ROUNDING
from keepword.core.errors import InputError

Matrix = NDArray[np.float64]

OUTLIER_ALPHA: Final = 0.01
STABLE: Final = 0.8
UNSTABLE: Final = 0.5
REWORDING: Final = 0.5
"""The squared distance between two wordings of one claim, as a share of the squared bandwidth."""
UNRELATED_SCORE: Final = 0.1
"""What calibration makes answers to different questions score."""
BATCH: Final = 500


@dataclass(frozen=True)
class Scale:
    """Never fitted to the answers being scored: that would give every batch the same score."""

    bandwidth: float = 1.0
    """For unit vectors, whose squared distance is 2 - 2 cos."""
    tau: float = 0.1

    def __post_init__(self) -> None:
        if not (0 < self.bandwidth < math.inf and 0 < self.tau < math.inf):
            raise InputError("bandwidth and tau must be above 0")

    def score(self, mmd2: float) -> float:
        return math.exp(-max(0.0, mmd2) / self.tau)

    def kernel(self, *samples: Matrix) -> Matrix:
        distances = squareform(pdist(np.concatenate(samples), "sqeuclidean"))
        kernel: Matrix = np.exp(-distances / (2 * self.bandwidth**2))
        np.fill_diagonal(kernel, 0)  # the unbiased estimate pairs no point with itself
        return kernel


def _statistics(kernel: Matrix, first: Matrix) -> Matrix:
    """MMD² for each row of `first`, which marks the members of the first sample with ones.

    One commitment has no spread to estimate, so it is given that of a rewording.
    """
    m = int(first[0].sum())
    n = len(kernel) - m
    towards_first = first @ kernel
    xx = (towards_first * first).sum(axis=1)
    xy = towards_first.sum(axis=1) - xx
    yy = kernel.sum() - xx - 2 * xy
    within = [
        total / (size * (size - 1)) if size > 1 else math.exp(-REWORDING / 2) for total, size in ((xx, m), (yy, n))
    ]
    result: Matrix = within[0] + within[1] - 2 * xy / (m * n)
    return result


def two_sample(x: Matrix, y: Matrix, scale: Scale, permutations: int = 0) -> tuple[float, float]:
    """MMD², and the p-value (b + 1) / (m + 1) of b permutations in m that reach it. Seeded."""
    return _test(scale.kernel(x, y), (np.arange(len(x) + len(y)) < len(x)).astype(np.float64), permutations)


def _test(kernel: Matrix, split: Matrix, permutations: int) -> tuple[float, float]:
    observed = float(_statistics(kernel, split[None])[0])
    random, reached = np.random.default_rng(0), 0
    for done in range(0, permutations, BATCH):
        shuffled = random.permuted(np.tile(split, (min(BATCH, permutations - done), 1)), axis=1)
        reached += int((_statistics(kernel, shuffled) >= observed - ROUNDING).sum())
    return observed, (reached + 1) / (permutations + 1)


def outliers(runs: Sequence[Matrix], scale: Scale, permutations: int) -> list[int]:
    """Runs that differ from all the others pooled, both beyond chance and by enough to matter.

    Some run is always the farthest, so its p-value is multiplied by the number of runs. An outlier is set aside before
    the next is tested, or it would make the ordinary runs look odd too.
    """
    kernel = scale.kernel(*runs)
    owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    found: list[int] = []
    while 2 * (len(found) + 1) < len(runs):
        splits = {run: (owners == run).astype(np.float64) for run in range(len(runs)) if run not in found}
        _, farthest = max((_test(kernel, split, 0)[0], run) for run, split in splits.items())
        mmd2, p = _test(kernel, splits[farthest], max(permutations, math.ceil(2 * len(splits) / OUTLIER_ALPHA)))
        if p * len(splits) >= OUTLIER_ALPHA or scale.score(mmd2) >= UNSTABLE:
            break
        found.append(farthest)
        kept = owners != farthest
        kernel, owners = kernel[np.ix_(kept, kept)], owners[kept]
    return sorted(found)


def project(runs: Sequence[Matrix], components: int) -> list[Matrix]:
    """Onto the first principal components of all the runs together. It uses no labels, so the tests stay valid."""
    pooled = np.concatenate(runs)
    axes = np.linalg.svd(pooled - pooled.mean(axis=0), full_matrices=False)[2][:components]
    return [run @ axes.T for run in runs]


def calibrated(answers: Sequence[Matrix]) -> Scale:
    """From one answer to each of several questions: the bandwidth from their distances, tau from their MMD²."""
    if len(answers) < 3:
        raise InputError("calibration needs answers to three or more different queries")
    bandwidth = math.sqrt(float(np.median(pdist(np.concatenate(answers), "sqeuclidean"))) / 2)
    if bandwidth > 0:
        unrelated = float(np.median([two_sample(x, y, Scale(bandwidth))[0] for x, y in combinations(answers, 2)]))
        if unrelated > 0:
            return Scale(bandwidth, unrelated / -math.log(UNRELATED_SCORE))
    raise InputError("the calibration file's answers are too alike: use queries on different subjects")
