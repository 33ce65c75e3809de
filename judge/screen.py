"""A small network that gives each pair the log-odds of a conflict, so that few reach a transformer."""

from collections.abc import Iterable, Mapping
from itertools import accumulate, chain
from pathlib import Path
from typing import Final

import numpy as np

from keepword.core.runtime import Vectors

SCREEN_FILE: Final = "screen.npz"
ROLES: Final = 4
"""A common word has a cue for being in the later claim, in the earlier alone, in both, and in the user's turn."""

Words = Iterable[str]


def cues(vocabulary: Mapping[str, int], earlier: Iterable[Words], later: Words, asked: Words) -> list[list[int]]:
    """Rows of the table of cues: those that all of a later claim's pairs share, and then each pair's own."""

    def common(words: Words) -> list[int]:
        return [ROLES * vocabulary[word] for word in words if word in vocabulary]

    new = set(common(later))
    shared = [*new, *[row + 3 for row in common(asked)]]
    return [shared, *[[row + 1 + (row in new) for row in common(words)] for words in earlier]]


class Screen:
    def __init__(self, folder: Path) -> None:
        with np.load(folder / SCREEN_FILE) as saved:
            self.vocabulary = {word: row for row, word in enumerate(saved["words"].tolist())}
            self._cues = np.pad(saved["cues"].astype(np.float32), ((0, 1), (0, 0)))
            self._layers = [(saved[f"weights{depth}"], saved[f"biases{depth}"]) for depth in range(3)]

    def __call__(self, features: Vectors, cued: list[list[int]]) -> Vectors:
        bags = [bag or [-1] for bag in cued]  # the row of zeros
        sums = np.add.reduceat(self._cues.take([*chain(*bags)], axis=0), [0, *accumulate(map(len, bags[:-1]))])
        (weights, biases), *deeper = self._layers
        values = features @ weights + sums[1:] + (sums[0] + biases)
        for weights, biases in deeper:
            values = np.maximum(values, 0) @ weights + biases
        risks: Vectors = values[:, 0]
        return risks
