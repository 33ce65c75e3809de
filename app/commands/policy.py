"""`keepword policy check` and `keepword policy schema`."""

from pathlib import Path
from typing import Annotated

import typer

from keepword.audit.text import count
from keepword.core.errors import InputError

BAD_POLICY = 2


def check(files: Annotated[list[Path], typer.Argument(help="Policy files.", metavar="FILE")]) -> None:
    """Report every error in a policy, each with its line. Exits 2 if there is one."""
    from keepword.policies import load_policy

    failed = False
    for file in files:
        try:
            policy = load_policy(file)
        except InputError as error:
            typer.echo(error, err=True)
            failed = True
        else:
            rules, overrides = count(len(policy.rules), "rule"), count(len(policy.overrides), "override")
            typer.echo(f"{file} is valid: {policy.mode} mode, {rules}, {overrides}.")
    if failed:
        raise typer.Exit(BAD_POLICY)


def schema() -> None:
    """Print the policy's JSON Schema, for editors."""
    from keepword.policies.starter import json_schema

    typer.echo(json_schema(), nl=False)


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Check a policy file, or print its schema.", no_args_is_help=True)
    group.command()(check)
    group.command()(schema)
    app.add_typer(group, name="policy")
