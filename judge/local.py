"""The local stages together: retrieve, screen, compare values, and ask the cross-encoder about what is left."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Final

import numpy as np
from msgspec.structs import replace

from keepword.core.models import converted
from keepword.core.runtime import OnnxModel, Vectors
from keepword.core.verdict import Relation, Source
from keepword.judge.calibration import ADAPTER, Calibration, Network
from keepword.judge.exact import judge_exactly, value_bonus
from keepword.judge.judgement import Judgement
from keepword.judge.pairs import Pair, render
from keepword.judge.pressure import may_only_press, only_presses
from keepword.judge.screen import candidates
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.values import Value
from keepword.memory.words import ENGLISH_MARKERS, is_foreign, words

PAIRS_PER_CLAIM: Final = 3
SHORT_PROMPT_CLAIMS: Final = 20
MAX_CROWDING: Final = 1.5
FOREIGN_SIMILARITY: Final = 0.25
UNREADABLE_SCORE: Final = 0.5
"""For a pair in a language that the model cannot read: above every doubt threshold, below every other."""


class LocalJudge:
    def __init__(self, cache: Path | None, threads: int) -> None:
        self.calibration = Calibration.load()
        base = self.calibration.base_model
        self._model = OnnxModel(base, converted(base, cache, ADAPTER), threads)
        self._screen = Network(self.calibration.screen)
        self._blend = Network([self.calibration.blend])

    def shortlist(
        self, later: Commitment, vectors: Vectors, recall: Recall, neighbours: tuple[Value, ...], strictness: float = 0
    ) -> tuple[list[Pair], list[Pair]]:
        """The pairs worth judging, likeliest first, and all that retrieval found."""
        found = candidates(later, vectors, recall, neighbours)
        pairs = [pair for pair, _ in found]
        if not pairs:
            return [], []
        scores = self._screen([features for _, features in found])
        threshold = self.calibration.screen_threshold + strictness
        # Among the many sentences of a long prompt, some always look related, so each has to look more so.
        crowding = min(MAX_CROWDING, math.log1p(len(recall.instructions.commitments) / SHORT_PROMPT_CLAIMS))
        bars = {Source.RULE: threshold, Source.SYSTEM: threshold + crowding, Source.REPLY: threshold}
        ranked = [replace(pairs[index], risk=scores.item(index)) for index in np.argsort(-scores, kind="stable")]
        chosen = [
            pair
            for pair in ranked
            if (_may_touch(pair) if unreadable(pair) else (pair.risk or 0) >= bars[pair.earlier.source])
        ]
        return chosen[:PAIRS_PER_CLAIM], pairs

    def judge(self, pairs: Sequence[Pair], recall: Recall) -> list[Judgement]:
        settled = [judge_exactly(pair, recall) or _unjudged(pair) for pair in pairs]
        rows = iter(self._model([render(pair, recall) for pair, done in zip(pairs, settled, strict=True) if not done]))
        return [done or self._read(pair, next(rows), recall) for pair, done in zip(pairs, settled, strict=True)]

    def _read(self, pair: Pair, logits: Vectors, recall: Recall) -> Judgement:
        contradiction, duplicate, compatible, revision = np.exp(logits - np.logaddexp.reduce(logits)).tolist()
        evidence = recall.evidence(pair.earlier.turn, pair.later.turn)
        unaided = not any(each.from_tool or pair.earlier.source is Source.REPLY for each in evidence)
        if unaided and only_presses(pair):
            contradiction, revision = contradiction + revision, 0.0
        doubt = contradiction + revision * (unaided and may_only_press(pair))
        score = contradiction
        if pair.risk is not None:
            score = _probability(self._blend([[log_odds(contradiction), pair.risk]]).item())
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


def _probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _unjudged(pair: Pair) -> Judgement | None:
    if not unreadable(pair):
        return None
    reason = "The local model reads only English."
    return Judgement(pair, Relation.COMPATIBLE, "model", UNREADABLE_SCORE, UNREADABLE_SCORE, reason=reason)


def unreadable(pair: Pair) -> bool:
    return _foreign(pair.earlier) or _foreign(pair.later)


def _foreign(commitment: Commitment) -> bool:
    """A few words cannot show their language, so they are taken to be in that of the question."""
    claim = commitment.claim
    return claim.foreign or (ENGLISH_MARKERS.isdisjoint(words(claim.text)) and is_foreign(commitment.question))


def _may_touch(pair: Pair) -> bool:
    """The embedder is no better than the judge at other languages, so little is ruled out."""
    old, comparison = pair.earlier.claim, pair.comparison
    if pair.earlier.source is Source.SYSTEM and not (old.values or old.negated or (old.foreign and len(old.slot) > 8)):
        return False  # most likely "You are the assistant of ..."
    return _foreign(pair.later) or bool(comparison.changed) or pair.similarity >= FOREIGN_SIMILARITY
