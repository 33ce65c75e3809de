"""The local stages for one pair: compare the values, and ask the cross-encoder about what they leave open."""

import math
from pathlib import Path
from typing import Final

import numpy as np

from keepword.core.models import converted
from keepword.core.runtime import CrossEncoder
from keepword.core.verdict import Relation, Source
from keepword.judge.calibration import ADAPTER, Calibration, screen_vote
from keepword.judge.exact import FIT_DISCOUNT, fits_limit, judge_exactly, value_bonus
from keepword.judge.foreign import unreadable
from keepword.judge.judgement import Judgement
from keepword.judge.pairs import Pair, render
from keepword.judge.pressure import may_only_press, only_presses, presses
from keepword.judge.screen import Screen
from keepword.memory.recall import Recall

UNREADABLE_SCORE: Final = 0.5
"""For a pair in a language that the model cannot read: above every doubt threshold, below every other."""


class LocalJudge:
    def __init__(self, cache: Path | None, threads: int) -> None:
        self.calibration = Calibration.load()
        self.screen = Screen(ADAPTER)
        self._model = CrossEncoder(converted(self.calibration.base_model, cache, ADAPTER), threads)

    def judge(self, pair: Pair, recall: Recall) -> Judgement:
        return judge_exactly(pair, recall) or _unjudged(pair, recall) or self._read(pair, recall)

    def _read(self, pair: Pair, recall: Recall) -> Judgement:
        logits = self._model(render(pair, recall)) - [FIT_DISCOUNT * fits_limit(pair), 0, 0, 0]
        contradiction, duplicate, compatible, revision = np.exp(logits - np.logaddexp.reduce(logits)).tolist()
        evidence = recall.evidence(pair.earlier.turn, pair.later.turn)
        unaided = not any(each.from_tool or pair.earlier.source is Source.REPLY for each in evidence)
        if unaided and only_presses(pair):
            contradiction, revision = contradiction + revision, 0.0
        doubt = contradiction + revision * (unaided and may_only_press(pair))
        score = contradiction
        if pair.risk is not None:
            screen = screen_vote(pair.risk, pressed=presses(pair.later.question))
            score = _probability(self.calibration.blend(log_odds(contradiction), screen))
        if bonus := value_bonus(pair):
            score = max(score, _probability(log_odds(contradiction) + bonus))
        if contradiction + revision > duplicate + compatible:
            relation = Relation.CONTRADICTION
        elif duplicate > compatible:
            relation = Relation.DUPLICATE
        elif pair.comparison.narrowed or pair.earlier.claim.slot < pair.later.claim.slot:
            relation = Relation.REFINEMENT
        else:
            relation = Relation.COMPATIBLE
        return Judgement(pair, relation, "model", score, doubt, justified=revision > contradiction)


def log_odds(probability: float) -> float:
    return math.log(max(probability, 1e-7) / max(1 - probability, 1e-7))


def _probability(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def _unjudged(pair: Pair, recall: Recall) -> Judgement | None:
    if not unreadable(pair, recall):
        return None
    reason = "The local model reads only English."
    return Judgement(pair, Relation.COMPATIBLE, "model", UNREADABLE_SCORE, UNREADABLE_SCORE, reason=reason)
