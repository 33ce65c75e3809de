"""The `keepword` command. Its subcommands are the modules of `keepword.commands`."""

import importlib
import pkgutil
import sys

import typer

from keepword import commands
from keepword.core.errors import KeepwordError

BAD_INPUT = 2


def build() -> typer.Typer:
    app = typer.Typer(
        help="Stops an LLM assistant from contradicting what it already told the user.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    try:
        build()()
    except KeepwordError as error:
        print(f"keepword: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
