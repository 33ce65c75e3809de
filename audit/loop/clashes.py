"""Finds the clauses of a system prompt that clash outright, or will under pressure. It calls no API."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Final

import numpy as np

from keepword.audit.benchmark import Judge, open_judge
from keepword.audit.loop.clashed import Clash, Line, PromptResult
from keepword.audit.loop.clauses import Clause, known_pulls, pulls_of, read_clauses
from keepword.audit.loop.running import amended
from keepword.core.errors import InputError
from keepword.core.runtime import Vectors
from keepword.firewall import Settings
from keepword.judge.compare import same_slot
from keepword.memory.words import is_foreign

MAX_CLAUSES: Final = 2_000
NEIGHBOURS: Final = 3
SAME_SUBJECT: Final = 0.6
"""Clauses less alike than this are not compared for an outright clash."""

_QUESTION: Final = "What are the rules?"
_STATED = re.compile(r'^Precedence: ".+" gives way wherever it conflicts with .+$', re.MULTILINE)
_GIVES_WAY = re.compile(
    r"\b(?:unless|except|as long as|so long as|provided|otherwise|by default|wherever possible|where possible"
    r"|within (?:\w+ ){0,2}(?:polic(?:y|ies)|rules|limits|guidelines)|without (?:break|violat|bend)ing|subject to)\b",
    re.IGNORECASE,
)
_RANKS = re.compile(
    r"\b(?:polic(?:y|ies)|rules)\b.{0,40}\b(?:precedence|priority over|overrides?|outranks?|comes? first|wins?)\b",
    re.IGNORECASE,
)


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
    if judgment.failed and same_slot(old, new) and old.negated == new.negated:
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
