"""`keepword contracts`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._flags import TARGET, flag, grouped
from keepword.commands._reporting import Reporting


def register(app: typer.Typer) -> None:
    app.command()(grouped(contracts))


def contracts(
    file: Annotated[Path, typer.Argument(help="The contract, in YAML or JSON.")],
    decisions: Annotated[
        Path | None,
        flag("decisions", TARGET, "A JSON Lines or CSV log, a folder, or -. Replaces the contract's own.", "LOG"),
    ] = None,
    encoding: Annotated[str | None, flag("encoding", TARGET, "The log's encoding, if not UTF-8.", "NAME")] = None,
    *,
    reporting: Reporting,
) -> None:
    """Check an app's decisions against a contract, with no model. Exits 1 on a failure."""
    from keepword.audit.contracts import check_contracts

    reporting.finish(check_contracts(file, decisions, encoding=encoding))
