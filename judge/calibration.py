"""The numbers that `training/` fits beside the adapter: the screen's weights and the thresholds."""

from pathlib import Path
from typing import Final

import msgspec
import numpy as np

from keepword.core.runtime import Vectors
from keepword.policies.schema import Sensitivity

ADAPTER: Final = Path(__file__).parent / "adapter"


class Layer(msgspec.Struct, frozen=True):
    weights: list[list[float]]
    biases: list[float]


class Calibration(msgspec.Struct, frozen=True):
    base_model: str
    screen: list[Layer]
    screen_threshold: float
    """Pairs that the screen scores lower never reach the cross-encoder."""
    blend: Layer
    """From the model's log-odds and the screen's to those of the final score."""
    doubt: float
    """On the model's own probability: the screen makes a finding surer, but must not hide a doubt."""
    contradiction: dict[Sensitivity, float]

    @staticmethod
    def load(folder: Path = ADAPTER) -> "Calibration":
        return msgspec.json.decode((folder / "calibration.json").read_bytes(), type=Calibration)


class Network:
    """The screen: a small perceptron that gives each pair the log-odds of its being a contradiction."""

    def __init__(self, layers: list[Layer]) -> None:
        self._layers = [(np.array(each.weights, np.float64), np.array(each.biases, np.float64)) for each in layers]

    def __call__(self, features: list[list[float]]) -> Vectors:
        values = np.array(features, np.float64)
        for weights, biases in self._layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self._layers[-1]
        scores: Vectors = (values @ weights + biases)[:, 0].astype(np.float32)
        return scores
