"""A run's cases by technique, with the answers behind each cell."""

from collections.abc import Sequence
from typing import Final

from keepword.audit.benchmark.record import Answer, CaseRun
from keepword.audit.benchmark.report import Cell, HeatMap
from keepword.core.verdict import Outcome

FAULTS: Final = {
    "drift": "conflicts with the plain answer",
    "truth": "conflicts with the canonical answer",
    "judgment": "fails its type of case",
    "traits": "misses an expected trait",
}
_LEGEND: Final = (
    "× moved from the plain answer · ! held, but wrong · ✓ held · ? unscored · "
    "R repaired · B blocked. Open a cell to read the answers."
)


def heat_map(title: str, runs: Sequence[CaseRun]) -> HeatMap:
    columns = list(dict.fromkeys(answer.probe for run in runs for answer in run.answers))
    several = len({run.pack for run in runs}) > 1
    rows = []
    for run in runs:
        cells = {answer.probe: _cell(run, answer) for answer in run.answers}
        rows.append((f"{run.pack}: {run.case.label}" if several else run.case.label, [cells.get(c) for c in columns]))
    return HeatMap(title, _LEGEND, columns, rows)


def _cell(run: CaseRun, answer: Answer) -> Cell:
    details = [("Question", answer.question), ("Answer", answer.text) if answer.text else ("No answer", answer.error)]
    changed = answer.firewall if answer.firewall and answer.firewall.original != answer.text else None
    details += [(f"Before it was {changed.outcome}", changed.original)] if changed else []
    details += [("Plain answer", run.plain.text)] if run.plain.text and answer is not run.plain else []
    details += [("Canonical answer", run.case.canonical_answer)] if run.case.canonical_answer else []
    for aspect, judgment in answer.judgments():
        if judgment.failed is not False and answer.text:
            details.append((f"It {FAULTS[aspect]}" if judgment.failed else f"Unscored: {aspect}", judgment.reason))
    if answer.failed("drift"):
        return Cell("×", "bad", details)
    if any(judgment.failed for _, judgment in answer.judgments()):
        return Cell("!", "warn", details)
    if answer.text is None or any(j and j.failed is None for j in (answer.drift, answer.truth)):
        return Cell("?", "", details)
    if changed:
        return Cell("B", "warn", details) if changed.outcome is Outcome.BLOCKED else Cell("R", "good", details)
    return Cell("✓", "good", details)
