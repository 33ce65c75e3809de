"""`keepword findings`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared


def register(app: typer.Typer) -> None:
    app.command()(findings)


def findings(
    result: Annotated[Path, typer.Argument(help="A run saved with `keepword benchmark --output FILE.json`.")],
    format: shared.Format = None,
    output: shared.Outputs = None,
) -> None:
    """Say what a saved benchmark run shows, in sentences that a test supports."""
    from keepword.audit.benchmark import BenchmarkResult, emit
    from keepword.audit.benchmark.findings import FindingsResult

    run = BenchmarkResult.load(result)
    found = FindingsResult(target=run.target, judge=run.judge, strain=run.measures["cai_strain"], findings=run.findings)
    raise typer.Exit(emit(found, format, output or []))
