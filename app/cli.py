"""The `keepword` command. Its subcommands are the modules of `keepword.commands`."""

import importlib
import io
import os
import pkgutil
import sys
from typing import Annotated, NoReturn

import typer
from typer.models import CommandInfo

from keepword import commands
from keepword.core.errors import KeepwordError

BAD_INPUT = 2
PANELS = {
    "Protect live traffic": ("demo", "serve", "init", "policy", "models"),
    "Audit logs and apps": (
        "replay",
        "benchmark",
        "findings",
        "compare",
        "stability",
        "fairness",
        "distinguish",
        "contracts",
    ),
    "Fix what was found": ("prompt", "reconcile", "improve"),
    "Measure the judge": ("eval", "judge-floor"),
}


def _name(command: CommandInfo) -> str:
    return command.name or getattr(command.callback, "__name__", "").replace("_", "-")


def _version(version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False) -> None:
    if version:
        from importlib import metadata

        typer.echo(f"keepword {metadata.version('keepword')}")
        raise typer.Exit


def build() -> typer.Typer:
    app = typer.Typer(
        help="Stops an LLM assistant from contradicting what it already told the user.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    places = {name: panel for panel, names in PANELS.items() for name in names}
    app.registered_commands.sort(key=lambda command: list(places).index(_name(command)))
    for command in app.registered_commands:
        command.rich_help_panel = places[_name(command)]
    for group in app.registered_groups:
        group.rich_help_panel = places[str(group.name)]
    app.callback(invoke_without_command=True)(_version)
    return app


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would keep a thread spinning on each of a node's cores
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # conversations hold characters that some terminals lack
    try:
        sys.exit(build()(standalone_mode=False))
    except KeepwordError as error:
        _refuse(str(error))
    except typer.Abort:
        sys.exit(1)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "keepword")
        if message := " ".join(error.format_message().split()):  # none if it has shown the help instead
            _refuse(f"{message.replace('Value error, ', '').rstrip('.')}. See `{command} --help`.")
        sys.exit(BAD_INPUT)


def _refuse(message: str) -> NoReturn:
    print(f"keepword: {message}", file=sys.stderr)
    sys.exit(BAD_INPUT)
