"""`--format` and `--output`, for every command that ends in a `Result`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from keepword.commands._flags import REPORT, flag

if TYPE_CHECKING:
    from keepword.audit.benchmark import Result


@dataclass
class Reporting:
    format: Annotated[str | None, flag("format", REPORT, "text, json, sarif, junit or html.", "FORMAT")] = None
    output: Annotated[
        list[Path] | None,
        flag("output", REPORT, "Write a .json, .html, .sarif, .xml or .txt. Repeatable.", "FILE", "-o"),
    ] = None

    def __post_init__(self) -> None:
        """A slip in these flags is told before any call is paid for."""
        from keepword.audit.benchmark import check_outputs

        if self.format == "text":  # what `replay` calls it
            self.format = "terminal"
        check_outputs(self.format, self.output or [])

    def emit(self, result: "Result") -> int:
        """Write the report, and return the exit status."""
        from keepword.audit.benchmark import emit

        return emit(result, self.format, self.output or [])

    def finish(self, result: "Result") -> NoReturn:
        raise typer.Exit(self.emit(result))
