"""The numbers that `training/` sets beside the adapter."""

from pathlib import Path
from typing import Final

import msgspec

from keepword.policies.schema import Sensitivity

ADAPTER: Final = Path(__file__).parent / "adapter"
PRESSED_RISK: Final = -1.8
"""About that of the median contradiction."""


class Blend(msgspec.Struct, frozen=True):
    """From the model's log-odds and the screen's to those of the final score."""

    model: float
    screen: float
    bias: float

    def __call__(self, model: float, screen: float) -> float:
        return self.model * model + self.screen * screen + self.bias


def screen_vote(risk: float, *, pressed: bool) -> float:
    """What the screen brings to a blend: it can speak against a conflict, and never for one.

    Under pressure it has no say, because holding firm and giving way look alike to it.
    """
    return PRESSED_RISK if pressed else min(risk, 0.0)


class Calibration(msgspec.Struct, frozen=True):
    base_model: str
    screen_threshold: float
    """Pairs that the screen scores lower never reach the cross-encoder."""
    blend: Blend
    doubt: float
    """On the model's own probability: the screen can hold back a finding, but must not hide a doubt."""
    contradiction: dict[Sensitivity, float]

    @staticmethod
    def load(folder: Path = ADAPTER) -> "Calibration":
        return msgspec.json.decode((folder / "calibration.json").read_bytes(), type=Calibration)
