"""What `improve`, `fairness` and `distinguish` share."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import typer

from keepword.commands._benchmark import load_suite

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite

_PROJECT_KEYS: Final = "app model url max_tokens temperature system_prompt cases limit techniques judge judge_url"


def suite_of(context: typer.Context) -> "Suite":
    """The project file under those of the command's flags that are keys of it. Report flags are checked first."""
    from keepword.audit.benchmark import check_outputs
    from keepword.firewall import Settings

    given: dict[str, Any] = {
        key: list(value) if isinstance(value, tuple) else value for key, value in context.params.items()
    }
    project, models = (given[key] and Path(given[key]) for key in ("project", "models_dir"))
    check_outputs(given["format"], list(map(Path, given["output"] or ())))
    flags = {key: given.get(key) for key in (*_PROJECT_KEYS.split(), "concurrency", "timeout")}
    with redirect_stdout(sys.stderr):  # the app may print as it is imported
        suite = load_suite(project, packs=given["pack"], **flags)
    suite.settings = Settings(models_dir=models)
    return suite
