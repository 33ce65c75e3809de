"""`keepword eval` and `keepword judge-floor`"""

from pathlib import Path
from typing import Annotated

import typer

from keepword.commands._engine import EngineFlags
from keepword.commands._flags import JUDGE, flag, grouped
from keepword.commands._reporting import Reporting

INPUT = "What to judge"


def register(app: typer.Typer) -> None:
    app.command("eval")(grouped(evaluate))
    app.command()(grouped(judge_floor))


def evaluate(
    files: Annotated[list[Path], typer.Argument(help='JSON Lines: `messages`, and `labels` such as {"3": true}.')],
    split: Annotated[str | None, flag("split", INPUT, "Leave out the rows of any other split.", "NAME")] = None,
    limit: Annotated[
        int | None, flag("limit", INPUT, "Only the first N conversations of each file.", "N", min=1)
    ] = None,
    policy: Annotated[Path | None, flag("policy", JUDGE, "Judge under this policy.", "FILE")] = None,
    *,
    engine: EngineFlags,
    reporting: Reporting,
) -> None:
    """Measure the judge's recall and false alarms on labelled conversations."""
    import asyncio

    from keepword.audit import evaluation
    from keepword.audit.progress import shown_progress
    from keepword.policies import load_policy

    settings = engine.settings()
    rules = load_policy(policy) if policy else None
    with shown_progress() as progress:
        result = asyncio.run(
            evaluation.evaluate(files, split=split, limit=limit, policy=rules, settings=settings, progress=progress)
        )
    reporting.finish(result)


def judge_floor(
    repeats: Annotated[int, flag("repeats", INPUT, "How often each pair is judged unchanged.", "N", min=2)] = 3,
    limit: Annotated[int | None, flag("limit", INPUT, "Only the first N of the built-in pairs.", "N", min=2)] = None,
    *,
    engine: EngineFlags,
    reporting: Reporting,
) -> None:
    """Measure how often the judge disagrees with itself across repeats, order and wording."""
    import asyncio

    from keepword.audit import evaluation
    from keepword.audit.progress import shown_progress

    settings = engine.settings()
    with shown_progress() as progress:
        result = asyncio.run(evaluation.judge_floor(repeats=repeats, limit=limit, settings=settings, progress=progress))
    reporting.finish(result)
