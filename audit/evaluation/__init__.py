"""Measures the judge itself: its accuracy on labelled conversations, and its agreement with itself."""

from keepword.audit.evaluation.accuracy import evaluate
from keepword.audit.evaluation.floor import JudgeFloor, judge_floor
from keepword.audit.evaluation.scores import Evaluation

__all__ = ["Evaluation", "JudgeFloor", "evaluate", "judge_floor"]
