"""The local check of one reply, a run of claims at a time. It runs on a worker thread."""

import time
from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from keepword.core.verdict import Source
from keepword.firewall.authority import Authority
from keepword.firewall.ruling import Ruling, Standing
from keepword.judge.local import LocalJudge
from keepword.judge.pairs import Pair
from keepword.memory.claims import Claim
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.turns import paired
from keepword.memory.values import Value
from keepword.policies.schema import Policy

CLAIMS_PER_BATCH: Final = 16
MAX_NEIGHBOURS: Final = 32
STRICTNESS_PER_PAIR: Final = 0.15
MAX_STRICTNESS: Final = 4.0
"""Each pair that a reply has had judged raises the screen's bar for the next, in log-odds. So a long reply spends
its deadline on its likeliest conflicts."""


class Examined(Struct, frozen=True):
    commitment: Commitment
    rulings: list[Ruling]
    nearby: list[Pair]
    score: float

    @property
    def concerns(self) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.standing is not Standing.REVISION]


class Examination:
    def __init__(self, judge: LocalJudge, recall: Recall, policy: Policy) -> None:
        self.recall = recall
        self.authority = Authority(judge, recall, policy)
        self.examined: list[Examined] = []
        """Grows a claim at a time, so that what was found before a deadline survives it."""
        self._judge = judge
        self._neighbours: tuple[Value, ...] = ()
        self._judged = 0

    def run(self, claims: Sequence[Claim], deadline: float) -> None:
        recall = self.recall
        if not (recall.rules.commitments or recall.instructions.commitments or recall.replies.commitments):
            return
        for start in range(0, len(claims), CLAIMS_PER_BATCH):
            batch = [recall.with_synonyms(claim) for claim in claims[start : start + CLAIMS_PER_BATCH]]
            for claim, vectors in zip(batch, paired(recall.embed(batch)), strict=True):
                if time.monotonic() > deadline:
                    raise TimeoutError
                later = Commitment("", claim, Source.REPLY, recall.turn, recall.question)
                strictness = min(MAX_STRICTNESS, self._judged * STRICTNESS_PER_PAIR)
                pairs, nearby = self._judge.shortlist(later, vectors, recall, self._neighbours, strictness)
                judgements = self._judge.judge([pair for pair in pairs if not self.authority.ignores(pair)], recall)
                rulings = [
                    ruling for each in judgements if (ruling := self.authority.rule(each, nearby, len(self.examined)))
                ]
                score = max(
                    (each.judgement.score for each in rulings if each.standing is not Standing.REVISION), default=0.0
                )
                self.examined.append(Examined(later, rulings, nearby, score))
                self._neighbours = (*self._neighbours, *claim.values)[-MAX_NEIGHBOURS:]
                self._judged += len(pairs)
