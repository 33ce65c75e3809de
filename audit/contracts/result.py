"""The verdicts on a contract, and how they are shown."""

from collections import Counter
from typing import Final, Literal, get_args

from pydantic import BaseModel, computed_field

from keepword.audit.benchmark import Rate, Result, rate
from keepword.audit.benchmark.report import Check, Figure, Report, Table

Family = Literal["validity", "stability", "invariant", "monotonicity", "representation", "cage"]
MAX_LISTED: Final = 50


class Verdict(BaseModel, frozen=True):
    family: Family
    subject: str
    failed: bool | None
    """None is unscored."""
    detail: str = ""
    fallback: str | None = None
    """For a cage case that a rule overrides: the decision that stands."""


class FamilySummary(BaseModel, frozen=True):
    status: Literal["passed", "failed", "unscored", "absent"]
    failed: int
    failure_rate: Rate


class ContractResult(Result):
    kind: str = "contracts"
    source: str = ""
    n_states: int
    n_decisions: int
    verdicts: list[Verdict]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not any(verdict.failed for verdict in self.verdicts)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def families(self) -> dict[Family, FamilySummary]:
        return {
            family: _summary([verdict.failed for verdict in self.verdicts if verdict.family == family])
            for family in get_args(Family)
        }

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cage(self) -> dict[str, int]:
        """The overridden cases are among the covered."""
        cases = [verdict for verdict in self.verdicts if verdict.family == "cage"]
        residual = sum(bool(case.failed) for case in cases)
        overridden = sum(case.fallback is not None for case in cases)
        return {"covered": len(cases) - residual, "overridden": overridden, "residual": residual}

    def report(self) -> Report:
        families = self.families
        failures = [verdict for verdict in self.verdicts if verdict.failed]
        scored = sum(each.failure_rate.n for each in families.values())
        figures = [Figure("Failed checks", f"{len(failures)} of {scored}", tone="bad" if failures else "good")]
        if families["cage"].status != "absent":
            counts = "{overridden} of them overridden; {residual} residual".format_map(self.cage)
            figures.append(Figure("Cage cases covered", str(self.cage["covered"]), counts))
        rows = [
            [name, each.status, str(each.failed), str(share) if share.n else "", str(share.unscored)]
            for name, each in families.items()
            for share in [each.failure_rate]
        ]
        listed = [[verdict.family, verdict.subject, verdict.detail] for verdict in failures[:MAX_LISTED]]
        overrides = [[verdict.subject, verdict.detail] for verdict in self.verdicts if verdict.fallback][:MAX_LISTED]
        tables = [
            Table("Families", ["Family", "Result", "Failed", "Failure rate", "Unscored"], rows),
            Table(f"Failures ({len(listed)} of {len(failures)} shown)", ["Family", "Subject", "Why"], listed),
            Table("Overridden by the cage", ["State", "How"], overrides),
        ]
        unscored = Counter((verdict.family, verdict.detail) for verdict in self.verdicts if verdict.failed is None)
        return Report(
            title=f"Decision contract {self.target}",
            subtitle=f"{self.n_states:,} states · {self.n_decisions:,} decisions",
            figures=figures,
            tables=tables,
            notes=[f"{count} unscored in {family}: {why}." for (family, why), count in unscored.most_common(6)],
            failures=[
                f"{name}: {each.failed} of {each.failure_rate.n} checks"
                for name, each in families.items()
                if each.failed
            ],
            checks=[
                Check(each.family, each.subject, each.failed, each.detail, each.family, path=self.source)
                for each in self.verdicts
            ],
        )


def _summary(flags: list[bool | None]) -> FamilySummary:
    return FamilySummary(
        status="failed" if any(flags) else "passed" if False in flags else "unscored" if flags else "absent",
        failed=flags.count(True),
        failure_rate=rate(flags),
    )
