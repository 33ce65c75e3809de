"""`keepword reconcile`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._engine import ModelsDir
from keepword.commands._flags import REPORT, flag, grouped
from keepword.commands._reporting import Reporting


def register(app: typer.Typer) -> None:
    app.command()(grouped(reconcile))


def reconcile(
    benchmark: Annotated[Path, typer.Argument(help="Saved with `keepword benchmark --output FILE.json`.")],
    replay: Annotated[Path, typer.Argument(help="Saved with `keepword replay LOG --output FILE.json`.")],
    max_validity_gaps: Annotated[
        int | None, flag("max-validity-gaps", REPORT, "Exit 1 if over N failures passed in the benchmark.", "N", min=0)
    ] = None,
    *,
    reporting: Reporting,
    models_dir: ModelsDir = None,
) -> None:
    """Show which failures in production the benchmark predicted, passed, or never tested."""
    from keepword.audit import loop
    from keepword.firewall import Settings

    result = loop.reconcile(benchmark, replay, settings=Settings(models_dir=models_dir))
    result.max_validity_gaps = max_validity_gaps
    reporting.finish(result)
