"""`keepword prompt`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._engine import ModelsDir
from keepword.commands._flags import REPORT, flag, grouped, switch
from keepword.commands._reporting import Reporting
from keepword.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(grouped(prompt))


def prompt(
    file: Annotated[Path, typer.Argument(help="A system prompt, as text or Markdown.")],
    rewrite: Annotated[
        bool, switch("rewrite", REPORT, "Print the prompt with lines that say which clause prevails.")
    ] = False,
    max_clashes: Annotated[int | None, flag("max-clashes", REPORT, "Exit 1 above N clashes.", "N", min=0)] = None,
    *,
    reporting: Reporting,
    models_dir: ModelsDir = None,
) -> None:
    """Find the clauses of a system prompt that clash outright or will under pressure. Calls no API."""
    from contextlib import redirect_stdout

    from keepword.audit.loop import check_prompt
    from keepword.firewall import Settings
    from keepword.policies.packs.files import read_text

    if any(path.resolve() == file.resolve() for path in reporting.output or ()):
        raise InputError(f"--output would replace {file} with a report: choose another file")
    result = check_prompt(read_text(file), source=str(file), settings=Settings(models_dir=models_dir))
    result.max_clashes = max_clashes
    # Other formats have standard output to themselves.
    bare = rewrite and bool(reporting.output or reporting.format in (None, "terminal"))
    with redirect_stdout(sys.stderr if bare else sys.stdout):
        status = reporting.emit(result)
    if bare:
        sys.stdout.write(result.rewritten)
    raise typer.Exit(status)
