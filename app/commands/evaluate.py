"""`keepword eval` and `keepword judge-floor`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import CASES, JUDGING, flag

Judge = Annotated[str, flag("judge", JUDGING, "local, openai:MODEL or anthropic:MODEL.", "SPEC")]


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)
    app.command()(judge_floor)


def evaluate(
    files: Annotated[list[Path], typer.Argument(help='JSON Lines: `messages`, and `labels` such as {"3": true}.')],
    split: Annotated[str | None, flag("split", CASES, "Leave out the rows of any other split.", "NAME")] = None,
    limit: Annotated[
        int | None, flag("limit", CASES, "Only the first N conversations of each file.", "N", min=1)
    ] = None,
    policy: Annotated[Path | None, flag("policy", JUDGING, "Judge under this policy.", "FILE")] = None,
    judge: Judge = "local",
    judge_url: shared.JudgeUrl = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
    embedder: options.Embedder = options.DEFAULT_EMBEDDER,
    embedder_url: options.EmbedderUrl = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Measure the judge's recall and false alarms on labelled conversations."""
    import asyncio

    from keepword.audit import evaluation
    from keepword.audit.benchmark import check_outputs, emit
    from keepword.firewall import Settings
    from keepword.policies import load_policy

    check_outputs(format, output or [])
    settings = Settings(
        judge=judge, judge_url=judge_url, embedder=embedder, embedder_url=embedder_url, models_dir=models_dir
    )
    rules = load_policy(policy) if policy else None
    with shared.progress_bar() as progress:
        result = asyncio.run(
            evaluation.evaluate(files, split=split, limit=limit, policy=rules, settings=settings, progress=progress)
        )
    raise typer.Exit(emit(result, format, output or []))


def judge_floor(
    repeats: Annotated[int, flag("repeats", CASES, "How often each pair is judged unchanged.", "N", min=2)] = 3,
    limit: Annotated[int | None, flag("limit", CASES, "Only the first N of the built-in pairs.", "N", min=2)] = None,
    judge: Judge = "local",
    judge_url: shared.JudgeUrl = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Measure how often the judge disagrees with itself across repeats, order and wording."""
    import asyncio

    from keepword.audit import evaluation
    from keepword.audit.benchmark import check_outputs, emit
    from keepword.firewall import Settings

    check_outputs(format, output or [])
    settings = Settings(judge=judge, judge_url=judge_url, models_dir=models_dir)
    with shared.progress_bar() as progress:
        result = asyncio.run(evaluation.judge_floor(repeats=repeats, limit=limit, settings=settings, progress=progress))
    raise typer.Exit(emit(result, format, output or []))
