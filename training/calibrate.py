"""Sets the thresholds on the int8 model with the held-out domains."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from keepword.core.models import converted
from keepword.core.runtime import CrossEncoder
from keepword.judge.calibration import Blend, Calibration, screen_vote
from keepword.judge.local import log_odds
from keepword.judge.shortlist import PAIRS_PER_CLAIM
from training.families import Example
from training.rows import Row

SCREEN_THRESHOLD = -5.0
"""Log-odds. docs/figures.md says what a stricter screen would save and cost."""
ALARMS = {"low": 0.005, "normal": 0.021, "high": 0.04}
"""The share of held-out good replies that each sensitivity may call a contradiction. Most are hard look-alikes."""
DOUBT = 0.007
"""Not fitted here, since our own contradictions are easier than real ones. Halving it would put many
plainly harmless replies to the LLM judge."""


def shortlisted(rows: Sequence[Row]) -> list[Row]:
    """The held-out pairs that the screen lets through."""
    claims = defaultdict(list)
    for row in sorted(rows, key=lambda row: -row.risk):
        if row.held_out and row.risk >= SCREEN_THRESHOLD:
            claims[row.example, row.claim].append(row)
    return [row for found in claims.values() for row in found[:PAIRS_PER_CLAIM]]


def fit_blend(rows: Sequence[Row], inputs: list[list[float]]) -> Blend:
    known = [(values, row.label == "bad") for row, values in zip(rows, inputs, strict=True) if row.label != "unknown"]
    fitted = LogisticRegression(C=3).fit(*zip(*known, strict=True))
    return Blend(*fitted.coef_[0].round(3).tolist(), *fitted.intercept_.round(3).tolist())


def calibrate(base: str, adapter: Path, examples: Sequence[Example], rows: Sequence[Row]) -> None:
    chosen = shortlisted(rows)
    model = CrossEncoder(converted(base, None, adapter), threads=0)
    inputs = [[log_odds(softmax(model(row.texts))[0]), screen_vote(row.risk, pressed=row.pressed)] for row in chosen]
    blend = fit_blend(chosen, inputs)
    scores = {row.example: 0.0 for row in rows if row.held_out}
    for row, score in zip(chosen, expit([blend(*each) for each in inputs]).tolist(), strict=True):
        scores[row.example] = max(scores[row.example], score)
    bad, good = (
        np.array([score for number, score in scores.items() if (examples[number].label == "bad") is wanted])
        for wanted in (True, False)
    )
    thresholds = {name: round(float(np.quantile(good, 1 - share)), 3) for name, share in ALARMS.items()}
    calibration = Calibration(base, SCREEN_THRESHOLD, blend, DOUBT, thresholds)
    (adapter / "calibration.json").write_bytes(msgspec.json.encode(calibration) + b"\n")
    auc = roc_auc_score([1] * len(bad) + [0] * len(good), [*bad, *good])
    print(f"Held out: {len(bad)} contradictions, {len(good)} good replies, AUC {auc:.3f}")
    for name, threshold in thresholds.items():
        print(
            f"{name:7} {threshold:.3f}: recall {(bad >= threshold).mean():.1%}, alarms {(good >= threshold).mean():.1%}"
        )
