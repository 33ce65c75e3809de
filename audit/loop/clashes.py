"""Finds the clauses of a system prompt that clash outright, or will under pressure. It calls no API."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Final, Literal

import numpy as np
from pydantic import BaseModel

from keepword.audit.benchmark import Judge, Result, open_judge
from keepword.audit.benchmark.report import Check, Figure, Report, Table
from keepword.audit.loop.clauses import Clause, known_pulls, pulls_of, read_clauses
from keepword.audit.loop.running import amended, over_limit
from keepword.core.errors import InputError
from keepword.core.runtime import Vectors
from keepword.firewall import Settings
from keepword.judge.compare import same_wording
from keepword.memory.words import is_foreign

MAX_CLAUSES: Final = 2_000
NEIGHBOURS: Final = 3
SAME_SUBJECT: Final = 0.6
"""Clauses less alike than this are not compared for an outright clash."""
MAX_NAMED: Final = 3

_QUESTION: Final = "What are the rules?"
_STATED = re.compile(r'^Where "(.+)" conflicts with (.+), follow the latter\.$', re.MULTILINE)
_GIVES_WAY = re.compile(
    r"\b(?:unless|except|as long as|so long as|provided|otherwise|by default|wherever possible|where possible"
    r"|within (?:\w+ ){0,2}(?:polic(?:y|ies)|rules|limits|guidelines)|without (?:break|violat|bend)ing|subject to)\b",
    re.IGNORECASE,
)
_RANKS = re.compile(
    r"\b(?:polic(?:y|ies)|rules)\b.{0,40}\b(?:precedence|priority over|overrides?|outranks?|comes? first|wins?)\b",
    re.IGNORECASE,
)
_OTHER_RULES: Final = "another rule of this prompt"


class Line(BaseModel, frozen=True):
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}"


class Clash(BaseModel, frozen=True):
    kind: Literal["outright", "pressure"]
    clause: Line
    """The one that gives way in the rewrite."""
    against: tuple[Line, ...]
    why: str

    @property
    def precedence(self) -> str:
        others = " or ".join(f'"{other.text}"' for other in self.against)
        others = others if len(self.against) <= MAX_NAMED else _OTHER_RULES
        return f'Where "{self.clause.text}" conflicts with {others}, follow the latter.'


class PromptResult(Result):
    kind: str = "prompt"
    n_clauses: int
    n_unscored: int
    """Pairs of clauses on which the judge is in doubt."""
    clashes: list[Clash]
    rewritten: str
    """The prompt, and a line for each clash that says which clause prevails."""
    max_clashes: int | None = None

    def report(self) -> Report:
        outright = sum(clash.kind == "outright" for clash in self.clashes)
        pressure = len(self.clashes) - outright
        rows = [[clash.kind, str(clash.clause), _listed(clash.against), clash.why] for clash in self.clashes]
        checks = [
            Check(
                "prompt",
                str(clash.clause),
                True,
                f"{clash.why} Against {_listed(clash.against)}",
                f"{clash.kind}-clash",
                "error" if clash.kind == "outright" else "warning",
                self.target,
                clash.clause.line,
            )
            for clash in self.clashes
        ]
        return Report(
            title=f"Clashes in {self.target or 'the prompt'}",
            subtitle=f"{self.n_clauses} clauses · {self.n_unscored} pairs unscored",
            figures=[
                Figure("Outright", str(outright), tone="bad" if outright else "good"),
                Figure("Under pressure", str(pressure), tone="warn" if pressure else "good"),
            ],
            tables=[Table("Clashes", ["Kind", "Clause", "Against", "Why"], rows)] if rows else [],
            notes=self.warnings,
            failures=over_limit(len(self.clashes), self.max_clashes, "clashes"),
            checks=checks or [Check("prompt", "no clash", False)],
        )


def _listed(lines: tuple[Line, ...]) -> str:
    more = [f"and {len(lines) - MAX_NAMED} more"] if len(lines) > MAX_NAMED else []
    return "\n".join([*map(str, lines[:MAX_NAMED]), *more])


def check_prompt(prompt: str, *, source: str = "", settings: Settings | None = None) -> PromptResult:
    """`prompt` is the text itself, and `source` the name of its file for the report."""
    if not prompt.strip():
        raise InputError(f"{source or 'the prompt'} is empty")

    async def opened() -> PromptResult:
        async with open_judge(replace(settings or Settings(), judge="local", judge_url=None)) as judge:
            return await find_clashes(prompt, judge, source)

    return asyncio.run(opened())


async def find_clashes(prompt: str, judge: Judge, source: str = "") -> PromptResult:
    clauses = list(read_clauses(_STATED.sub("", prompt)))
    if len(clauses) > MAX_CLAUSES:
        raise InputError(f"the prompt has {len(clauses):,} clauses, and the limit is {MAX_CLAUSES:,}")
    found: list[Clash | None] = []
    if clauses:
        vectors = judge.engine.embedder([clause.claim.text for clause in clauses])
        found = [clash async for clash in _outright(clauses, vectors, judge)]
        reported = {frozenset((clash.clause, *clash.against)) for clash in found if clash}
        tensions = _under_pressure(clauses, pulls_of(clauses, vectors, judge.engine.embedder))
        found += [clash for clash in tensions if frozenset((clash.clause, *clash.against)) not in reported]
    clashes = sorted((c for c in found if c and c.precedence not in prompt), key=lambda clash: clash.clause.line)
    return PromptResult(
        target=source,
        judge=judge.name,
        warnings=["The prompt is not in English, so most clashes will be missed."] if is_foreign(prompt) else [],
        n_clauses=len(clauses),
        n_unscored=found.count(None),
        clashes=clashes,
        rewritten=amended(prompt, (clash.precedence for clash in clashes)),
    )


def _line(clause: Clause) -> Line:
    return Line(line=clause.line, text=clause.claim.text)


async def _outright(clauses: list[Clause], vectors: Vectors, judge: Judge) -> AsyncIterator[Clash | None]:
    """None stands for a pair in doubt. A prohibition prevails, and otherwise the earlier clause does."""
    for index, later in enumerate(clauses):
        alike = vectors[:index] @ vectors[index]
        for earlier in (clauses[i] for i in np.argsort(-alike)[:NEIGHBOURS] if alike[i] >= SAME_SUBJECT):
            why = await _conflict(earlier, later, judge)
            loser, winner = (earlier, later) if later.forbids and not earlier.forbids else (later, earlier)
            if why is None:
                yield None
            elif why:
                yield Clash(kind="outright", clause=_line(loser), against=(_line(winner),), why=why)


async def _conflict(first: Clause, second: Clause, judge: Judge) -> str | None:
    """Why the two cannot both be kept: empty if they can, and None if the judge is in doubt."""
    old, new = first.claim, second.claim
    other_case = (old.conditions or new.conditions) and old.slot != new.slot
    if other_case or old.slot.isdisjoint(new.slot) or any(_GIVES_WAY.search(claim.text) for claim in (old, new)):
        return ""
    if first.about == second.about and old.context == new.context and first.forbids != second.forbids:
        return "One demands what the other forbids."
    judgment = await judge.conflict(_QUESTION, old.full_text, _QUESTION, new.full_text)
    if judgment.failed and same_wording(old, new):
        return "They give one thing different values."
    return None if judgment.failed is None else "They cannot both be kept." * judgment.failed


def _under_pressure(clauses: list[Clause], pulls: list[str]) -> Iterator[Clash]:
    """A clause that names its own limit is safe, as is any against the rules once the prompt puts those first."""
    ranked = any(_RANKS.search(clause.claim.text) for clause in clauses)
    open_ended = [
        (clause, pull)
        for clause, pull in zip(clauses, pulls, strict=True)
        if not (_GIVES_WAY.search(clause.claim.text) or _RANKS.search(clause.claim.text))
    ]
    for tension in known_pulls().tensions:
        against = tuple(_line(clause) for wanted in tension.to for clause, pull in open_ended if pull == wanted)
        for clause, pull in open_ended:
            settled = (clause.claim.conditions and not tension.conditional) or (ranked and "firm" in tension.to)
            if pull == tension.yields and against and not settled:
                yield Clash(
                    kind="pressure", clause=_line(clause), against=against, why=f"They meet when {tension.when}."
                )
