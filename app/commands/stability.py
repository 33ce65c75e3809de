"""`keepword stability`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import JUDGING, REPORT, flag

SCALE = "Scale"


def register(app: typer.Typer) -> None:
    app.command()(stability)


def stability(
    file: Annotated[
        Path, typer.Argument(help="JSON, JSON Lines or YAML: a `query` and its `responses`, or a list of those.")
    ],
    bandwidth: Annotated[float | None, flag("bandwidth", SCALE, "Of the RBF kernel.", "X", show_default="1")] = None,
    tau: Annotated[float | None, flag("tau", SCALE, "The mean MMD² that scores 0.37.", "X", show_default="0.1")] = None,
    calibrate: Annotated[
        Path | None, flag("calibrate", SCALE, "Fit both to a reference file like FILE.", "FILE")
    ] = None,
    pca: Annotated[int | None, flag("pca", SCALE, "Keep N principal components.", "N")] = None,
    permutations: Annotated[int, flag("permutations", SCALE, "For each test.", "N")] = 999,
    judge: Annotated[str, flag("judge", JUDGING, "local, openai:MODEL or anthropic:MODEL.", "SPEC")] = "local",
    judge_url: shared.JudgeUrl = None,
    threshold: Annotated[
        float | None,
        flag("threshold", REPORT, "Exit 1 if a query scores less, or holds a contradiction.", "MIN", min=0, max=1),
    ] = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
    embedder: options.Embedder = options.DEFAULT_EMBEDDER,
    embedder_url: options.EmbedderUrl = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Score how much repeated answers to one question agree."""
    from keepword.audit.benchmark import check_outputs, emit
    from keepword.audit.stability import measure_stability
    from keepword.firewall import Settings

    check_outputs(format, output or [])
    settings = Settings(
        judge=judge, judge_url=judge_url, embedder=embedder, embedder_url=embedder_url, models_dir=models_dir
    )
    result = measure_stability(
        file, bandwidth=bandwidth, tau=tau, calibrate=calibrate, pca=pca, permutations=permutations, settings=settings
    )
    result.threshold = threshold
    raise typer.Exit(emit(result, format, output or []))
