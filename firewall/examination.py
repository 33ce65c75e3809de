"""The local check of one reply, a run of claims at a time. It runs on a worker thread."""

import time
from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from keepword.firewall.authority import Authority
from keepword.firewall.ruling import Ruling, Standing
from keepword.judge.local import LocalJudge
from keepword.judge.pairs import Pair
from keepword.judge.shortlist import Shortlister
from keepword.memory.claims import Claim
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.policies.schema import Policy

CLAIMS_PER_BATCH: Final = 16


class Examined(Struct, frozen=True):
    commitment: Commitment
    rulings: list[Ruling]
    nearby: list[Pair]

    @property
    def concerns(self) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.standing is not Standing.REVISION]

    @property
    def score(self) -> float:
        return max((ruling.judgement.score for ruling in self.concerns), default=0.0)


class Examination:
    def __init__(self, judge: LocalJudge, recall: Recall, policy: Policy) -> None:
        self.recall = recall
        self.authority = Authority(judge, recall, policy)
        self.examined: list[Examined] = []
        """Grows a claim at a time, so that what was found before a deadline survives it."""
        self._judged = 0
        self._shortlist = Shortlister(judge, recall)

    def run(self, claims: Sequence[Claim], deadline: float) -> None:
        recall, authority = self.recall, self.authority
        if not recall.shelves:
            return
        for start in range(0, len(claims), CLAIMS_PER_BATCH):
            batch = [recall.with_synonyms(claim) for claim in claims[start : start + CLAIMS_PER_BATCH]]
            for later, pairs, nearby in self._shortlist(batch):
                if time.monotonic() > deadline:
                    raise TimeoutError
                judgements = [authority.judge(pair) for pair in pairs if not authority.ignores(pair)]
                rulings = (authority.rule(each, nearby, self._judged) for each in judgements)
                self.examined.append(Examined(later, list(filter(None, rulings)), nearby))
                self._judged += bool(pairs)
