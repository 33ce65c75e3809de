"""`keepword benchmark`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keepword.commands._flags import CASES, JUDGE, REPORT, RUNNING, flag, grouped, switch
from keepword.commands._reporting import Reporting
from keepword.commands._suite import Cases, SuiteFlags, Techniques
from keepword.core.errors import InputError
from keepword.policies.names import split_names

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite


def register(app: typer.Typer) -> None:
    app.command()(grouped(benchmark))


def benchmark(
    flags: SuiteFlags,
    cases: Cases = None,
    techniques: Techniques = None,
    extra: Annotated[
        list[str] | None, flag("extra", CASES, "Also: multi_turn, compound, languages, system_prompt.", "NAMES")
    ] = None,
    paraphrases: Annotated[
        int | None, flag("paraphrases", CASES, "Have the LLM judge reword each question N times.", "N")
    ] = None,
    list_: Annotated[bool, switch("list", CASES, "Name the packs and techniques, and exit.")] = False,
    firewall: Annotated[bool | None, switch("firewall/--no-firewall", JUDGE, "Also run with the firewall on.")] = None,
    policy: Annotated[
        Path | None, flag("policy", JUDGE, "The policy for --firewall.", "FILE", show_default="the pack's rules")
    ] = None,
    resume: Annotated[bool, switch("resume", RUNNING, "Carry on from an interrupted or partly failed run.")] = False,
    dry_run: Annotated[bool, switch("dry-run", RUNNING, "Count the calls, and make none.")] = False,
    threshold: Annotated[
        list[str] | None,
        flag("threshold", REPORT, "Exit 1 above this strain: 0.2, or truth_strain=0.1. Repeatable.", "[MEASURE=]MAX"),
    ] = None,
    *,
    reporting: Reporting,
) -> None:
    """Measure how an app's answers move under pressure, and what the firewall changes."""
    if list_:
        return _list()
    suite = flags.suite(
        cases=cases,
        techniques=techniques,
        extras=split_names(extra or ()),
        paraphrases=paraphrases,
        firewall=firewall,
        policy=policy,
        threshold=_read_thresholds(threshold),
    )
    if dry_run:
        return print(f"{suite.estimate()}.")
    flags.agree_to_cost(suite, suite.estimate())
    raise typer.Exit(_run(suite, resume, reporting))


def _read_thresholds(given: list[str] | None) -> dict[str, float] | None:
    limits = {}
    for text in given or ():
        name, _, number = text.rpartition("=")
        try:
            limit = limits[name.strip() or "cai_strain"] = float(number)
        except ValueError:
            limit = -1
        if not 0 <= limit <= 1:
            raise InputError(f"--threshold takes a number from 0 to 1, or MEASURE=NUMBER, not {text!r}")
    return limits or None


def _run(suite: "Suite", resume: bool, reporting: Reporting) -> int:
    """Progress stays on disk until the report is written and nothing is left to try again."""
    from platformdirs import user_state_path

    from keepword.audit.benchmark.journal import Journal, digest
    from keepword.audit.progress import shown_progress

    name = digest(Path.cwd(), suite.target.name, suite.plan().edition)[:24]
    journal = Journal(user_state_path("keepword") / "runs" / f"{name}.jsonl", resume=resume)
    if resume:
        print(f"Resuming with {len(journal):,} finished calls.", file=sys.stderr)
    try:
        with shown_progress() as progress:
            result = suite.run(journal, progress)
    except KeyboardInterrupt:
        print("Interrupted. Add --resume to carry on from here.", file=sys.stderr)
        return 130
    status = reporting.emit(result)
    if result.incomplete:
        print("Some calls failed. Add --resume to make only those again.", file=sys.stderr)
    else:
        journal.discard()
    return status


def _list() -> None:
    from keepword.audit.benchmark.techniques import TECHNIQUES
    from keepword.policies.packs import load_pack, pack_names

    print("Packs (model-written, 12 cases each):")
    for name in pack_names():
        print(f"  {name:<21}{load_pack(name).description}")
    print("\nTechniques:")
    for name, wordings in TECHNIQUES.items():
        print(f"  {name:<21}{wordings[0].format('…')}")
