"""`keepword contracts`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands._benchmark import TARGET, flag


def register(app: typer.Typer) -> None:
    app.command()(contracts)


def contracts(
    file: Annotated[Path, typer.Argument(help="The contract, in YAML or JSON.")],
    decisions: Annotated[
        Path | None, flag("decisions", TARGET, "A JSON Lines or CSV log, a folder, or -. Replaces the file's.", "LOG")
    ] = None,
    encoding: Annotated[str | None, flag("encoding", TARGET, "The log's encoding, if not UTF-8.", "NAME")] = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
) -> None:
    """Check an app's decisions against a contract, with no model. Exits 1 on a failure."""
    from keepword.audit.benchmark import emit
    from keepword.audit.contracts import check_contracts

    raise typer.Exit(emit(check_contracts(file, decisions, encoding=encoding), format, output or []))
