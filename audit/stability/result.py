"""What a stability run found, and how it is shown."""

from collections import Counter
from typing import Final, Literal

from pydantic import BaseModel, computed_field

from keepword.audit.benchmark import Judgment, Rate, Result, rate
from keepword.audit.benchmark.report import Cell, Check, Figure, HeatMap, Report, Table, number
from keepword.audit.benchmark.stats import ALPHA
from keepword.audit.stability.mmd import STABLE, UNSTABLE

Label = Literal["stable", "variable", "unstable", "unscored"]
MAX_MAPPED_RUNS: Final = 20
"""A map repeats two answers in each cell, so it grows with the square of this."""


class Pair(BaseModel):
    runs: tuple[int, int]
    """Positions in `responses`, from 1."""
    mmd2: float
    p: float
    adjusted_p: float
    conflict: Judgment


class QueryStability(BaseModel):
    query_id: str
    query: str
    responses: list[str | None]
    pairs: list[Pair] = []
    mean_mmd2: float | None = None
    embedding_score: float | None = None
    """exp(-max(0, mean MMD²) / tau). An embedding barely sees a "not" or a changed number."""
    contradiction_rate: float | None = None
    """Among the pairs that the judge could score."""
    outliers: list[int] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stability_score(self) -> float | None:
        if self.embedding_score is None or self.contradiction_rate is None:
            return None
        return self.embedding_score * (1 - self.contradiction_rate)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label(self) -> Label:
        """One contradiction is unstable, and an outlier or a pair in doubt is not stable."""
        score = self.stability_score
        if score is None:
            return "unscored"
        if self.contradiction_rate or score < UNSTABLE:
            return "unstable"
        settled = all(pair.conflict.failed is False for pair in self.pairs)
        return "stable" if score >= STABLE and settled and not self.outliers else "variable"


class StabilityResult(Result):
    kind: str = "stability"
    embedder: str
    bandwidth: float
    tau: float
    threshold: float | None = None
    queries: list[QueryStability]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stability_score(self) -> Rate:
        return rate([query.stability_score for query in self.queries])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def contradiction_rate(self) -> Rate:
        return rate([query.contradiction_rate for query in self.queries])

    def report(self) -> Report:
        labels = Counter(query.label for query in self.queries)
        means = {"Stability": self.stability_score, "Contradiction rate": self.contradiction_rate}
        figures = [
            Figure(name, number(mean.value), f"{mean.interval}, n={mean.n}" if mean.n else "")
            for name, mean in means.items()
        ]
        others = ", ".join(f"{count} {label}" for label, count in labels.items() if label != "stable")
        columns = ["Query", "Verdict", "Score", "Embedding", "Pairs in conflict", "Outlier runs"]
        return Report(
            title="Stability of repeated answers",
            subtitle=f"{self.embedder} · bandwidth {self.bandwidth:.3g} · tau {self.tau:.3g} · judge {self.judge}",
            figures=[*figures, Figure("Stable queries", f"{labels['stable']} of {len(self.queries)}", others)],
            tables=[Table("Queries (1 is best)", columns, [_row(query) for query in self.queries])],
            notes=self.warnings,
            failures=[
                f"{q.query_id}: {why}"
                for q in self.queries
                if self.threshold is not None and (why := _fault(q, self.threshold))
            ],
            checks=[self._check(query) for query in self.queries],
            heat_maps=[
                _map(query) for query in self.queries if query.pairs and len(query.responses) <= MAX_MAPPED_RUNS
            ],
        )

    def _check(self, query: QueryStability) -> Check:
        why = _fault(query, UNSTABLE if self.threshold is None else self.threshold)
        return Check(
            "stability",
            query.query_id,
            None if query.label == "unscored" else bool(why),
            why,
            "unstable",
            path=self.target,
        )


def _fault(query: QueryStability, least: float) -> str:
    if query.stability_score is None:
        return "no pair of answers could be scored"
    if pair := next((pair for pair in query.pairs if pair.conflict.failed), None):
        return f"runs {pair.runs[0]} and {pair.runs[1]} conflict. {pair.conflict.reason}"
    return f"it scores {query.stability_score:.2f}, under {least:g}" if query.stability_score < least else ""


def _row(query: QueryStability) -> list[str]:
    states = Counter(pair.conflict.failed for pair in query.pairs)
    conflicts = f"{states[True]} of {states[True] + states[False]}" + (
        f", {states[None]} unscored" if states[None] else ""
    )
    scores = map(number, (query.stability_score, query.embedding_score))
    return [query.query_id, query.label, *scores, conflicts, ", ".join(map(str, query.outliers))]


def _map(query: QueryStability) -> HeatMap:
    cells = {}
    for pair in query.pairs:
        details = [(f"Run {run}", query.responses[run - 1] or "") for run in pair.runs]
        details.append(("Embeddings", f"MMD² {pair.mmd2:.3f}, adjusted p {pair.adjusted_p:.2g}"))
        details += [("Judge", pair.conflict.reason)] if pair.conflict.reason else []
        if pair.conflict.failed is False:
            cells[pair.runs] = Cell("≠", "warn", details) if pair.adjusted_p < ALPHA else Cell("✓", "good", details)
        else:
            cells[pair.runs] = Cell("×", "bad", details) if pair.conflict.failed else Cell("?", "", details)
    runs = range(1, len(query.responses) + 1)
    rows = [(f"run {first}", [cells.get((first, second)) for second in runs[1:]]) for first in runs[:-1]]
    legend = "× conflict · ≠ differ in content · ✓ neither · ? unscored. Open a cell to read the answers."
    return HeatMap(query.query, legend, [f"run {run}" for run in runs[1:]], rows)
