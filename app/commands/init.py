"""`keepword init`."""

import shlex
from pathlib import Path
from typing import Annotated, Final

import typer

from keepword.core.errors import InputError

WORKFLOW_FILE: Final = ".github/workflows/keepword.yml"


def init(
    folder: Annotated[Path, typer.Argument(help="Where to write.", metavar="FOLDER")] = Path(),
    pack: Annotated[str | None, typer.Option(help="Start from this domain pack's rules.", metavar="NAME")] = None,
    github: Annotated[bool, typer.Option("--github", help="Also write a GitHub workflow.", metavar="")] = False,
) -> None:
    """Write a starter policy and project file. A file that exists is left as it is."""
    from keepword.policies.packs import pack_policy
    from keepword.policies.project import PROJECT_FILE
    from keepword.policies.starter import (
        POLICY_FILE,
        SCHEMA_FILE,
        json_schema,
        starter_policy,
        starter_project,
        starter_workflow,
    )

    files = {
        POLICY_FILE: starter_policy(pack_policy(pack).rules if pack else ()),
        SCHEMA_FILE: json_schema(),
        PROJECT_FILE: starter_project(POLICY_FILE),
    } | ({WORKFLOW_FILE: starter_workflow()} if github else {})
    for name, text in files.items():
        path = folder / name
        typer.echo(f"Wrote {path}" if _create(path, text) else f"Kept {path}, which exists")
    policy = shlex.quote(str(folder / POLICY_FILE))
    typer.echo(f"\nNext: keepword serve --upstream https://api.openai.com/v1 --policy {policy}")


def _create(path: Path, text: str) -> bool:
    try:
        if path.exists():
            return False
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return True


def register(app: typer.Typer) -> None:
    app.command()(init)
