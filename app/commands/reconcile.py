"""`keepword reconcile`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import REPORT, flag


def register(app: typer.Typer) -> None:
    app.command()(reconcile)


def reconcile(
    benchmark: Annotated[Path, typer.Argument(help="Saved with `keepword benchmark --output FILE.json`.")],
    replay: Annotated[Path, typer.Argument(help="Saved with `keepword replay LOG --output FILE.json`.")],
    max_validity_gaps: Annotated[
        int | None, flag("max-validity-gaps", REPORT, "Exit 1 if there are more.", "N", min=0)
    ] = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Show which failures in production the benchmark predicted, passed, or never tested."""
    from keepword.audit import loop
    from keepword.audit.benchmark import emit
    from keepword.firewall import Settings

    result = loop.reconcile(benchmark, replay, settings=Settings(models_dir=models_dir))
    result.max_validity_gaps = max_validity_gaps
    raise typer.Exit(emit(result, format, output or []))
