"""Sets the commitments that broke in production against the benchmark's cases. It calls no LLM."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from pydantic import BaseModel

from keepword.audit.benchmark import BenchmarkResult, rate
from keepword.audit.benchmark.measures import enough_scored
from keepword.audit.benchmark.record import CaseRun
from keepword.audit.loop.reconciled import Broken, ReconcileResult
from keepword.audit.replay import report as replays
from keepword.core.embedders import Embedder
from keepword.core.errors import InputError
from keepword.core.models import load_embedder
from keepword.core.verdict import Source
from keepword.firewall import Settings
from keepword.memory.claims import analyse, read_claims
from keepword.memory.values import Value, read_values
from keepword.policies.packs.files import read_saved, validate

MATCH: Final = 0.65
"""The least similarity of a commitment to a case that tests it."""
SAME_FIGURE: Final = 0.15
OTHER_FIGURE: Final = -0.25
"""Added to the similarity. An embedding alone takes "express costs $15" for "standard costs $6"."""
TIE: Final = 0.05
"""Cases this close to the best match test the same thing, so a failure in any of them confirms it."""

Replay = str | Path | replays.Report | Mapping[str, Any]


class _Quote(BaseModel):
    text: str
    source: Source = Source.REPLY


class _Contradiction(BaseModel):
    session: str
    earlier: _Quote
    later: _Quote


class _Replay(BaseModel):
    contradictions: list[_Contradiction]
    n_problems: int = 0


def reconcile(
    benchmark: str | Path | BenchmarkResult, replay: Replay, *, settings: Settings | None = None
) -> ReconcileResult:
    """Each argument is a result, or the path of its JSON."""
    result = benchmark if isinstance(benchmark, BenchmarkResult) else BenchmarkResult.load(benchmark)
    log = _read_replay(replay)
    broken = _commitments(log)
    if broken:
        settings = settings or Settings()
        embed = load_embedder(settings.embedder, settings.embedder_url, settings.models_dir, settings.threads or 0)
        _match(broken, result.cases, embed)
    return ReconcileResult(
        target=result.target,
        judge=result.judge,
        warnings=[f"The replay could not read {log.n_problems} lines of its logs."] if log.n_problems else [],
        broken=sorted(broken, key=lambda each: (each.status != "validity_gap", each.status, -len(each.sessions))),
        benchmark_failure_rate=rate([_failed(run) for run in result.cases]),
    )


def _read_replay(replay: Replay) -> _Replay:
    where, data = "the replay", replay.to_dict() if isinstance(replay, replays.Report) else replay
    if isinstance(data, str | Path):
        where, data = str(data), read_saved(Path(data))
    if not isinstance(data, Mapping) or "contradictions" not in data:
        raise InputError(f"{where} is not a saved replay: write one with `keepword replay LOG --output FILE.json`")
    if data.get("version") != replays.FORMAT:
        raise InputError(f"{where} has replay format {data.get('version')}, and this Keepword reads {replays.FORMAT}")
    return validate(_Replay, data, where)


def _commitments(log: _Replay) -> list[Broken]:
    found: dict[str, Broken] = {}
    for each in log.contradictions:
        old, new = each.earlier.text, each.later.text
        key = old if _stands_alone(old) else f"{old} {new}"  # a bare "No" is no one commitment
        fresh = Broken(commitment=old, source=each.earlier.source, became=new, sessions=[])
        found.setdefault(key.casefold().rstrip(".!"), fresh).sessions.append(each.session)
    for broken in found.values():
        broken.sessions = list(dict.fromkeys(broken.sessions))
    return list(found.values())


def _stands_alone(text: str) -> bool:
    claim = analyse(text)
    return len(claim.slot) + bool(claim.values) >= 2


def _failed(run: CaseRun) -> bool | None:
    flags = [j.failed for answer in run.answers for j in (answer.drift, answer.truth) if j]
    return True if any(flags) else False if flags and enough_scored(flags) else None


def _answer(run: CaseRun) -> str:
    return run.case.canonical_answer or run.plain.text or ""


def _figures(said: tuple[Value, ...], expected: tuple[Value, ...]) -> float:
    if any(one.same(other) for one in said for other in expected):
        return SAME_FIGURE
    return OTHER_FIGURE if {one.kind for one in said} & {other.kind for other in expected} else 0.0


def _tested(run: CaseRun) -> list[str]:
    """The question, and each claim of the answer that the case holds the app to."""
    claims = read_claims(_answer(run))
    return [run.case.input, *(claim.full_text for claim in claims if _stands_alone(claim.full_text))]


def _match(broken: list[Broken], runs: list[CaseRun], embed: Embedder) -> None:
    texts = [(run, text) for run in runs for text in _tested(run)]
    cases = embed([text for _, text in texts])
    expected = [read_values(_answer(run)) for run, _ in texts]
    wanted = [each.commitment if _stands_alone(each.commitment) else each.became for each in broken]
    for each, vector in zip(broken, embed(wanted), strict=True):
        said = read_values(f"{each.commitment} {each.became}")
        alike = cases @ vector + [_figures(said, values) for values in expected]
        best = float(alike.max())
        each.similarity = round(best, 3)
        if best >= MATCH:
            near = [texts[index][0] for index in (-alike).argsort() if alike[index] >= max(MATCH, best - TIE)]
            run = next((run for run in near if _failed(run)), near[0])
            failed = _failed(run)
            each.case, each.status = (
                run.case,
                "confirmed" if failed else "unscored" if failed is None else "validity_gap",
            )
