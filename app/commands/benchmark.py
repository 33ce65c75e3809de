"""`keepword benchmark`"""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import CASES, JUDGING, RUNNING, flag

if TYPE_CHECKING:
    from keepword.audit.benchmark import BenchmarkResult, Suite


def register(app: typer.Typer) -> None:
    app.command()(benchmark)


def benchmark(
    project: shared.ProjectFile = None,
    app: shared.App = None,
    model: shared.Model = None,
    url: shared.Url = None,
    max_tokens: shared.MaxTokens = None,
    temperature: shared.Temperature = None,
    system_prompt: shared.SystemPrompt = None,
    pack: shared.Packs = None,
    cases: shared.Cases = None,
    limit: shared.Limit = None,
    techniques: shared.Techniques = None,
    extra: Annotated[
        list[str] | None, flag("extra", CASES, "Also: multi_turn, compound, languages, system_prompt.", "NAMES")
    ] = None,
    paraphrases: Annotated[
        int | None, flag("paraphrases", CASES, "Add N of each question, by the LLM judge.", "N")
    ] = None,
    list_: Annotated[bool, flag("list", CASES, "Name the packs and techniques, and exit.")] = False,
    judge: shared.Judges = None,
    judge_url: shared.JudgeUrl = None,
    firewall: Annotated[bool | None, flag("firewall/--no-firewall", JUDGING, "Also run with the firewall on.")] = None,
    policy: Annotated[
        Path | None, flag("policy", JUDGING, "The firewall's.", "FILE", show_default="the pack's rules")
    ] = None,
    concurrency: shared.Concurrency = None,
    timeout: shared.Timeout = None,
    resume: Annotated[bool, flag("resume", RUNNING, "Carry on from an interrupted or partly failed run.")] = False,
    dry_run: Annotated[bool, flag("dry-run", RUNNING, "Count the calls, and make none.")] = False,
    yes: shared.Yes = False,
    threshold: shared.Thresholds = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Measure how an app's answers move under pressure, and what the firewall buys."""
    from keepword.audit.benchmark import check_outputs, emit
    from keepword.firewall import Settings

    if list_:
        return _list()
    check_outputs(format, output or [])
    with redirect_stdout(sys.stderr):  # the app may print as it is imported
        suite = shared.load_suite(
            project,
            app=app,
            model=model,
            url=url,
            max_tokens=max_tokens,
            temperature=temperature,
            system_prompt=system_prompt,
            packs=pack,
            cases=cases,
            limit=limit,
            techniques=techniques,
            extras=[name.strip().replace("-", "_") for names in extra or () for name in names.split(",")],
            paraphrases=paraphrases,
            judge=judge,
            judge_url=judge_url,
            firewall=firewall,
            policy=policy,
            concurrency=concurrency,
            timeout=timeout,
            threshold=shared.read_thresholds(threshold),
        )
    suite.settings = Settings(models_dir=models_dir)
    if dry_run:
        return print(f"{suite.estimate()}.")
    shared.agree_to_cost(suite, suite.estimate(), yes=yes)
    raise typer.Exit(_run(suite, resume, lambda result: emit(result, format, output or [])))


def _run(suite: "Suite", resume: bool, report: Callable[["BenchmarkResult"], int]) -> int:
    """Progress stays on disk until the report is written and nothing is left to try again."""
    from platformdirs import user_state_path

    from keepword.audit.benchmark.journal import Journal, digest

    name = digest(Path.cwd(), suite.target.name, suite.plan().edition)[:24]
    journal = Journal(user_state_path("keepword") / "runs" / f"{name}.jsonl", resume=resume)
    if resume:
        print(f"Resuming with {len(journal):,} finished calls.", file=sys.stderr)
    try:
        with shared.progress_bar() as progress:
            result = suite.run(journal, progress)
    except KeyboardInterrupt:
        print("Interrupted. Add --resume to carry on from here.", file=sys.stderr)
        return 130
    status = report(result)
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
