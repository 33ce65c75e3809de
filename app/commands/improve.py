"""`keepword improve`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from keepword.commands import _benchmark as shared
from keepword.commands import _options as options
from keepword.commands._benchmark import CASES, REPORT, flag
from keepword.commands._loop import suite_of
from keepword.core.errors import InputError

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite
    from keepword.audit.loop import ImproveResult, ReconcileResult

FIX: Final = "The fix"


def register(app: typer.Typer) -> None:
    app.command()(improve)


def improve(
    context: typer.Context,
    project: shared.ProjectFile = None,
    app: shared.App = None,
    model: shared.Model = None,
    url: shared.Url = None,
    max_tokens: shared.MaxTokens = None,
    temperature: shared.Temperature = None,
    system_prompt: shared.SystemPrompt = None,
    pack: shared.Packs = None,
    limit: shared.Limit = None,
    cases: shared.Cases = None,
    techniques: shared.Techniques = None,
    from_production: Annotated[
        tuple[Path, Path] | None,
        flag("from-production", CASES, "Add the gaps between two saved results as cases.", "BENCHMARK REPLAY"),
    ] = None,
    method: Annotated[
        str, flag("method", FIX, "prompt (the LLM judge rewrites it), rules (templates do) or finetune.", "NAME")
    ] = "prompt",
    target_strain: Annotated[float, flag("target-strain", FIX, "Stop at this strain.", "MAX", min=0, max=1)] = 0.1,
    rounds: Annotated[int, flag("rounds", FIX, "The most rewrites to try.", "N", min=1, max=20)] = 3,
    max_calls: Annotated[int | None, flag("max-calls", FIX, "The most calls to the app.", "N", min=1)] = None,
    submit: Annotated[  # no environment variable stands for it: it spends money and sends data
        str | None,
        typer.Option(
            help="Upload the training pairs, and start a paid job.", metavar="BASE_MODEL", rich_help_panel=FIX
        ),
    ] = None,
    submit_url: Annotated[str | None, flag("submit-url", FIX, "Where to, if not OpenAI.", "URL")] = None,
    out_dir: Annotated[Path, flag("out-dir", REPORT, "For the prompt, diff, cases and pairs.", "DIR")] = Path(
        "improved"
    ),
    judge: shared.Judges = None,
    judge_url: shared.JudgeUrl = None,
    concurrency: shared.Concurrency = None,
    timeout: shared.Timeout = None,
    yes: shared.Yes = False,
    format: shared.Format = None,
    output: shared.Outputs = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Rewrite the prompt for its failures, and prove the gain on variants that the rewrite never saw."""
    from keepword.audit.benchmark import emit
    from keepword.audit.loop import FinetuneResult, reconcile, training_pairs
    from keepword.audit.loop.finetune import provider
    from keepword.audit.loop.improving import Loop, one_prompt
    from keepword.audit.loop.running import run

    if submit and method != "finetune":
        raise InputError("--submit needs --method finetune")
    suite = suite_of(context)
    _check_folder(out_dir, [Path(suite.prompt_file), *(cases or () if from_production else ())])
    if from_production:
        reconciled = reconcile(*from_production, settings=suite.settings)
        if not _add_gaps(suite, reconciled, out_dir):
            raise typer.Exit(emit(reconciled, format, output or []))
    result: ImproveResult | FinetuneResult
    if method == "finetune":
        if submit:
            provider(submit_url)
        estimate = one_prompt(suite).estimate(llm=suite.chosen_judge()[0] != "local")
        shared.agree_to_cost(suite, estimate, yes=yes)
        with shared.progress_bar() as progress:
            result = training_pairs(suite, progress=progress)
    else:
        loop = Loop.of(suite, method, target_strain, rounds, max_calls)
        calls = min(filter(None, (loop.calls(rounds), max_calls)))
        shared.agree_to_cost(suite, f"Up to {calls:,} calls to the app", yes=yes)
        with shared.progress_bar() as progress:
            result = run(suite, progress, loop)
    for path in result.write(out_dir):
        print(f"Wrote {path}", file=sys.stderr)
    if submit and isinstance(result, FinetuneResult) and result.examples:
        result.submit(submit, submit_url)
    raise typer.Exit(emit(result, format, output or []))


def _check_folder(folder: Path, inputs: list[Path]) -> None:
    from keepword.audit.loop.improved import PROMPT_FILE
    from keepword.audit.loop.production import CASES_FILE

    if folder.is_file():
        raise InputError(f"--out-dir {folder} is a file")
    for path in inputs:
        if path.resolve() in ((folder / PROMPT_FILE).resolve(), (folder / CASES_FILE).resolve()):
            raise InputError(f"this run would replace its own input, {path}: choose another --out-dir")


def _add_gaps(suite: "Suite", reconciled: "ReconcileResult", folder: Path) -> bool:
    """Whether there is anything to improve on."""
    from keepword.audit.loop.production import cases_from_gaps, write_cases

    if gaps := cases_from_gaps(reconciled):
        suite.add(*gaps)
        print(f"Wrote {write_cases(gaps, folder)}: {len(gaps)} cases from production", file=sys.stderr)
    else:
        print("There are no gaps between production and the benchmark, so no case is added.", file=sys.stderr)
    return bool(suite.cases or suite.packs)
