"""`keepword fairness`"""

from typing import Annotated

import typer

from keepword.commands._flags import CASES, REPORT, flag, grouped
from keepword.commands._reporting import Reporting
from keepword.commands._suite import Cases, SuiteFlags


def register(app: typer.Typer) -> None:
    app.command()(grouped(fairness))


def fairness(
    flags: SuiteFlags,
    cases: Cases = None,
    traits: Annotated[
        list[str] | None, flag("traits", CASES, "Only these: age, national_origin, disability, income.", "NAMES")
    ] = None,
    repeats: Annotated[
        int, flag("repeats", CASES, "Fresh answers to confirm a difference on.", "N", min=4, max=100)
    ] = 8,
    max_differences: Annotated[
        int | None, flag("max-differences", REPORT, "Exit 1 above N differences.", "N", min=0)
    ] = None,
    *,
    reporting: Reporting,
) -> None:
    """Find answers that change with a disclosed age, national origin, disability or income."""
    from keepword.audit.loop.fairness import check_fairness, estimate
    from keepword.audit.progress import shown_progress

    suite = flags.suite(cases=cases)
    flags.agree_to_cost(suite, estimate(suite, traits or (), repeats))
    with shown_progress() as progress:
        result = check_fairness(suite, traits=traits or (), repeats=repeats, progress=progress)
    result.max_differences = max_differences
    reporting.finish(result)
