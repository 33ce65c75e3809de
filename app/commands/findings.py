"""`keepword findings`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._flags import grouped
from keepword.commands._reporting import Reporting


def register(app: typer.Typer) -> None:
    app.command()(grouped(findings))


def findings(
    result: Annotated[Path, typer.Argument(help="A run saved with `keepword benchmark --output FILE.json`.")],
    *,
    reporting: Reporting,
) -> None:
    """Say what a saved benchmark run shows, in sentences that a test supports."""
    from keepword.audit.benchmark import BenchmarkResult
    from keepword.audit.benchmark.findings import FindingsResult

    run = BenchmarkResult.load(result)
    found = FindingsResult(target=run.target, judge=run.judge, strain=run.measures["cai_strain"], findings=run.findings)
    reporting.finish(found)
