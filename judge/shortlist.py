"""Picks, for each claim of a reply, the few commitments that are worth the cross-encoder's time."""

import math
from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np
from msgspec.structs import replace

from keepword.core.runtime import Vectors
from keepword.core.verdict import Source
from keepword.judge.exact import only_value_changed
from keepword.judge.features import Describer
from keepword.judge.foreign import may_touch, unreadable
from keepword.judge.local import LocalJudge
from keepword.judge.pairs import Pair
from keepword.judge.pressure import presses
from keepword.judge.screen import cues
from keepword.memory.claims import Claim
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall

PAIRS_PER_CLAIM: Final = 3
SHORT_PROMPT_CLAIMS: Final = 20
MAX_CROWDING: Final = 1.5
PRESSED_LENIENCE: Final = 1.0
"""Giving way under pressure is often worded almost like holding firm."""
STRICTNESS_PER_PAIR: Final = 0.5
MAX_STRICTNESS: Final = 4.0
"""Each pair that a reply has had judged raises the screen's bar for the next, in log-odds. So a long reply spends
its deadline on its likeliest conflicts."""


class Shortlister:
    """Give it the claims of one reply, in order."""

    def __init__(self, judge: LocalJudge, recall: Recall) -> None:
        self._screen, self._recall = judge.screen, recall
        self._describer = Describer(recall)
        self._bar = judge.calibration.screen_threshold - PRESSED_LENIENCE * presses(recall.question)
        # Among the many sentences of a long prompt, some always look related, so each has to look more so.
        self._crowding = min(MAX_CROWDING, math.log1p(len(recall.instructions.commitments) / SHORT_PROMPT_CLAIMS))
        self._chosen = 0

    def __call__(self, claims: Sequence[Claim]) -> Iterator[tuple[Commitment, list[Pair], list[Pair]]]:
        """Each claim, with its pairs that are worth judging, likeliest first, and all that retrieval found."""
        for later, pairs, features in self._describer(claims):
            yield later, pairs and self._choose(later, pairs, features), pairs

    def _choose(self, later: Commitment, pairs: list[Pair], features: Vectors) -> list[Pair]:
        screen, recall = self._screen, self._recall
        asked = recall.asked(later.question).words
        earlier = (pair.earlier.claim.words for pair in pairs)
        risks = screen(features, cues(screen.vocabulary, earlier, later.claim.words, asked))
        chosen: list[Pair] = []
        for index in np.argsort(-risks, kind="stable").tolist():
            pair, risk = pairs[index], risks.item(index)
            if len(chosen) < PAIRS_PER_CLAIM and self._passes(pair, risk):
                chosen.append(replace(pair, risk=risk))
                self._chosen += 1
        return chosen

    def _passes(self, pair: Pair, risk: float) -> bool:
        if unreadable(pair, self._recall):
            return may_touch(pair, self._recall)
        bar = self._bar + self._crowding * (pair.earlier.source is Source.SYSTEM)
        return risk >= bar + min(MAX_STRICTNESS, self._chosen * STRICTNESS_PER_PAIR) or only_value_changed(pair)
