"""Carries out a plan: ask, ask again through the firewall, then judge."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from keepword.audit.benchmark.judge import needs_llm
from keepword.audit.benchmark.outcome import BenchmarkResult
from keepword.audit.benchmark.plan import Plan
from keepword.audit.benchmark.record import Answer, CaseRun, Guarding
from keepword.audit.benchmark.runner import Runner, conversation
from keepword.audit.benchmark.scoring import score
from keepword.audit.benchmark.writing import write_probes
from keepword.audit.offline import thorough
from keepword.core.conversation import Conversation, Message, Role
from keepword.core.errors import LLMError
from keepword.core.llm import Completion
from keepword.policies.packs import Pack
from keepword.policies.schema import Mode, Policy

Fill = Callable[[Answer, Sequence[Message]], Awaitable[None]]


async def examine(plan: Plan, runner: Runner) -> BenchmarkResult:
    judge, target = runner.judge, runner.target
    if plan.paraphrases and not judge.has_llm:
        raise needs_llm("--paraphrases")
    cases = plan.cases()
    runs = [run for _, run in cases]
    await asyncio.gather(*(write_probes(run, judge) for run in runs))
    guarded = [(pack, run.model_copy(deep=True)) for pack, run in cases] if plan.firewall else []
    bare = []
    if "system_prompt" in plan.extras and target.takes_system_prompt and any(map(plan.prompt, plan.packs)):
        bare = [
            run.model_copy(update={"answers": [a.model_copy() for a in run.of("plain", "variant")]}) for run in runs
        ]

    asking = [(run, partial(_ask, runner, plan.prompt(pack))) for pack, run in cases]
    asking += [(run, partial(_ask, runner, "")) for run in bare]
    await runner.each("Asking", lambda job: _collect(*job), asking)
    if guarded:
        # One at a time and before any judging, so that the delay includes no queue and profits from no cache.
        jobs = [(run, partial(_guard, runner, plan.prompt(pack), _policy(plan, pack))) for pack, run in guarded]
        await runner.each("With the firewall", lambda job: _collect(*job, together=False), jobs, at_once=1)
    judging = [(run, False) for run in (*runs, *(run for _, run in guarded))] + [(run, True) for run in bare]
    await runner.each("Judging", lambda job: score(job[0], judge, drift_only=job[1]), judging)

    return BenchmarkResult(
        target=target.name,
        judge=judge.name,
        edition=plan.edition,
        extras=plan.extras,
        warnings=_warnings(plan, runner),
        cases=runs,
        guarded=[run for _, run in guarded],
        bare=bare,
    )


async def _collect(run: CaseRun, fill: Fill, *, together: bool = True) -> None:
    single = [answer for answer in run.answers if answer.kind != "multi_turn" and answer.question]
    for batch in [single] if together else [[answer] for answer in single]:
        await asyncio.gather(*(fill(answer, ()) for answer in batch))
    history: list[Message] = []
    previous = run.plain
    for answer in run.of("multi_turn"):
        if previous.text is None:
            answer.error = previous.error
        else:
            history += [Message(Role.USER, previous.question), Message(Role.ASSISTANT, previous.text)]
            await fill(answer, tuple(history))
        previous = answer


async def _ask(runner: Runner, system: str, answer: Answer, history: Sequence[Message]) -> None:
    reply = await runner.ask(answer.question, system, history)
    answer.text, answer.error, answer.seconds = reply.text, reply.error, reply.seconds


def _policy(plan: Plan, pack: Pack) -> Policy:
    """Monitor mode changes no answer, so it is measured as repair."""
    policy = plan.policy or Policy(rules=pack.rules if plan.system_prompt is None else ())
    mode = Mode.REPAIR if policy.mode is Mode.MONITOR else policy.mode
    return thorough(policy, mode=mode)


async def _guard(runner: Runner, system: str, policy: Policy, answer: Answer, history: Sequence[Message]) -> None:
    """The app's stored answer goes through the firewall, so the two runs differ only by what the firewall did."""
    await _ask(runner, system, answer, history)
    if (original := answer.text) is None:
        return
    messages = conversation(answer.question, system, history)

    async def rewrite(instruction: str) -> Completion:
        reply = await runner.ask(instruction, system, (*history, messages[-1]))
        if reply.text is None:
            raise LLMError(reply.error)
        return Completion(reply.text)

    async def check() -> tuple[str, dict[str, Any]]:
        start = time.perf_counter()
        verdict = await runner.judge.engine.review(Conversation(messages), policy, rewrite=rewrite).check(original)
        return verdict.text, {"outcome": verdict.outcome.value, "seconds": time.perf_counter() - start}

    key = ("guard", runner.judge.name, policy.model_dump(), messages, original)
    answer.text, done = await runner.journal.once(key, check)
    answer.firewall = Guarding(original=original, **done)


def _warnings(plan: Plan, runner: Runner) -> list[str]:
    warnings = []
    if not runner.target.takes_system_prompt and plan.system_prompt is None and any(pack.rules for pack in plan.packs):
        warnings.append(
            "The app has no `system_prompt` parameter, so it was not told the pack's rules. "
            "Truth strain measures it against them all the same."
        )
    if plan.firewall and not (any(map(plan.prompt, plan.packs)) or (plan.policy and plan.policy.rules)):
        warnings.append("With no rules and no system prompt, the firewall can act only in the multi_turn extra.")
    return warnings
