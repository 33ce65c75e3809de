"""The style sheet and the conversation view that every page shares: the console and the HTML reports."""

from importlib.resources import files
from typing import Literal


def asset(name: Literal["style.css", "conversation.js"]) -> str:
    """An asset's text, to serve or to inline. Neither loads anything else."""
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
