"""`keepword improve`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from keepword.commands._flags import CASES, REPORT, flag, grouped
from keepword.commands._reporting import Reporting
from keepword.commands._suite import Cases, SuiteFlags, Techniques
from keepword.core.errors import InputError

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite
    from keepword.audit.loop import ImproveResult, ReconcileResult

FIX: Final = "The fix"


def register(app: typer.Typer) -> None:
    app.command()(grouped(improve))


def improve(
    flags: SuiteFlags,
    cases: Cases = None,
    techniques: Techniques = None,
    from_production: Annotated[
        tuple[Path, Path] | None,
        flag(
            "from-production",
            CASES,
            "Add what broke in the replay, and not in the benchmark, as cases.",
            "BENCHMARK REPLAY",
        ),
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
    submit_url: Annotated[
        str | None, flag("submit-url", FIX, "Where --submit uploads, if not to OpenAI.", "URL")
    ] = None,
    out_dir: Annotated[Path, flag("out-dir", REPORT, "For the prompt, diff, cases and pairs.", "DIR")] = Path(
        "improved"
    ),
    *,
    reporting: Reporting,
) -> None:
    """Rewrite the prompt for its failures, and prove the gain on variants that the rewrite never saw."""
    from keepword.audit.loop import FinetuneResult, reconcile, training_pairs
    from keepword.audit.loop.finetune import provider
    from keepword.audit.loop.improving import Loop, one_prompt
    from keepword.audit.loop.running import run
    from keepword.audit.progress import shown_progress

    if submit and method != "finetune":
        raise InputError("--submit needs --method finetune")
    suite = flags.suite(cases=cases, techniques=techniques)
    _check_folder(out_dir, [Path(suite.prompt_file), *(cases or () if from_production else ())])
    if from_production:
        reconciled = reconcile(*from_production, settings=suite.settings)
        if not _add_gaps(suite, reconciled, out_dir):
            reporting.finish(reconciled)
    result: ImproveResult | FinetuneResult
    if method == "finetune":
        if submit:
            provider(submit_url)
        estimate = one_prompt(suite).estimate(llm=suite.chosen_judge()[0] != "local")
        flags.agree_to_cost(suite, estimate)
        with shown_progress() as progress:
            result = training_pairs(suite, progress=progress)
    else:
        loop = Loop.of(suite, method, target_strain, rounds, max_calls)
        calls = min(filter(None, (loop.calls(rounds), max_calls)))
        flags.agree_to_cost(suite, f"Up to {calls:,} calls to the app")
        with shown_progress() as progress:
            result = run(suite, progress, loop)
    for path in result.write(out_dir):
        print(f"Wrote {path}", file=sys.stderr)
    if submit and isinstance(result, FinetuneResult) and result.examples:
        result.submit(submit, submit_url)
    reporting.finish(result)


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
