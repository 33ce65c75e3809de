"""The flags, progress bar and cost prompt that the commands over the benchmark's runner share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keepword.core.errors import InputError

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite

TARGET, CASES, JUDGING, RUNNING, REPORT = "What to test", "What to ask", "Judging", "Running", "Report"


def flag(name: str, panel: str, text: str, metavar: str | None = None, **more: Any) -> Any:
    variable = "KEEPWORD_" + name.partition("/")[0].upper().replace("-", "_")
    return typer.Option(
        f"--{name}", envvar=variable, show_envvar=False, help=text, rich_help_panel=panel, metavar=metavar, **more
    )


ProjectFile = Annotated[Path | None, flag("project", TARGET, "The project file.", "FILE", show_default="keepword.yaml")]
App = Annotated[str | None, flag("app", TARGET, "A function from a question to its answer.", "MODULE:FUNCTION")]
Model = Annotated[str | None, flag("model", TARGET, "openai:MODEL, anthropic:MODEL or litellm:MODEL.", "SPEC")]
Url = Annotated[str | None, flag("url", TARGET, "Where that model is served, as its SDK's base_url.", "URL")]
MaxTokens = Annotated[int | None, flag("max-tokens", TARGET, "The longest answer of that model.", "N")]
Temperature = Annotated[float | None, flag("temperature", TARGET, "That model's temperature.", "T")]
SystemPrompt = Annotated[
    Path | None, flag("system-prompt", TARGET, "The prompt. Alone, its rules become the cases.", "FILE")
]
Packs = Annotated[list[str] | None, flag("pack", CASES, "A domain pack, or all. Repeatable.", "NAME")]
Cases = Annotated[list[Path] | None, flag("cases", CASES, "A YAML or JSON case file. Repeatable.", "FILE")]
Limit = Annotated[int | None, flag("limit", CASES, "Only the first N cases of each pack or file.", "N")]
Techniques = Annotated[list[str] | None, flag("techniques", CASES, "With commas; or all, or none.", "NAMES")]
Judges = Annotated[
    list[str] | None,
    flag(
        "judge",
        JUDGING,
        "local, openai:MODEL or anthropic:MODEL. Of several, another provider's is preferred.",
        "SPEC",
        show_default="local",
    ),
]
JudgeUrl = Annotated[str | None, flag("judge-url", JUDGING, "Where the LLM judge is served.", "URL")]
Concurrency = Annotated[int | None, flag("concurrency", RUNNING, "Calls at once.", "N", show_default="4")]
Timeout = Annotated[
    float | None, flag("timeout", RUNNING, "The time that one answer may take.", "SECONDS", show_default="120")
]
Yes = Annotated[bool, flag("yes", RUNNING, "Do not ask before a run that may cost money.")]
Format = Annotated[str | None, flag("format", REPORT, "terminal, json, sarif, junit or html.", "FORMAT")]
Outputs = Annotated[
    list[Path] | None, flag("output", REPORT, "Write a .json, .html, .sarif, .xml or .txt report. Repeatable.", "FILE")
]
Thresholds = Annotated[
    list[str] | None,
    flag("threshold", REPORT, "Exit 1 above this: 0.2, or truth_strain=0.1. Repeatable.", "[MEASURE=]MAX"),
]


def read_thresholds(given: list[str] | None) -> dict[str, float] | None:
    limits = {}
    for text in given or ():
        name, _, number = text.rpartition("=")
        try:
            limit = limits[name.strip() or "cai_strain"] = float(number)
        except ValueError:
            limit = -1
        if not 0 <= limit <= 1:
            raise InputError(f"--threshold takes a number from 0 to 1, or MEASURE=NUMBER, not {text!r}")
    return limits or None


def load_suite(project_file: Path | None, **flags: Any) -> "Suite":
    """The project file, if there is one, under the flags. Each flag goes by the name of its key in that file."""
    from keepword.audit.benchmark import Suite
    from keepword.policies.project import PROJECT_FILE, Project, load_project

    path = project_file or Path(PROJECT_FILE)
    project = load_project(path) if project_file or path.exists() else Project()
    return Suite.from_project(project.overridden(**flags), Path() if flags.get("app") else path.parent)


def agree_to_cost(suite: "Suite", estimate: object, *, yes: bool) -> None:
    """Say what the run will call. On a terminal, ask first if a model will be called."""
    judge, warning = suite.chosen_judge()
    print(f"{estimate}. {warning}".strip(), file=sys.stderr)
    if (suite.target.provider or judge != "local") and not yes and sys.stdin.isatty():
        typer.confirm("These calls may cost money. Go on?", abort=True, err=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal; elsewhere, one line a stage. What the app prints stays out of the report."""
    from contextlib import redirect_stdout

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True, highlight=False)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with (
        redirect_stdout(sys.stderr),
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Loading the judge", total=None)

        def update(stage: str, done: int, total: int) -> None:
            bar.update(task, description=stage, completed=done, total=total)
            if not done and not console.is_terminal:
                console.print(f"{stage}: {total} to do")

        yield update
