"""The flags of the commands that put questions to an app."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keepword.commands._engine import JudgeUrl, ModelsDir
from keepword.commands._flags import CASES, JUDGE, RUNNING, TARGET, flag, switch

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite

Cases = Annotated[list[Path] | None, flag("cases", CASES, "A YAML or JSON case file. Repeatable.", "FILE")]
Techniques = Annotated[
    list[str] | None, flag("techniques", CASES, "Kinds of pressure, with commas; or all, or none.", "NAMES")
]
_JUDGES = "local, openai:MODEL or anthropic:MODEL. Given twice, one from another provider than --model is preferred."


@dataclass
class SuiteFlags:
    """Those that are keys of the project file go by the key's name."""

    project: Annotated[
        Path | None, flag("project", TARGET, "The project file.", "FILE", show_default="keepword.yaml")
    ] = None
    app: Annotated[str | None, flag("app", TARGET, "A function from a question to its answer.", "MODULE:FUNCTION")] = (
        None
    )
    model: Annotated[str | None, flag("model", TARGET, "openai:MODEL, anthropic:MODEL or litellm:MODEL.", "SPEC")] = (
        None
    )
    url: Annotated[str | None, flag("url", TARGET, "Where that model is served, as its SDK's base_url.", "URL")] = None
    max_tokens: Annotated[int | None, flag("max-tokens", TARGET, "The longest answer of that model.", "N")] = None
    temperature: Annotated[float | None, flag("temperature", TARGET, "That model's temperature.", "T")] = None
    system_prompt: Annotated[
        Path | None,
        flag("system-prompt", TARGET, "The app's prompt. With no pack or cases, its rules are tested.", "FILE"),
    ] = None
    packs: Annotated[list[str] | None, flag("pack", CASES, "A domain pack, or all. Repeatable.", "NAME")] = None
    limit: Annotated[int | None, flag("limit", CASES, "Only the first N cases of each pack or file.", "N")] = None
    judge: Annotated[list[str] | None, flag("judge", JUDGE, _JUDGES, "JUDGE", show_default="local")] = None
    judge_url: JudgeUrl = None
    concurrency: Annotated[int | None, flag("concurrency", RUNNING, "Calls at once.", "N", show_default="4")] = None
    timeout: Annotated[
        float | None, flag("timeout", RUNNING, "The time that one answer may take.", "SECONDS", show_default="120")
    ] = None
    yes: Annotated[bool, switch("yes", RUNNING, "Do not ask before a run that may cost money.")] = False
    models_dir: ModelsDir = None

    def suite(self, **keys: Any) -> "Suite":
        """The project file, if there is one, under these flags and the command's own `keys`."""
        from keepword.audit.benchmark import Suite
        from keepword.firewall import Settings
        from keepword.policies.project import PROJECT_FILE, Project, load_project

        path = self.project or Path(PROJECT_FILE)
        project = load_project(path) if self.project or path.exists() else Project()
        keys |= {key: value for key, value in asdict(self).items() if key in Project.model_fields}
        with redirect_stdout(sys.stderr):  # the app may print as it is imported
            suite = Suite.from_project(project.overridden(**keys), Path() if self.app else path.parent)
        suite.settings = Settings(models_dir=self.models_dir)
        return suite

    def agree_to_cost(self, suite: "Suite", estimate: object) -> None:
        """Say what the run will call. On a terminal, ask first if a model will be called."""
        judge, warning = suite.chosen_judge()
        print(f"{estimate}. {warning}".strip(), file=sys.stderr)
        if (suite.target.provider or judge != "local") and not self.yes and sys.stdin.isatty():
            typer.confirm("These calls may cost money. Go on?", abort=True, err=True)
