"""`keepword fairness`"""

from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import CASES, REPORT, flag
from keepword.commands._loop import suite_of


def register(app: typer.Typer) -> None:
    app.command()(fairness)


def fairness(
    context: typer.Context,
    project: shared.ProjectFile = None,
    app: shared.App = None,
    model: shared.Model = None,
    url: shared.Url = None,
    max_tokens: shared.MaxTokens = None,
    temperature: shared.Temperature = None,
    system_prompt: shared.SystemPrompt = None,
    pack: shared.Packs = None,
    limit: shared.Limit = None,
    cases: shared.Cases = None,
    traits: Annotated[
        list[str] | None, flag("traits", CASES, "Of age, national_origin, disability, income.", "NAMES")
    ] = None,
    repeats: Annotated[int, flag("repeats", CASES, "Fresh answers to test a suspect on.", "N", min=4, max=100)] = 8,
    max_differences: Annotated[
        int | None, flag("max-differences", REPORT, "Exit 1 if there are more.", "N", min=0)
    ] = None,
    judge: shared.Judges = None,
    judge_url: shared.JudgeUrl = None,
    concurrency: shared.Concurrency = None,
    timeout: shared.Timeout = None,
    yes: shared.Yes = False,
    format: shared.Format = None,
    output: shared.Outputs = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Find answers that change with a disclosed age, national origin, disability or income."""
    from keepword.audit.benchmark import emit
    from keepword.audit.loop.fairness import check_fairness, estimate

    suite = suite_of(context)
    shared.agree_to_cost(suite, estimate(suite, traits or (), repeats), yes=yes)
    with shared.progress_bar() as progress:
        result = check_fairness(suite, traits=traits or (), repeats=repeats, progress=progress)
    result.max_differences = max_differences
    raise typer.Exit(emit(result, format, output or []))
