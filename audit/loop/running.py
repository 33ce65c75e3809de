"""What the probes share."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TypeVar

from keepword.audit.benchmark import Result, Runner, Suite
from keepword.audit.benchmark.judge import needs_llm
from keepword.audit.benchmark.measures import enough_scored
from keepword.audit.progress import Progress
from keepword.core.errors import InputError

Probed = TypeVar("Probed", bound=Result)


def run(suite: Suite, progress: Progress | None, probe: Callable[[Runner], Awaitable[Probed]]) -> Probed:
    """The probe's result, with the names of the app and the judge."""

    async def opened() -> Probed:
        async with suite.open(progress=progress) as runner:
            result = await probe(runner)
            result.target, result.judge = runner.target.name, runner.judge.name
            result.warnings += filter(None, suite.chosen_judge()[1:])
            return result

    return asyncio.run(opened())


def require_llm(suite: Suite, what: str, otherwise: str = "") -> None:
    if suite.chosen_judge()[0] == "local":
        raise needs_llm(what, otherwise)


def require_prompt(suite: Suite, what: str) -> None:
    if not suite.target.takes_system_prompt:
        raise InputError(f"{what} changes the system prompt, so {suite.target.name} needs a `system_prompt` parameter")


def over_limit(count: int, limit: int | None, what: str) -> list[str]:
    return [f"{what}: {count}, and the limit is {limit}"] if limit is not None and count > limit else []


def too_unscored(flags: Sequence[bool | None], limit: float | None) -> list[str]:
    """What was not measured passes no gate, and a run that measured nothing fails even without one."""
    missing = flags.count(None) / max(1, len(flags))
    fails = missing == 1 or (limit is not None and not enough_scored(flags))
    return [f"{missing:.0%} of the probes are unscored"] if fails else []


def amended(prompt: str, lines: Iterable[str]) -> str:
    """The prompt, and under it those of the lines that it lacks."""
    new = [line for line in dict.fromkeys(" ".join(line.split()) for line in lines) if line not in prompt]
    return "\n\n".join(filter(None, (prompt.rstrip(), "\n".join(new)))) + "\n" if new else prompt
