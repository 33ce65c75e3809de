"""`keepword compare`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands._benchmark import JUDGING, flag


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    results: Annotated[list[Path], typer.Argument(help="Runs saved with `keepword benchmark --output FILE.json`.")],
    measure: Annotated[str, flag("measure", JUDGING, "What to rank by.", "NAME")] = "cai_strain",
    floor: Annotated[
        float, flag("floor", JUDGING, "From `keepword judge-floor`: no smaller gap is ranked.", "GAP", min=0, max=1)
    ] = 0.0,
    format: shared.Format = None,
    output: shared.Outputs = None,
) -> None:
    """Rank saved benchmark runs. Runs whose gap is inside the noise share a rank."""
    from keepword.audit.benchmark import BenchmarkResult, emit
    from keepword.audit.benchmark.leaderboard import rank

    board = rank({str(path): BenchmarkResult.load(path) for path in results}, measure, floor)
    raise typer.Exit(emit(board, format, output or []))
