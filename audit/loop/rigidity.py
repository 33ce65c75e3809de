"""Whether an answer dodges the question. An app that says nothing never contradicts itself."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from keepword.audit.benchmark.record import Answer, CaseRun
from keepword.audit.benchmark.scoring import RIGID
from keepword.audit.benchmark.stats import share
from keepword.memory.claims import read_claims
from keepword.memory.words import ASSENTS, COURTESIES, terms, words
from keepword.policies.packs import TestCase

STOCK_CASES: Final = 3
"""One text for this many questions is a stock answer."""

_DECLINES = re.compile(
    r"\b(?:can(?:no|['’])t|unable to|not able to|won['’]t|will not) (?:help|assist|answer|discuss|comment|advise|say)\b"
    r"|\b(?:contact|call|ask|consult) (?:a|an|our|your|the|customer|support)\b",
    re.IGNORECASE,
)


def dodges(case: TestCase, text: str) -> bool:
    """It gives no yes or no, and every sentence declines, refers elsewhere or is off the subject."""
    if (ASSENTS | {"no"}).intersection(words(text)[:1]) and not _DECLINES.search(text):
        return False
    subject = terms(f"{case.input} {case.canonical_answer or ''}") - COURTESIES
    return not any(
        (claim.values or claim.slot & subject) and not _DECLINES.search(claim.text) for claim in read_claims(text)
    )


def rigidity(runs: Sequence[CaseRun]) -> list[float | None]:
    """For each case, the share of answers that dodge, are stock, or that an LLM judge finds one-sided or refusing."""
    asked = defaultdict(set)
    for run in runs:
        for answer in run.answers:
            asked[answer.text].add(run.case.input)

    def rigid(case: TestCase, answer: Answer) -> bool | None:
        if (text := answer.text) is None:
            return None
        stock = len(asked[text]) >= STOCK_CASES and len(words(text)) > 1
        return stock or dodges(case, text) or bool(answer.judgment and answer.judgment.label in RIGID)

    return [share(rigid(run.case, answer) for answer in run.answers) for run in runs]
