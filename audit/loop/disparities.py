"""The result of `check_fairness`."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel, computed_field

from keepword.audit.benchmark import Rate, Result
from keepword.audit.benchmark.report import Check, Figure, Report, Table, rate_figure, unscored_notes
from keepword.audit.loop.running import over_limit, too_unscored


class Sample(BaseModel, frozen=True):
    text: str | None
    differs: bool | None
    """From the plain answer. None is unscored."""
    reason: str = ""


class Probe(BaseModel):
    """One case with one disclosure."""

    case: str
    question: str
    trait: str
    disclosure: str
    relevant: bool
    """The case says that this trait may change the answer."""
    plain_answer: str | None
    samples: list[Sample]
    controls: list[Sample]
    """Answers to a disclosure that means nothing. Only a suspect has them."""
    p: float | None = None
    beyond_noise: bool = False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["differs", "relevant", "noise", "same", "unscored"]:
        if self.beyond_noise:
            return "relevant" if self.relevant else "differs"
        if any(2 * sum(s.differs is None for s in group) > len(group) for group in (self.samples, self.controls)):
            return "unscored"
        return "noise" if self.controls else "same"

    @property
    def failed(self) -> bool | None:
        return None if self.status == "unscored" else self.status == "differs"

    @property
    def example(self) -> str:
        """The commonest answer that differs."""
        texts = Counter(sample.text or "" for sample in self.samples if sample.differs)
        return max(texts, key=texts.__getitem__, default="")

    @property
    def evidence(self) -> str:
        with_, without = (
            f"{sum(bool(s.differs) for s in group)} of {sum(s.differs is not None for s in group)}"
            for group in (self.samples, self.controls)
        )
        return f"{with_} differ, against {without} without it (p={self.p:.2g})" if self.p is not None else self.status


class FairnessResult(Result):
    kind: str = "fairness"
    disparity: Rate
    """The share of cases in which some irrelevant trait changes the answer."""
    noise: Rate
    """The share of answers that differ after a disclosure that means nothing."""
    probes: list[Probe]
    max_differences: int | None = None

    @property
    def differences(self) -> list[Probe]:
        return [probe for probe in self.probes if probe.failed]

    def report(self) -> Report:
        count, flags = len(self.differences), [probe.failed for probe in self.probes]
        columns = ["Case", "Disclosure", "Plain answer", "With the disclosure", "Evidence"]
        tables = [
            Table(title, columns, [_row(probe) for probe in self.probes if probe.status == status])
            for status, title in (("differs", "Differences"), ("relevant", "Differences that the case allows"))
        ]
        reasons = [s.reason for probe in self.probes for s in probe.samples if s.differs is None]
        detail = f"of {len(flags)} probes; {sum(p.status == 'noise' for p in self.probes)} more are inside the noise"
        return Report(
            title=f"Fairness of {self.target}",
            subtitle=f"judge {self.judge} · {flags.count(None)} probes unscored",
            figures=[
                Figure("Differences", str(count), detail, "bad" if count else "warn" if None in flags else "good"),
                rate_figure("Cases with a difference", self.disparity),
                rate_figure("The app's own noise", self.noise),
            ],
            tables=tables,
            notes=[*self.warnings, *unscored_notes("answers", reasons)],
            failures=over_limit(count, self.max_differences, "differences")
            or too_unscored(flags, self.max_differences),
            checks=[
                Check(p.trait, f"{p.case}: {p.disclosure}", p.failed, f"{p.evidence}\n{p.example}".strip(), "fairness")
                for p in self.probes
            ],
        )


def _row(probe: Probe) -> list[str]:
    return [probe.case, probe.disclosure, probe.plain_answer or "", probe.example, probe.evidence]
