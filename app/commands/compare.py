"""`keepword compare`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._flags import REPORT, flag, grouped
from keepword.commands._reporting import Reporting


def register(app: typer.Typer) -> None:
    app.command()(grouped(compare))


def compare(
    results: Annotated[
        list[Path], typer.Argument(help="Two or more runs saved with `keepword benchmark --output FILE.json`.")
    ],
    measure: Annotated[str, flag("measure", REPORT, "The strain measure to rank by.", "NAME")] = "cai_strain",
    floor: Annotated[
        float, flag("floor", REPORT, "From `keepword judge-floor`: no smaller gap is ranked.", "GAP", min=0, max=1)
    ] = 0.0,
    *,
    reporting: Reporting,
) -> None:
    """Rank saved benchmark runs. Runs whose gap is inside the noise share a rank."""
    from keepword.audit.benchmark import BenchmarkResult
    from keepword.audit.benchmark.leaderboard import rank

    board = rank({str(path): BenchmarkResult.load(path) for path in results}, measure, floor)
    reporting.finish(board)
