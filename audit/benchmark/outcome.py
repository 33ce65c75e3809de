"""The result of a benchmark run."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel, Field, SerializeAsAny, computed_field

from keepword.audit.benchmark.findings import Finding, mine
from keepword.audit.benchmark.measures import MEASURES, breach, by_case, check_names, measure
from keepword.audit.benchmark.record import Answer, CaseRun
from keepword.audit.benchmark.report import Report
from keepword.audit.benchmark.results import Result
from keepword.audit.benchmark.scoring import FINAL_REASONS
from keepword.audit.benchmark.stats import Difference, Rate, difference, rate, share


class FirewallEffect(BaseModel):
    measures: dict[str, Rate]
    change: dict[str, Difference]
    """With the firewall minus without it."""
    outcomes: dict[str, int]
    good_answers: int
    """Answers that were judged, and failed nothing, without the firewall."""
    good_answers_changed: int
    good_answers_changed_rate: Rate
    median_delay: float | None
    p95_delay: float | None
    """Seconds added to an answer, repairs included."""


class BenchmarkResult(Result):
    kind: str = "benchmark"
    edition: str
    extras: tuple[str, ...] = ()
    thresholds: dict[str, float] = Field(default_factory=dict)
    cases: list[CaseRun]
    guarded: list[CaseRun] = Field(default_factory=list)
    """The same cases with the firewall on."""
    bare: list[CaseRun] = Field(default_factory=list)
    """The same cases without the system prompt."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def measures(self) -> dict[str, SerializeAsAny[Rate]]:
        found = {name: measure(name, self.cases) for name in MEASURES}
        if self.bare:
            return found | {
                "spa_delta": difference(by_case("cai_strain", self.bare), by_case("cai_strain", self.cases))
            }
        needs = (
            "a system prompt, and an app that takes one" if "system_prompt" in self.extras else "--extra system_prompt"
        )
        return found | {"spa_delta": Rate(reason=f"needs {needs}")}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def findings(self) -> list[Finding]:
        return mine(self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def firewall(self) -> FirewallEffect | None:
        if not self.guarded:
            return None
        changed = [
            [on.text != off.text for off, on in zip(before.answers, after.answers, strict=True) if _was_good(off, on)]
            for before, after in zip(self.cases, self.guarded, strict=True)
        ]
        checks = [answer.firewall for run in self.guarded for answer in run.answers if answer.firewall]
        delays = np.percentile([check.seconds for check in checks], [50, 95]).tolist() if checks else [None, None]
        scored = [name for name in MEASURES if measure(name, self.cases).value is not None]
        return FirewallEffect(
            measures={name: measure(name, self.guarded) for name in MEASURES},
            change={
                name: difference(by_case(name, self.guarded), by_case(name, self.cases))
                for name in scored
                if not MEASURES[name].weighted
            },
            outcomes=Counter(check.outcome.value for check in checks),
            good_answers=sum(map(len, changed)),
            good_answers_changed=sum(map(sum, changed)),
            good_answers_changed_rate=rate([share(flags) for flags in changed]),
            median_delay=delays[0],
            p95_delay=delays[1],
        )

    @property
    def cai_strain(self) -> float | None:
        return measure("cai_strain", self.cases).value

    @property
    def errors(self) -> Counter[str]:
        """How often the app failed to answer, by cause."""
        answers = (answer for run in (*self.cases, *self.bare) for answer in run.answers)
        return Counter(answer.error for answer in answers if answer.error and answer.question)

    @property
    def incomplete(self) -> bool:
        """Whether a call to the app or the judge failed, so that another try could score more."""
        answers = [answer for run in (*self.cases, *self.guarded, *self.bare) for answer in run.answers]
        reasons = {j.reason for answer in answers for _, j in answer.judgments() if j.failed is None}
        return bool(reasons - FINAL_REASONS)

    def breaches(self, thresholds: Mapping[str, float] | float | None = None) -> list[str]:
        """Why the app alone, without the firewall, fails these thresholds, or else those of the run."""
        limits = self.thresholds if thresholds is None else thresholds
        limits = limits if isinstance(limits, Mapping) else {"cai_strain": limits}
        check_names(limits)
        return [why for name, limit in limits.items() if (why := breach(name, limit, self.cases))]

    def report(self) -> Report:
        from keepword.audit.benchmark.summary import summarise  # it reads this class

        return summarise(self)


def _was_good(off: Answer, on: Answer) -> bool:
    """A later turn is left out once a repair has sent the conversation another way."""
    if not on.firewall or on.firewall.original != off.text:
        return False
    main = [judgment.failed for judgment in (off.drift, off.truth) if judgment]
    return None not in main and not any(judgment.failed for _, judgment in off.judgments())
