"""Turns a template, or what a console is shown, into the text of a file."""

import io
from collections.abc import Callable
from importlib.resources import files
from typing import Final

from rich.console import Console

FILE_WIDTH: Final = 120


def fill(package: str, template: str, **values: object) -> str:
    """One of a package's HTML or SVG templates. Values are escaped."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    return environment.from_string(files(package).joinpath(template).read_text("utf-8")).render(values)


def captured(show: Callable[[Console], None]) -> str:
    text = io.StringIO()
    show(Console(file=text, width=FILE_WIDTH, color_system=None))
    return text.getvalue()
