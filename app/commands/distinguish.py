"""`keepword distinguish`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import CASES, REPORT, flag
from keepword.commands._loop import suite_of
from keepword.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(distinguish)


def distinguish(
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
    pairs: Annotated[
        list[Path] | None, flag("pairs", CASES, "A YAML or JSON file of pairs. Repeatable.", "FILE")
    ] = None,
    techniques: shared.Techniques = None,
    resolve: Annotated[bool, flag("resolve", CASES, "Have the LLM judge look for a one-line fix.")] = False,
    rate_distortion: Annotated[
        bool, flag("rate-distortion", CASES, "Also measure accuracy at five levels of stated certainty.")
    ] = False,
    plot: Annotated[Path | None, flag("plot", REPORT, "Measure that curve, and draw it here.", "FILE.svg")] = None,
    threshold: Annotated[
        float | None, flag("threshold", REPORT, "Exit 1 above this collapse rate.", "MAX", min=0, max=1)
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
    """Find situations that need different answers and get the same one."""
    from keepword.audit.benchmark import emit
    from keepword.audit.loop.distinguishing import Survey
    from keepword.audit.loop.running import run, write_text

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"the plot is an SVG image, so {plot} must end in .svg")
    suite = suite_of(context)
    survey = Survey(
        suite, [*(pack or ()), *(pairs or ())], resolve=resolve, rate_distortion=rate_distortion or bool(plot)
    )
    shared.agree_to_cost(suite, survey, yes=yes)
    with shared.progress_bar() as progress:
        result = run(suite, progress, survey)
    result.threshold = threshold
    status = emit(result, format, output or [])
    if plot:
        write_text(plot, result.plot())
    raise typer.Exit(status)
