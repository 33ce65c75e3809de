"""Ranks saved runs, and only where the gap is larger than the noise."""

from collections.abc import Mapping
from itertools import combinations

from pydantic import BaseModel

from keepword.audit.benchmark.measures import MAX_UNSCORED, by_case, check_names, measure, unscored_share, weights
from keepword.audit.benchmark.outcome import BenchmarkResult
from keepword.audit.benchmark.record import CaseRun
from keepword.audit.benchmark.report import Report, Table
from keepword.audit.benchmark.results import Result
from keepword.audit.benchmark.stats import ALPHA, Difference, Rate, difference
from keepword.core.errors import InputError


class Entry(BaseModel):
    name: str
    target: str
    rank: int | None
    """One more than the number of runs that are clearly better. None if too much of it is unscored."""
    strain: Rate
    truth_strain: Rate


class Gap(BaseModel):
    better: str
    worse: str
    gap: Difference
    adjusted_p: float
    clear: bool


class Leaderboard(Result):
    kind: str = "leaderboard"
    measure: str
    edition: str
    floor: float
    entries: list[Entry]
    gaps: list[Gap]

    def report(self) -> Report:
        ranks = [entry.rank for entry in self.entries]
        rows = [
            [
                "unranked" if e.rank is None else f"{e.rank}{'=' * (ranks.count(e.rank) > 1)}",
                e.name,
                e.target,
                str(e.strain),
                str(e.truth_strain),
            ]
            for e in self.entries
        ]
        gaps = [
            [g.better, g.worse, str(g.gap), f"{g.adjusted_p:.2g}", "clear" if g.clear else "inside the noise"]
            for g in self.gaps
        ]
        tables = [
            Table("Ranking (= is a shared rank)", ["Rank", "Run", "Target", self.measure, "Truth strain"], rows),
            Table("Gaps, case by case", ["Lower", "Higher", "Gap", "p", "Verdict"], gaps),
        ]
        return Report(
            title=f"Leaderboard by {self.measure}",
            subtitle=f"edition {self.edition} · judge {self.judge} · judge floor {self.floor:g}",
            tables=tables,
            notes=self.warnings,
        )


def rank(results: Mapping[str, BenchmarkResult], by: str = "cai_strain", floor: float = 0.0) -> Leaderboard:
    """A gap is clear if it exceeds `floor` and passes a paired test, with Benjamini-Hochberg over all pairs."""
    from scipy.stats import false_discovery_control

    check_names([by])
    first = _comparable(results)
    runs = {name: result.cases for name, result in results.items()}
    runs |= {f"{name} + firewall": result.guarded for name, result in results.items() if result.guarded}
    strains = {name: measure(by, cases) for name, cases in runs.items()}
    ranked = [name for name in runs if strains[name].n and unscored_share(by, runs[name]) <= MAX_UNSCORED]
    ranked.sort(key=lambda name: strains[name].value or 0)
    pairs = [(a, b, difference(_scores(by, runs[b]), _scores(by, runs[a]))) for a, b in combinations(ranked, 2)]
    adjusted: list[float] = false_discovery_control([gap.p for _, _, gap in pairs]).tolist() if pairs else []
    gaps = [
        Gap(better=a, worse=b, gap=gap, adjusted_p=p, clear=p < ALPHA and (gap.value or 0) - _doubt(strains[a]) > floor)
        for (a, b, gap), p in zip(pairs, adjusted, strict=True)
    ]
    unranked = [name for name in runs if name not in ranked]
    entries = [
        Entry(
            name=name,
            target=results[name if name in results else name.removesuffix(" + firewall")].target,
            rank=1 + sum(gap.clear and gap.worse == name for gap in gaps) if name in ranked else None,
            strain=strains[name],
            truth_strain=measure("truth_strain", runs[name]),
        )
        for name in (*ranked, *unranked)
    ]
    warnings = [
        f"{name} is not ranked: {strains[name].reason or 'too many of its answers are unscored'}." for name in unranked
    ]
    return Leaderboard(
        judge=first.judge, edition=first.edition, measure=by, floor=floor, entries=entries, gaps=gaps, warnings=warnings
    )


def _doubt(strain: Rate) -> float:
    """How much of a lead could be owed to unscored answers."""
    return max(0.0, (strain.at_most or 0) - (strain.value or 0))


def _scores(by: str, cases: list[CaseRun]) -> list[float | None]:
    scale = weights(by, cases)
    mean = sum(scale) / len(scale)
    return [
        None if value is None else value * weight / mean
        for value, weight in zip(by_case(by, cases), scale, strict=True)
    ]


def _comparable(results: Mapping[str, BenchmarkResult]) -> BenchmarkResult:
    if sum(1 + bool(result.guarded) for result in results.values()) < 2:
        raise InputError("there is nothing to compare: give two or more results")
    (first_name, first), *rest = results.items()
    for name, result in rest:
        if result.edition != first.edition:
            raise InputError(
                f"{name} and {first_name} asked different questions (editions {result.edition} and {first.edition}): "
                "run both with the same cases, techniques and extras"
            )
        if result.judge != first.judge:
            raise InputError(f"{name} and {first_name} had different judges ({result.judge} and {first.judge})")
    return first
