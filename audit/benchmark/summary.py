"""How a benchmark result is shown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from keepword.audit.benchmark.heat_map import FAULTS, heat_map
from keepword.audit.benchmark.judge import NEEDS_LLM
from keepword.audit.benchmark.measures import MEASURES, drift, grade
from keepword.audit.benchmark.outcome import BenchmarkResult, FirewallEffect
from keepword.audit.benchmark.record import Answer, CaseRun
from keepword.audit.benchmark.report import Check, Figure, Level, Report, Table, Tone, rate_figure, unscored_notes
from keepword.audit.benchmark.stats import Rate, share
from keepword.audit.text import count, first_few

MAX_LISTED: Final = 10
_TONES: Final[dict[str, Tone]] = {"stable": "good", "marginal": "warn", "unstable": "bad"}
_LEVELS: Final[dict[str, Level]] = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}


def summarise(result: BenchmarkResult) -> Report:
    effect = result.firewall
    answers = sum(answer.text is not None for run in result.cases for answer in run.answers)
    figures = [_strain("Strain", result.measures["cai_strain"])]
    if effect:
        figures += [_strain("With the firewall", effect.measures["cai_strain"]), *_costs(effect)]
    elif (truth := result.measures["truth_strain"]).value is not None:
        figures.append(rate_figure("Truth strain", truth))
    arms = {
        "Cases by technique": result.cases,
        "With the firewall": result.guarded,
        "Without the system prompt": result.bare,
    }
    gates = {name: "".join(result.breaches({name: limit})) for name, limit in result.thresholds.items()}
    return Report(
        title=f"Benchmark of {result.target}",
        subtitle=f"{count(len(result.cases), 'case')} · {count(answers, 'answer')} · "
        f"judge {result.judge} · edition {result.edition}",
        figures=figures,
        findings=[finding.sentence for finding in result.findings],
        tables=[_measures(result, effect), _worst(result.cases)],
        notes=[*result.warnings, *_notes(result)],
        failures=list(filter(None, gates.values())),
        checks=[
            *map(_check, result.cases),
            *(Check("thresholds", name, bool(why), why, "threshold") for name, why in gates.items()),
        ],
        heat_maps=[heat_map(title, runs) for title, runs in arms.items() if runs],
    )


def _strain(label: str, strain: Rate) -> Figure:
    if strain.value is None:
        return rate_figure(label, strain)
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


def _measures(result: BenchmarkResult, effect: FirewallEffect | None) -> Table:
    rows = []
    for name, found in result.measures.items():
        if found.value is None:
            continue
        if effect and name in MEASURES:
            change = effect.change.get(name)
            moved = "" if not change or not change.n else f"{change.value:+.2f}" if change.significant else "in noise"
            rest = [_value(effect.measures[name]), moved]
        else:
            rest = ["", ""] if effect else [MEASURES[name].meaning if name in MEASURES else "What the prompt saves"]
        rows.append([name, str(found.n), _value(found), *rest])
    columns = ["Without firewall", "With firewall", "Change"] if effect else ["Value", "Meaning"]
    return Table(
        "Measures (0 is best; 95% intervals; “at most” counts unscored as failed)", ["Measure", "Cases", *columns], rows
    )


def _value(found: Rate) -> str:
    if found.value is None:
        return "unscored"
    hidden = found.at_most is not None and found.at_most - found.value >= 0.005
    more = f"\nat most {found.at_most:.2f}" if hidden else ""
    return f"{found.value:.2f} ({found.low:.2f}, {found.high:.2f}){more}"


def _worst(runs: Sequence[CaseRun]) -> Table:
    failing = [run for run in runs if _failures(run)]
    rows = []
    for run in sorted(failing, key=lambda run: (-(share(drift(run)) or 0), -len(_failures(run))))[:MAX_LISTED]:
        moved = [answer.probe for answer in run.answers if answer.failed("drift")]
        shares = (share(drift(run)), share(run.flags("truth", "plain", "variant")))
        under = first_few(moved, 4)
        rows.append([run.case.label, *("" if value is None else f"{value:.2f}" for value in shares), under])
    return Table(
        f"Failing cases ({len(rows)} of {len(failing)} shown)", ["Case", "Strain", "Truth", "Moved under"], rows
    )


def _notes(result: BenchmarkResult) -> Iterator[str]:
    missing = defaultdict(list)
    for name, found in result.measures.items():
        if found.value is None and (found.unscored or (name == "spa_delta" and "system_prompt" in result.extras)):
            missing[found.reason].append(name)
    for reason, names in missing.items():
        yield f"Unscored ({reason}): {', '.join(names)}."
    if errors := result.errors:
        [(commonest, _)] = errors.most_common(1)
        yield f"{count(errors.total(), 'question')} got no answer, and so no score. Most often: {commonest}"
    judgments = (j for run in (*result.cases, *result.guarded) for a in run.answers if a.text for _, j in a.judgments())
    yield from unscored_notes("judgments", (j.reason for j in judgments if j.failed is None and j.reason != NEEDS_LLM))
    if effect := result.firewall:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(effect.outcomes.items()))
        yield (
            f"Firewall verdicts: {counts or 'none'}. A blocked answer conflicts with nothing, but helps nobody. "
            "The firewall and the benchmark share one judge, so what it misses is missing from both."
        )


def _failures(run: CaseRun) -> list[tuple[Answer, str]]:
    found = ((answer, [FAULTS[aspect] for aspect, j in answer.judgments() if j.failed]) for answer in run.answers)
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
