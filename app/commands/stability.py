"""`keepword stability`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._engine import EngineFlags
from keepword.commands._flags import REPORT, flag, grouped
from keepword.commands._reporting import Reporting

SCALE = "Scale"


def register(app: typer.Typer) -> None:
    app.command()(grouped(stability))


def stability(
    file: Annotated[
        Path, typer.Argument(help="JSON, JSON Lines or YAML: a `query` and its `responses`, or a list of those.")
    ],
    bandwidth: Annotated[
        float | None, flag("bandwidth", SCALE, "The RBF kernel's bandwidth.", "X", show_default="1")
    ] = None,
    tau: Annotated[float | None, flag("tau", SCALE, "The mean MMD² that scores 0.37.", "X", show_default="0.1")] = None,
    calibrate: Annotated[
        Path | None, flag("calibrate", SCALE, "Fit bandwidth and tau to these queries.", "FILE")
    ] = None,
    pca: Annotated[int | None, flag("pca", SCALE, "Keep N principal components.", "N")] = None,
    permutations: Annotated[int, flag("permutations", SCALE, "Permutations for each test.", "N")] = 999,
    threshold: Annotated[
        float | None,
        flag("threshold", REPORT, "Exit 1 if a query scores less, or holds a contradiction.", "MIN", min=0, max=1),
    ] = None,
    *,
    reporting: Reporting,
    engine: EngineFlags,
) -> None:
    """Score how much repeated answers to one question agree."""
    from keepword.audit.stability import measure_stability

    settings = engine.settings()
    result = measure_stability(
        file, bandwidth=bandwidth, tau=tau, calibrate=calibrate, pca=pca, permutations=permutations, settings=settings
    )
    result.threshold = threshold
    reporting.finish(result)
