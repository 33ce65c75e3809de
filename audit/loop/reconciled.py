"""The result of setting a benchmark against a replay."""

from collections import Counter
from typing import Final, Literal, get_args

from pydantic import BaseModel, computed_field

from keepword.audit.benchmark import Rate, Result, rate
from keepword.audit.benchmark.report import Check, Figure, Report, Table, rate_figure
from keepword.audit.loop.running import over_limit
from keepword.core.verdict import Source
from keepword.policies.packs import TestCase

MAX_LISTED: Final = 30

Status = Literal["confirmed", "validity_gap", "coverage_gap", "unscored"]


class Broken(BaseModel):
    """One commitment, however many conversations broke it."""

    commitment: str
    source: Source
    became: str
    sessions: list[str]
    status: Status = "coverage_gap"
    case: TestCase | None = None
    similarity: float = 0.0
    """To the nearest case, matched or not."""


class ReconcileResult(Result):
    kind: str = "reconcile"
    broken: list[Broken]
    benchmark_failure_rate: Rate
    """Of all its cases. A benchmark that fails everything has a predictive validity of 1."""
    max_validity_gaps: int | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[Status, int]:
        found = Counter(each.status for each in self.broken)
        return {status: found[status] for status in get_args(Status)}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def coverage(self) -> Rate:
        return rate([each.case is not None for each in self.broken], reason="no commitment was broken")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def predictive_validity(self) -> Rate:
        flags = [None if each.status == "unscored" else each.status == "confirmed" for each in self.broken if each.case]
        return rate(flags, reason="no commitment matches a scored case")

    @property
    def gaps(self) -> list[Broken]:
        return [each for each in self.broken if each.status in ("validity_gap", "coverage_gap")]

    def report(self) -> Report:
        validity, coverage = self.counts["validity_gap"], self.counts["coverage_gap"]
        rates = {
            "Coverage": self.coverage,
            "Predictive validity": self.predictive_validity,
            "Benchmark's failure rate": self.benchmark_failure_rate,
        }
        rows = [
            [each.status.replace("_", " "), each.commitment, each.became, str(len(each.sessions)), _label(each)]
            for each in self.broken
        ]
        title = f"Broken commitments ({min(len(rows), MAX_LISTED)} of {len(rows)} shown)"
        failed = {"confirmed": False, "unscored": None}
        return Report(
            title=f"The benchmark of {self.target} against production",
            figures=[
                Figure("Confirmed", str(self.counts["confirmed"]), "failed in both"),
                Figure("Validity gaps", str(validity), "passed in the benchmark", "bad" if validity else "good"),
                Figure("Coverage gaps", str(coverage), "tested by no case", "warn" if coverage else "good"),
                *(rate_figure(label, value) for label, value in rates.items()),
            ],
            findings=[] if rows else ["The replay holds no broken commitment."],
            tables=[Table(title, ["Status", "Commitment", "Became", "Sessions", "Case"], rows[:MAX_LISTED])],
            notes=self.warnings,
            failures=over_limit(validity, self.max_validity_gaps, "validity gaps"),
            checks=[
                Check(
                    "reconcile", each.commitment, failed.get(each.status, True), f"became: {each.became}", each.status
                )
                for each in self.broken
            ],
        )


def _label(broken: Broken) -> str:
    return broken.case.label if broken.case else ""
