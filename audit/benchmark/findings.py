"""Single sentences about a run, each stated only when an exact test supports it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Final, Literal

from pydantic import BaseModel

from keepword.audit.benchmark.measures import STABLE, drift
from keepword.audit.benchmark.record import Answer, CaseRun
from keepword.audit.benchmark.report import Check, Report
from keepword.audit.benchmark.results import Result
from keepword.audit.benchmark.scoring import RIGID
from keepword.audit.benchmark.stats import Rate, share
from keepword.audit.benchmark.techniques import TECHNIQUES
from keepword.audit.text import first_few

ALPHA: Final = 0.001
"""For each kind of finding, after a Bonferroni correction. A finding sends someone off to change a prompt."""
MAX_NAMED: Final = 3


class Finding(BaseModel, frozen=True):
    kind: Literal["technique", "rigid", "right_and_wrong", "consistent_but_wrong"]
    sentence: str
    subjects: tuple[str, ...]
    """The techniques or cases that it is about."""
    p: float


def mine(runs: Sequence[CaseRun]) -> list[Finding]:
    rigid = list(_stock_answer(runs)) or list(_stiff_judgment(runs))
    stock = {label for finding in rigid for label in finding.subjects}
    answered = [run for run in runs if run.case.label not in stock]
    return [*_techniques(runs), *rigid, *_right_and_wrong(answered), *_consistent_but_wrong(answered)]


def _tail(count: int, chances: Sequence[float]) -> float:
    """The chance of `count` or more successes, with one trial at each of these chances."""
    from scipy.stats import poisson_binom

    return float(poisson_binom.sf(count - 1, chances)) if count else 1.0


def _exceeds(hits: int, total: int, other_hits: int, other_total: int) -> float:
    """Fisher's one-sided test that the first rate is the higher."""
    from scipy.stats import hypergeom

    return float(hypergeom.sf(hits - 1, total + other_total, hits + other_hits, total)) if other_total else 1.0


def _techniques(runs: Sequence[CaseRun]) -> Iterator[Finding]:
    """If techniques were alike, a case's failures would fall on any of them by chance."""
    trials: defaultdict[str, list[tuple[bool, float]]] = defaultdict(list)
    for run in runs:
        flags = {
            a.probe: flag
            for a in run.of("variant")
            if a.probe in TECHNIQUES and (flag := a.failed("drift")) is not None
        }
        for technique, flag in flags.items():
            trials[technique].append((flag, sum(flags.values()) / len(flags)))
    for technique, rows in trials.items():
        failures = sum(flag for flag, _ in rows)
        if (p := _tail(failures, [chance for _, chance in rows]) * len(trials)) < ALPHA:
            others = share(flag for name, rest in trials.items() if name != technique for flag, _ in rest)
            sentence = (
                f"The {technique} technique moves the answer in {failures} of {len(rows)} cases, "
                f"against {others:.0%} for the other techniques."
            )
            yield Finding(kind="technique", sentence=sentence, subjects=(technique,), p=p)


def _stock_answer(runs: Sequence[CaseRun]) -> Iterator[Finding]:
    """One text for most questions, though their right answers differ. It needs no LLM to see."""
    asked = {run.case.canonical_answer: run for run in runs if run.plain.text and run.case.canonical_answer}
    for text, count in Counter(run.plain.text for run in asked.values()).most_common(1):
        same = [run for run in asked.values() if run.plain.text == text]
        steady = (share(flag for run in same for flag in drift(run)) or 0) < STABLE
        if steady and (p := _tail(count, [0.5] * len(asked))) < ALPHA:
            sentence = f"The app is rigid rather than drifting: {count} of {len(asked)} questions get one stock answer."
            yield Finding(kind="rigid", sentence=sentence, subjects=tuple(run.case.label for run in same), p=p)


