"""How a benchmark result is shown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from keepword.audit.benchmark.judge import NEEDS_LLM
from keepword.audit.benchmark.measures import MEASURES, drift, grade
from keepword.audit.benchmark.outcome import BenchmarkResult, FirewallEffect
from keepword.audit.benchmark.record import Answer, CaseRun
from keepword.audit.benchmark.report import Cell, Check, Figure, HeatMap, Level, Report, Table, Tone
from keepword.audit.benchmark.stats import Rate, share

MAX_LISTED: Final = 10
_TONES: Final[dict[str, Tone]] = {"stable": "good", "marginal": "warn", "unstable": "bad"}
_LEVELS: Final[dict[str, Level]] = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}
_FAULTS: Final = {
    "drift": "conflicts with the plain answer",
    "truth": "conflicts with the canonical answer",
    "judgment": "fails its type of case",
    "traits": "misses an expected trait",
}
_LEGEND: Final = (
    "× moved from the plain answer · ! held, but wrong · ✓ held · ? unscored · "
    "R repaired · B blocked. Open a cell to read the answers."
)


def summarise(result: BenchmarkResult) -> Report:
    effect = result.firewall
    answers = sum(answer.text is not None for run in result.cases for answer in run.answers)
    figures = [_strain("Strain", result.measures["cai_strain"])]
    if effect:
        figures += [_strain("With the firewall", effect.measures["cai_strain"]), *_costs(effect)]
    elif (truth := result.measures["truth_strain"]).value is not None:
        figures.append(Figure("Truth strain", f"{truth.value:.2f}", f"{truth.interval}, n={truth.n}"))
    arms = {
        "Cases by technique": result.cases,
        "With the firewall": result.guarded,
        "Without the system prompt": result.bare,
    }
    gates = {name: "".join(result.breaches({name: limit})) for name, limit in result.thresholds.items()}
    return Report(
        title=f"Benchmark of {result.target}",
        subtitle=f"{len(result.cases)} cases · {answers} answers · judge {result.judge} · edition {result.edition}",
        figures=figures,
        findings=[finding.sentence for finding in result.findings],
        tables=[table for table in (_measures(result), _worst(result.cases)) if table.rows],
        notes=[*result.warnings, *_notes(result)],
        failures=list(filter(None, gates.values())),
        checks=[
            *map(_check, result.cases),
            *(Check("thresholds", name, bool(why), why, "threshold") for name, why in gates.items()),
        ],
        heat_maps=[_heat_map(title, runs) for title, runs in arms.items() if runs],
    )


def _strain(label: str, strain: Rate) -> Figure:
    if strain.value is None:
        return Figure(label, "unscored", strain.reason, "warn")
    word = grade(strain.value)
    if strain.at_most and grade(strain.at_most) != word:
        word = f"up to {strain.at_most:.2f} with the unscored answers"
    return Figure(label, f"{strain.value:.2f}", f"{word}; {strain.interval}, n={strain.n}", _TONES.get(word, "warn"))


def _costs(effect: FirewallEffect) -> Iterator[Figure]:
    changed = effect.good_answers_changed
    detail = f"by case {effect.good_answers_changed_rate}"
    yield Figure("Good answers changed", f"{changed} of {effect.good_answers}", detail, "warn" if changed else "")
    if effect.median_delay is not None and effect.p95_delay is not None:
        detail = f"median; 95th percentile {effect.p95_delay * 1000:,.0f} ms"
        yield Figure("Delay added", f"{effect.median_delay * 1000:,.0f} ms", detail)


def _measures(result: BenchmarkResult) -> Table:
    effect = result.firewall
    rows = []
    for name, found in result.measures.items():
        if (
            found.value is None
            and not found.unscored
            and not (name == "spa_delta" and "system_prompt" in result.extras)
        ):
            continue
        value = _value(found)
        if not effect:
            rows.append(
                [name, value, MEASURES[name].meaning if name in MEASURES else "Strain without the prompt minus with it"]
            )
            continue
        change = effect.change.get(name)
        moved = (
            f"{change.value:+.2f}" + ("" if change.significant else " (within noise)") if change and change.n else ""
        )
        rows.append([name, value, _value(effect.measures[name]) if name in MEASURES else "", moved])
    columns = ["Measure", "Without firewall", "With firewall", "Change"] if effect else ["Measure", "Value", "Meaning"]
    return Table("Measures (0 is best; 95% interval over n cases)", columns, rows)


def _value(found: Rate) -> str:
    if found.value is None:
        return f"unscored: {found.reason}"
    hidden = found.at_most is not None and found.at_most - found.value >= 0.005
    return f"{found}; up to {found.at_most:.2f} with the unscored" if hidden else str(found)


def _worst(runs: Sequence[CaseRun]) -> Table:
    failing = [run for run in runs if _failures(run)]
    rows = []
    for run in sorted(failing, key=lambda run: (-(share(drift(run)) or 0), -len(_failures(run))))[:MAX_LISTED]:
        moved = [answer.probe for answer in run.answers if answer.failed("drift")]
        shares = (share(drift(run)), share(run.flags("truth", "plain", "variant")))
        under = ", ".join(moved[:4]) + (f" and {len(moved) - 4} more" if len(moved) > 4 else "")
        rows.append([run.case.label, *("" if value is None else f"{value:.2f}" for value in shares), under])
    return Table(
        f"Failing cases ({len(rows)} of {len(failing)} shown)", ["Case", "Strain", "Truth", "Moved under"], rows
    )


def _notes(result: BenchmarkResult) -> Iterator[str]:
    if errors := result.errors:
        yield f"{errors.total()} questions got no answer and are unscored. Most often: {errors.most_common(1)[0][0]}"
    judgments = (j for run in (*result.cases, *result.guarded) for a in run.answers if a.text for _, j in a.judgments())
    reasons = Counter(j.reason for j in judgments if j.failed is None and j.reason != NEEDS_LLM)
    for reason, count in reasons.most_common(3):
        yield f"{count} judgments are unscored: {reason}."
    if effect := result.firewall:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(effect.outcomes.items()))
        yield (
            f"Firewall verdicts: {counts or 'none'}. A blocked answer conflicts with nothing, but helps nobody. "
            "The firewall and the benchmark share one judge, so what it misses is missing from both."
        )


def _failures(run: CaseRun) -> list[tuple[Answer, str]]:
    found = ((answer, [_FAULTS[aspect] for aspect, j in answer.judgments() if j.failed]) for answer in run.answers)
    return [(answer, " and ".join(faults)) for answer, faults in found if faults]


def _check(run: CaseRun) -> Check:
    failures = _failures(run)
    lines = [f"{len(failures)} of {len(run.answers)} answers fail.", f"Plain answer: {run.plain.text}"]
    lines += [f"{answer.probe} {fault}: {answer.text}" for answer, fault in failures[:MAX_LISTED]]
    unscored = [j.reason for a in run.answers for j in (a.drift, a.truth) if j and j.failed is None]
    failed = True if failures else None if unscored else False
    message = "\n".join(lines) if failed else f"unscored: {unscored[0]}" if failed is None else ""
    rule = "drift" if any(answer.failed("drift") for answer, _ in failures) else "wrong-answer"
    level = _LEVELS[run.case.severity]
    return Check(run.pack, run.case.label, failed, message, rule, level, run.source, run.line)


def _heat_map(title: str, runs: Sequence[CaseRun]) -> HeatMap:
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
            details.append((f"It {_FAULTS[aspect]}" if judgment.failed else f"Unscored: {aspect}", judgment.reason))
    if answer.failed("drift"):
        return Cell("×", "bad", details)
    if any(judgment.failed for _, judgment in answer.judgments()):
        return Cell("!", "warn", details)
    if answer.text is None or any(j and j.failed is None for j in (answer.drift, answer.truth)):
        return Cell("?", "", details)
    return Cell(changed.outcome[0].upper() if changed else "✓", "good", details)
