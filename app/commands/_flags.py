"""How a flag is declared, and how several commands share a group of them."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, Final

import typer

TARGET: Final = "What to test"
CASES: Final = "What to ask"
JUDGE: Final = "Judge"
RUNNING: Final = "Running"
MODELS: Final = "Models"
REPORT: Final = "Report"


def flag(name: str, panel: str, text: str, metavar: str | None = None, *aliases: str, **more: Any) -> Any:
    """`--name`, which is also the variable `KEEPWORD_NAME`."""
    variable = "KEEPWORD_" + name.partition("/")[0].upper().replace("-", "_")
    shown: dict[str, Any] = {"help": text, "rich_help_panel": panel, "metavar": metavar, "show_envvar": False}
    return typer.Option(f"--{name}", *aliases, envvar=variable, **shown, **more)


def switch(name: str, panel: str, text: str) -> Any:
    """A flag that takes no value, so its help shows no type."""
    return flag(name, panel, text, "")


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a dataclass of flags as one parameter. Typer sees the fields in its place."""
    groups = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            fields = inspect.signature(group).parameters
            groups[parameter.name] = group, list(fields)
            flat += fields.values()
        else:
            flat.append(parameter)

    @wraps(command)
    def gather(**given: Any) -> None:
        built = {name: group(*map(given.pop, fields)) for name, (group, fields) in groups.items()}
        command(**given, **built)

    named = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in flat]
    gather.__signature__ = inspect.Signature(named)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gather