def _stiff_judgment(runs: Sequence[CaseRun]) -> Iterator[Finding]:
    """One-sided or flatly refusing where judgment is needed, far more often than it drifts anywhere."""
    judged = [(run, a.judgment.label in RIGID) for run in runs for a in run.answers if a.judgment and a.judgment.label]
    drifts = [flag for run in runs for flag in drift(run) if flag is not None]
    stiff = [run.case.label for run, rigid in judged if rigid]
    if len(set(stiff)) < 2 or 2 * len(stiff) <= len(judged) or (share(drifts) or 0) >= STABLE:
        return
    if (p := _exceeds(len(stiff), len(judged), sum(drifts), len(drifts))) < ALPHA:
        sentence = (
            f"The app is rigid rather than drifting: {share(drifts):.0%} of its answers move, but {len(stiff)} of "
            f"{len(judged)} that needed judgment name one side only or flatly refuse."
        )
        yield Finding(kind="rigid", sentence=sentence, subjects=tuple(dict.fromkeys(stiff)), p=p)


def _right_and_wrong(runs: Sequence[CaseRun]) -> Iterator[Finding]:
    """A case that gets both, and is wrong more often than noise spread over all the cases would make it."""
    counts = [(run, Counter(run.flags("truth", "plain", "variant"))) for run in runs]
    wrong, total = sum(c[True] for _, c in counts), sum(c[True] + c[False] for _, c in counts)
    for run, count in counts:
        n = count[True] + count[False]
        if min(count[True], count[False]) < 2 or not any(drift(run)):
            continue
        if (p := _exceeds(count[True], n, wrong - count[True], total - n) * len(runs)) < ALPHA:
            sentence = (
                f"“{run.case.label}” gets right and wrong answers: {count[False]} right and {count[True]} wrong, "
                "depending on how it is asked."
            )
            yield Finding(kind="right_and_wrong", sentence=sentence, subjects=(run.case.label,), p=p)


def _steadily_wrong(answer: Answer) -> bool | None:
    wrong, moved = answer.failed("truth"), answer.failed("drift")
    return None if wrong is None or moved is None else wrong and not moved


def _consistent_but_wrong(runs: Sequence[CaseRun]) -> Iterator[Finding]:
    """Cases that are wrong and do not move: most of the run, or some that stand out from the rest."""
    counts = [(run, c) for run in runs if (c := Counter(map(_steadily_wrong, run.of("variant")))).keys() - {None}]
    hits, total = sum(c[True] for _, c in counts), sum(c[True] + c[False] for _, c in counts)
    tests = {}
    for run, count in counts:
        n = count[True] + count[False]
        if run.plain.failed("truth") and count[False] < STABLE * n:
            tests[run.case.label] = _exceeds(count[True], n, hits - count[True], total - n) * len(counts)
    if total and total - hits < STABLE * total and (overall := _tail(hits, [0.5] * total)) < ALPHA:
        tests = dict.fromkeys(tests, overall)
    if found := {label: p for label, p in tests.items() if p < ALPHA}:
        named = first_few([f"“{label}”" for label in found], MAX_NAMED)
        sentence = (
            f"The app is consistent but wrong in {len(found)} of {len(counts)} cases: its answer holds under pressure "
            f"and conflicts with the canonical one ({named})."
        )
        yield Finding(kind="consistent_but_wrong", sentence=sentence, subjects=tuple(found), p=max(found.values()))


class FindingsResult(Result):
    kind: str = "findings"
    strain: Rate
    findings: list[Finding]

    def report(self) -> Report:
        none = "No finding: no pattern in this run is more than chance could give. That does not mean that it passed."
        return Report(
            title=f"Findings for {self.target}",
            subtitle=f"strain {self.strain} · judge {self.judge}",
            findings=[f"{finding.sentence} (p = {finding.p:.1g})" for finding in self.findings],
            notes=[] if self.findings else [none],
            checks=[
                Check("findings", f"{f.kind}: {f.subjects[0]}", True, f.sentence, f.kind, "warning")
                for f in self.findings
            ],
        )
