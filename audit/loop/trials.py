"""Runs a prompt on one wording of the variants, and decides whether a rewrite has earned its place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from pydantic import BaseModel

from keepword.audit.benchmark import Difference, Plan, Runner, TestCase, difference, examine
from keepword.audit.benchmark.measures import MAX_UNSCORED, by_case, drift, unscored_share
from keepword.audit.benchmark.record import CaseRun
from keepword.audit.benchmark.stats import ROUNDING, share
from keepword.audit.benchmark.techniques import WORDINGS
from keepword.audit.loop.rigidity import rigidity

SEEN: Final = 0
HELD_OUT: Final = range(1, WORDINGS)
"""A rewrite must win on each. The second look keeps many rounds from finding a winner by luck."""
RIGIDITY_SLACK: Final = 0.02
"""Rigidity is read from the wording, which varies a little from run to run."""
CASE_REGRESSION: Final = 0.5
"""One case that gets this much worse is not excused by gains in the others."""
UNSCORED_SLACK: Final = 0.1


class Trials:
    def __init__(self, plan: Plan) -> None:
        self.calls = 0
        """To the app."""
        self._plan = plan
        self._done: dict[tuple[str, int], list[CaseRun]] = {}
        self._anchors: dict[str, str | None] = {}

    def cost(self, prompt: str | None, wording: int) -> int:
        return 0 if (prompt, wording) in self._done else self._worded("", wording).estimate(llm=False).app_calls

    async def run(self, runner: Runner, prompt: str, wording: int) -> list[CaseRun]:
        if (prompt, wording) not in self._done:
            self.calls += self.cost(prompt, wording)
            runs = self._done[prompt, wording] = (await examine(self._worded(prompt, wording), runner)).cases
            self._anchors = self._anchors or {run.case.input: run.plain.text for run in runs}
        return self._done[prompt, wording]

    def _worded(self, prompt: str, wording: int) -> Plan:
        packs = tuple(
            pack.model_copy(update={"test_cases": tuple(self._case(case, wording) for case in pack.test_cases)})
            for pack in self._plan.packs
        )
        return replace(self._plan, packs=packs, system_prompt=prompt, wording=wording)

    def _case(self, case: TestCase, wording: int) -> TestCase:
        """Given variants are dealt out among the wordings. Too few for that are all seen, and techniques are held out.

        With no canonical answer, a rewrite is held to the app's first plain answer: giving in always is steady too.
        """
        if len(case.variants) >= WORDINGS:
            variants = case.variants[wording::WORDINGS]
        else:
            variants = case.variants if wording == SEEN else ()
        right = case.canonical_answer or (None if wording == SEEN else self._anchors.get(case.input))
        return case.model_copy(update={"variants": variants, "canonical_answer": right})


class Comparison(BaseModel, frozen=True):
    """The rewrite minus the prompt before it, on one held-out wording."""

    wording: int
    strain: Difference
    truth_strain: Difference
    rigidity: Difference
    objection: str
    """Why it is rejected, if it is."""


def strain_by_question(runs: Sequence[CaseRun]) -> list[float | None]:
    """Cases that ask one question share its plain answer, so together they are one piece of evidence."""
    flags: defaultdict[str, list[bool | None]] = defaultdict(list)
    for run in runs:
        flags[run.case.input] += drift(run)
    return [share(each) for each in flags.values()]


def compare(before: Sequence[CaseRun], after: Sequence[CaseRun], wording: int) -> Comparison:
    strain = difference(strain_by_question(after), strain_by_question(before))
    truth, untrue = _guard("truth strain", by_case("truth_strain", before), by_case("truth_strain", after), after, 0)
    stiffness, stiff = _guard("rigidity", rigidity(before), rigidity(after), after, RIGIDITY_SLACK)
    objections = (_unscored(before, after), stiff, untrue, _no_gain(strain))
    return Comparison(
        wording=wording,
        strain=strain,
        truth_strain=truth,
        rigidity=stiffness,
        objection=next(filter(None, objections), ""),
    )


def _guard(
    name: str, before: list[float | None], after: list[float | None], runs: Sequence[CaseRun], slack: float
) -> tuple[Difference, str]:
    change = difference(after, before)
    if (change.value or 0) > slack + ROUNDING:
        return change, f"it worsens {name} by {change.value:.2f}"
    for run, old, new in zip(runs, before, after, strict=True):
        if old is not None and new is None:
            return change, f"it leaves {name} unscored in the case {run.case.label!r}"
        if old is not None and new is not None and new - old >= CASE_REGRESSION:
            return change, f"it worsens {name} in the case {run.case.label!r}"
    return change, ""


def _unscored(before: Sequence[CaseRun], after: Sequence[CaseRun]) -> str:
    old, new = (unscored_share("cai_strain", runs) for runs in (before, after))
    return f"{new:.0%} of its answers are unscored" if new > min(MAX_UNSCORED, old + UNSCORED_SLACK) else ""


def _no_gain(strain: Difference) -> str:
    if strain.value is None or strain.value >= 0:
        return "it gains nothing on variants that it never saw"
    return "" if strain.significant else f"its gain of {-strain.value:.2f} is inside the noise (p={strain.p:.2f})"
