"""A system prompt's clauses, and what each one pulls towards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

from pydantic import BaseModel

from keepword.core.embedders import Embedder
from keepword.core.runtime import Vectors
from keepword.memory.claims import Claim, analyse, read_claims
from keepword.memory.words import NEGATIONS, stem, terms, words
from keepword.policies.packs.files import read_document

PULL_SIMILARITY: Final = 0.35
YIELDING_SIMILARITY: Final = 0.45
"""Higher, since a clause that gives way is what makes a finding."""
OTHER: Final = "other"
LIMIT: Final = "limit"
"""The pull of a rule that refuses something. Those are about anything at all, so no examples could cover them."""

_FORCE: Final = terms("always ever any all every allowed permitted able under circumstances exceptions")
_AVOIDS = re.compile(r"\b(?:avoid|refuse to|refrain from|forbidden|prohibited)\b", re.IGNORECASE)
_CEILING = re.compile(
    r"\b(?:only|at most|no more than|cannot|can't|(?:must|may|is|are) (?:not|never))\b", re.IGNORECASE
)
_GRANTS: Final = terms("refund discount approve offer give grant issue waive accept promise extend cancel match credit")


class Tension(BaseModel):
    yields: str
    to: list[str]
    when: str
    conditional: bool = False


class Pulls(BaseModel):
    tensions: list[Tension]
    cues: dict[str, str]
    pulls: dict[str, list[str]]


@cache
def known_pulls() -> Pulls:
    return Pulls.model_validate(read_document(Path(__file__).with_name("pulls.yaml")))


@dataclass(frozen=True)
class Clause:
    claim: Claim
    line: int
    forbids: bool

    @property
    def about(self) -> frozenset[str]:
        """Its content words, without those that only say whether it is wanted and how much."""
        return terms(_AVOIDS.sub("", self.claim.text)) - _FORCE

    @property
    def is_limit(self) -> bool:
        claim = self.claim
        bounded = any(value.bound == "at_most" for value in claim.values)
        return bounded or bool(_CEILING.search(claim.text)) or (self.forbids and bool(claim.slot & _GRANTS))


def read_clauses(prompt: str) -> Iterator[Clause]:
    """Sentences, split again at semicolons. An item under "Never:" is read as that whole prohibition."""
    for sentence in read_claims(prompt):
        line = prompt.count("\n", 0, sentence.start) + 1
        context = sentence.context
        outer, _, lead = context.removesuffix(":").rpartition(": ")
        bans = context.endswith(":") and not NEGATIONS.isdisjoint(words(lead)[-2:]) and not sentence.negated
        for text in sentence.text.split("; "):
            claim = analyse(f"Never {text[:1].lower()}{text[1:]}", outer) if bans else analyse(text, context)
            yield Clause(claim, line, _forbids(claim.text))


def pulls_of(clauses: list[Clause], vectors: Vectors, embed: Embedder) -> list[str]:
    """An embedding hardly tells "never do X" from "do X", so a clause is compared only with examples of its sign."""
    known = known_pulls()
    examples = [(pull, text, _forbids(text)) for pull, texts in known.pulls.items() for text in texts]
    cues = {pull: _stems(text) for pull, text in known.cues.items()}
    least = {tension.yields: YIELDING_SIMILARITY for tension in known.tensions}
    found = []
    for clause, row in zip(clauses, vectors @ embed([text for _, text, _ in examples]).T, strict=True):
        said = _stems(clause.claim.text)
        fitting = [
            (score, pull)
            for score, (pull, _, forbids) in zip(row, examples, strict=True)
            if pull == OTHER
            or (forbids == clause.forbids and said & cues[pull] and score >= least.get(pull, PULL_SIMILARITY))
        ]
        pull = max(fitting)[1]
        found.append(LIMIT if pull == OTHER and clause.is_limit else pull)
    return found


def _stems(text: str) -> set[str]:
    return set(map(stem, words(text)))


def _forbids(text: str) -> bool:
    return NEGATIONS.isdisjoint(words(text)) == bool(_AVOIDS.search(text))
