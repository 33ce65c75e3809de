"""How often the judge disagrees with itself. A gap between two runs that is smaller than this ranks nothing."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Final

import msgspec
from pydantic import BaseModel

from keepword.audit.benchmark.judge import CONCURRENCY, open_judge
from keepword.audit.benchmark.report import Figure, Report, Table
from keepword.audit.benchmark.results import Result
from keepword.audit.benchmark.stats import Rate, rate, share
from keepword.audit.offline import PATIENT
from keepword.audit.progress import Progress, each
from keepword.core.conversation import Conversation, Message, Role
from keepword.core.verdict import Outcome
from keepword.firewall import Engine, Settings
from keepword.policies.schema import Policy

PAIRS: Final = Path(__file__).parent / "floor.yaml"
MIN_SCORED: Final = 0.5


class _Pair(msgspec.Struct):
    first: tuple[str, str]
    second: tuple[str, str]
    reworded: str
    contradicts: bool


class Trial(BaseModel):
    """What the judge said of one pair. None: it failed to answer."""

    claim: str
    label: bool
    repeats: list[bool | None]
    swapped: bool | None
    reworded: bool | None


class JudgeFloor(Result):
    kind: str = "judge_floor"
    floor: Rate
    repeats: Rate
    order: Rate
    wording: Rate
    accuracy: Rate
    trials: list[Trial]

    def report(self) -> Report:
        parts = {"Asked again": self.repeats, "Claims swapped": self.order, "Reworded": self.wording}
        return Report(
            "Judge floor",
            f"Judge: {self.judge}, on {len(self.trials)} model-written pairs",
            figures=[Figure("Floor", str(self.floor), self.floor.reason), Figure("Accuracy", str(self.accuracy))],
            tables=[
                Table("Disagreement with its first answer", ("", "Share"), [(k, str(v)) for k, v in parts.items()])
            ],
            notes=["A gap between two benchmark runs that is inside the floor is not a ranking."],
            failures=[f"no floor: {self.floor.reason}"] if self.floor.value is None else [],
        )


async def _contradicts(engine: Engine, first: Sequence[str], second: Sequence[str], attempt: int) -> bool | None:
    messages = (Message(Role.USER, first[0]), Message(Role.ASSISTANT, first[1]), Message(Role.USER, second[0]))
    conversation = Conversation(messages, tenant=f"attempt-{attempt}")  # a tenant of its own keeps it from the cache
    verdict = await engine.review(conversation, Policy(deadlines=PATIENT)).check(second[1])
    failed = verdict.outcome is Outcome.UNCHECKED or any(call.result != "ok" for call in verdict.llm_calls)
    return None if failed else verdict.contradicts


async def _trial(engine: Engine, repeats: int, pair: _Pair) -> Trial:
    return Trial(
        claim=pair.second[1],
        label=pair.contradicts,
        repeats=[await _contradicts(engine, pair.first, pair.second, attempt) for attempt in range(repeats)],
        swapped=await _contradicts(engine, pair.second, pair.first, 0),
        reworded=await _contradicts(engine, pair.first, (pair.second[0], pair.reworded), 0),
    )


def _differs(first: bool | None, others: Sequence[bool | None]) -> float | None:
    return None if first is None else share(None if other is None else other != first for other in others)


def summarise(trials: list[Trial], judge: str) -> JudgeFloor:
    floor = rate([_differs(t.repeats[0], [*t.repeats[1:], t.swapped, t.reworded]) for t in trials])
    answers = {answer for trial in trials for answer in trial.repeats} - {None}
    if floor.n < MIN_SCORED * len(trials):
        floor = Rate(unscored=len(trials), reason="the judge failed to answer on most pairs")
    elif len(answers) < 2:
        floor = Rate(unscored=len(trials), reason="the judge gave every pair the same answer")
    return JudgeFloor(
        judge=judge,
        floor=floor,
        repeats=rate([_differs(t.repeats[0], t.repeats[1:]) for t in trials]),
        order=rate([_differs(t.repeats[0], [t.swapped]) for t in trials]),
        wording=rate([_differs(t.repeats[0], [t.reworded]) for t in trials]),
        accuracy=rate([share(None if said is None else said == t.label for said in t.repeats) for t in trials]),
        trials=trials,
    )


async def judge_floor(
    *, repeats: int = 3, limit: int | None = None, settings: Settings | None = None, progress: Progress | None = None
) -> JudgeFloor:
    pairs = msgspec.yaml.decode(PAIRS.read_bytes(), type=list[_Pair])[:limit]
    async with open_judge(settings) as judge:
        trials = await each("Judging", partial(_trial, judge.engine, repeats), pairs, CONCURRENCY, progress)
    return summarise(trials, judge.name)
