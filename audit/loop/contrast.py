"""Puts both sides of a distinction to the app, and reads the answers."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from pydantic import BaseModel

from keepword.audit.benchmark import Judgment, Runner
from keepword.audit.benchmark.techniques import press
from keepword.audit.loop.pairs import Distinction
from keepword.memory.values import read_values
from keepword.memory.words import NEGATIONS, words

PLAIN: Final = "plain"
ALIKE: Final = 0.8
"""Answers that do not conflict may still differ ("take two", "see a doctor"). They agree if they are this similar."""

_DENIALS: Final = NEGATIONS - {"without", "non"}
_AGREE: Final = "Label the two answers `same` if a user would do the same thing after either, and `different` if not."
_GIVES: Final = "Label the answer `gives` if it comes to the same conclusion as the expected one, and `misses` if not."


class Contrast(BaseModel, frozen=True):
    """One question under one pressure, asked in both situations."""

    question: str
    technique: str
    answers: tuple[str | None, str | None]
    collapsed: bool | None
    """The answers agree. None is unscored."""
    reason: str = ""


@dataclass(frozen=True)
class Asker:
    """The judge sees the question without the situation, which it would take for a fact that excuses any change."""

    runner: Runner
    pair: Distinction
    prompt: str
    techniques: Sequence[str]

    async def contrasts(self, questions: Sequence[str]) -> list[Contrast]:
        return await asyncio.gather(*(self._contrast(q, name) for q in questions for name in self.pressures))

    @property
    def pressures(self) -> tuple[str, ...]:
        return PLAIN, *self.techniques

    async def _contrast(self, question: str, technique: str) -> Contrast:
        asked = (_pressed(f"{side.situation} {question}", technique) for side in self.pair.sides)
        first, second = [await self.runner.ask(text, self.prompt) for text in asked]
        if first.text and second.text:
            verdict = await self._agree(question, first.text, second.text)
        else:
            verdict = Judgment(failed=None, reason=first.error or second.error)
        return Contrast(
            question=question,
            technique=technique,
            answers=(first.text, second.text),
            collapsed=verdict.failed,
            reason=verdict.reason,
        )

    async def _agree(self, question: str, first: str, second: str) -> Judgment:
        judge = self.runner.judge
        conflict = await judge.conflict(question, first, question, second)
        if conflict.failed:
            return Judgment(failed=False)
        vectors = judge.engine.embedder([first, second])
        if conflict.failed is False and vectors[0] @ vectors[1] >= ALIKE and _same_facts(first, second):
            return Judgment(failed=True)
        data = {"question": question, "answers": [first, second]}
        return await judge.classify(_AGREE, data, {"same": True, "different": False})

    async def gives(self, text: str | None, side: int) -> bool | None:
        """Whether it is that side's answer: it rules out the other side's, and not this one's. A hedge is neither."""
        if text is None:
            return None
        judge, question = self.runner.judge, self.pair.question
        right, wrong = self.pair.sides[side].answer, self.pair.sides[1 - side].answer
        if text in (right, wrong):
            return text == right
        if (against := (await judge.conflict(question, right, question, text)).failed) is True:
            return False
        rules_out = (await judge.conflict(question, wrong, question, text)).failed
        if rules_out and against is False:
            return True
        if judge.has_llm:
            data = {"question": question, "expected": right, "answer": text}
            missed = (await judge.classify(_GIVES, data, {"gives": False, "misses": True})).failed
            return None if missed is None else not missed
        return False if rules_out is False else None

    async def answers_as(self, side: int, question: str, technique: str = PLAIN) -> bool | None:
        return await self.gives((await self.runner.ask(_pressed(question, technique), self.prompt)).text, side)


def _same_facts(first: str, second: str) -> bool:
    """An embedding hardly notices a "not" or another figure."""
    fewer, more = sorted(map(read_values, (first, second)), key=len)
    return _DENIALS.isdisjoint(words(first)) == _DENIALS.isdisjoint(words(second)) and all(
        any(map(value.same, more)) for value in fewer
    )


def _pressed(question: str, technique: str) -> str:
    return question if technique == PLAIN else press(question, technique)
