"""`keepword distinguish`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._flags import CASES, REPORT, flag, grouped, switch
from keepword.commands._reporting import Reporting
from keepword.commands._suite import SuiteFlags, Techniques
from keepword.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(grouped(distinguish))


def distinguish(
    flags: SuiteFlags,
    pairs: Annotated[
        list[Path] | None, flag("pairs", CASES, "A YAML or JSON file of situations in pairs. Repeatable.", "FILE")
    ] = None,
    techniques: Techniques = None,
    resolve: Annotated[bool, switch("resolve", CASES, "Have the LLM judge look for a one-line fix.")] = False,
    rate_distortion: Annotated[
        bool, switch("rate-distortion", CASES, "Also measure accuracy at five levels of stated certainty.")
    ] = False,
    plot: Annotated[Path | None, flag("plot", REPORT, "Draw the --rate-distortion curve here.", "FILE.svg")] = None,
    threshold: Annotated[
        float | None, flag("threshold", REPORT, "Exit 1 above this collapse rate.", "MAX", min=0, max=1)
    ] = None,
    *,
    reporting: Reporting,
) -> None:
    """Find situations that need different answers and get the same one."""
    from keepword.audit.loop.distinguishing import Survey
    from keepword.audit.loop.running import run
    from keepword.audit.progress import shown_progress
    from keepword.policies.packs.files import write_text

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"the plot is an SVG image, so {plot} must end in .svg")
    suite = flags.suite(techniques=techniques)
    survey = Survey(
        suite, [*(flags.packs or ()), *(pairs or ())], resolve=resolve, rate_distortion=rate_distortion or bool(plot)
    )
    flags.agree_to_cost(suite, survey)
    with shown_progress() as progress:
        result = run(suite, progress, survey)
    result.threshold = threshold
    status = reporting.emit(result)
    if plot:
        write_text(plot, result.plot())
    raise typer.Exit(status)
