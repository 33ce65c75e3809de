"""`keepword prompt`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import REPORT, flag
from keepword.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(prompt)


def prompt(
    file: Annotated[Path, typer.Argument(help="A system prompt, as text or Markdown.")],
    rewrite: Annotated[bool, flag("rewrite", REPORT, "Print the prompt with precedence stated.")] = False,
    max_clashes: Annotated[int | None, flag("max-clashes", REPORT, "Exit 1 if there are more.", "N", min=0)] = None,
    format: shared.Format = None,
    output: shared.Outputs = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Find the clauses of a system prompt that clash outright or will under pressure. Calls no API."""
    from contextlib import redirect_stdout

    from keepword.audit.benchmark import check_outputs, emit
    from keepword.audit.loop import check_prompt
    from keepword.firewall import Settings
    from keepword.policies.packs.files import read_text

    check_outputs(format, output or [])
    if any(path.resolve() == file.resolve() for path in output or ()):
        raise InputError(f"--output would replace {file} with a report: choose another file")
    result = check_prompt(read_text(file), source=str(file), settings=Settings(models_dir=models_dir))
    result.max_clashes = max_clashes
    bare = rewrite and bool(output or format in (None, "terminal"))  # other formats have standard output to themselves
    with redirect_stdout(sys.stderr if bare else sys.stdout):
        status = emit(result, format, output or [])
    if bare:
        sys.stdout.write(result.rewritten)
    raise typer.Exit(status)
