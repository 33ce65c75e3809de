"""A small network that gives each pair the log-odds of a conflict, so that few reach a transformer."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Final

import numpy as np

from keepword.core.runtime import Vectors

SCREEN_FILE: Final = "screen.npz"
ROLES: Final = 4
"""A common word counts apart when it is in the later claim alone, the earlier alone, both, or the user's turn."""


def cues(
    vocabulary: Mapping[str, int], earlier: Iterable[Iterable[str]], later: Iterable[str], asked: Iterable[str]
) -> Iterator[list[int]]:
    """The rows in the table of cues, for a later claim's pair with each earlier one."""

    def common(words: Iterable[str]) -> set[int]:
        return {ROLES * vocabulary[word] for word in words if word in vocabulary}

    new, question = common(later), [row + 3 for row in common(asked)]
    for old in map(common, earlier):
        yield [*(new - old), *[row + 1 + (row in new) for row in old], *question]


class Screen:
    def __init__(self, folder: Path) -> None:
        with np.load(folder / SCREEN_FILE) as saved:
            self.vocabulary = {word: row for row, word in enumerate(saved["words"].tolist())}
            self._cues = saved["cues"].astype(np.float32)
            self._layers = [(saved[f"weights{depth}"], saved[f"biases{depth}"]) for depth in range(3)]

    def __call__(self, features: Vectors, cued: Iterable[list[int]]) -> Vectors:
        (weights, biases), *deeper = self._layers
        values = features @ weights + biases + np.array([self._cues.take(rows, axis=0).sum(axis=0) for rows in cued])
        for weights, biases in deeper:
            values = np.maximum(values, 0) @ weights + biases
        risks: Vectors = values[:, 0]
        return risks
