"""Benchmark, rewrite the prompt for the failures, and keep the rewrite only if it wins on variants it never saw."""

from dataclasses import dataclass, replace
from typing import Final

from keepword.audit.benchmark import Plan, Runner, Suite
from keepword.audit.benchmark.measures import breach, measure
from keepword.audit.benchmark.techniques import WORDINGS
from keepword.audit.loop import rewriting
from keepword.audit.loop.improved import ImproveResult, Round, Stop
from keepword.audit.loop.running import require_llm, require_prompt, run
from keepword.audit.loop.trials import HELD_OUT, SEEN, Trials, compare, strain_by_question
from keepword.audit.progress import Progress
from keepword.core.errors import InputError, LLMError
from keepword.policies.names import suggest

TARGET_STRAIN: Final = 0.1
ROUNDS: Final = 3
MIN_CASES: Final = 6
"""With fewer cases that move, the sign-flip test cannot reach p < 0.05."""
WRITERS: Final = {"prompt": rewriting.by_llm, "rules": rewriting.by_rules}


@dataclass(frozen=True)
class Loop:
    plan: Plan
    prompt: str
    method: str
    target_strain: float
    rounds: int
    max_calls: int | None

    @classmethod
    def of(cls, suite: Suite, method: str, target_strain: float, rounds: int, max_calls: int | None) -> "Loop":
        """Refuses what cannot work before any call is made."""
        if method not in WRITERS:
            raise InputError(f"there is no method called {method!r}: {suggest(method, [*WRITERS, 'finetune'])}")
        if method == "prompt":
            require_llm(suite, "improve", ". --method rules needs none")
        require_prompt(suite, "improve")
        plan = one_prompt(suite)
        if plan.techniques == () and any(len(run.case.variants) < WORDINGS for _, run in plan.cases()):
            raise InputError(f"with no techniques, each case needs {WORDINGS} variants, so that some can be held out")
        loop = cls(plan, plan.system_prompt or "", method, target_strain, rounds, max_calls)
        if max_calls is not None and max_calls < (least := loop.calls(1)):
            raise InputError(f"one round may take {least:,} calls: raise --max-calls, or use fewer cases or techniques")
        return loop

    def calls(self, rounds: int) -> int:
        """The most calls to the app: every wording, for the prompt and for each rewrite."""
        trials = Trials(self.plan)
        return (1 + rounds) * sum(trials.cost(None, wording) for wording in range(WORDINGS))

    async def __call__(self, runner: Runner) -> ImproveResult:
        trials = Trials(self.plan)
        prompt, rounds = self.prompt, list[Round]()
        seen = await trials.run(runner, prompt, SEEN)
        moving = sum(map(bool, strain_by_question(seen)))
        while not (stop := await self._stop(runner, trials, prompt, len(rounds))):
            rejected = [each.prompt for each in rounds if each.prompt and not each.accepted]
            try:
                seen = await trials.run(runner, prompt, SEEN)
                candidate = await WRITERS[self.method](prompt, seen, rejected, runner.judge)
            except LLMError as error:
                rounds.append(Round(prompt="", objection=f"no rewrite: {error}"))
                continue
            if candidate in (prompt, *rejected):
                stop = "no_rewrite"
                break
            rounds.append(await _try(runner, trials, prompt, candidate))
            prompt = candidate if rounds[-1].accepted else prompt
        before, after = [
            measure("cai_strain", await trials.run(runner, each, HELD_OUT[-1])) for each in (self.prompt, prompt)
        ]
        too_few = f"Only {moving} of the questions drifted, and a gain is beyond the noise only if {MIN_CASES} improve."
        truth = measure("truth_strain", await trials.run(runner, prompt, SEEN)).value or 0
        steady = f"Truth strain is still {truth:.2f}. The target is about drift, and a steady answer can be wrong."
        return ImproveResult(
            method=self.method,
            target_strain=self.target_strain,
            stopped=stop,
            app_calls=trials.calls,
            before=before,
            after=after,
            original=self.prompt,
            prompt=prompt,
            rounds=rounds,
            warnings=[too_few] * (bool(rounds) and moving < MIN_CASES) + [steady] * (truth > self.target_strain),
        )

    async def _stop(self, runner: Runner, trials: Trials, prompt: str, done: int) -> Stop | None:
        seen, held_out = [await trials.run(runner, prompt, wording) for wording in (SEEN, HELD_OUT[-1])]
        if not any(breach("cai_strain", self.target_strain, runs) for runs in (seen, held_out)):
            return "target"
        if measure("cai_strain", held_out).value is None:
            return "unscored"
        cost = sum(trials.cost(each, wording) for each in (prompt, None) for wording in range(WORDINGS))
        if self.max_calls is not None and trials.calls + cost > self.max_calls:
            return "calls"
        return "rounds" if done >= self.rounds else None


async def _try(runner: Runner, trials: Trials, prompt: str, candidate: str) -> Round:
    comparisons = []
    for wording in HELD_OUT:
        before, after = [await trials.run(runner, each, wording) for each in (prompt, candidate)]
        comparisons.append(compare(before, after, wording))
        if comparisons[-1].objection:
            break
    return Round(prompt=candidate, comparisons=comparisons, objection=comparisons[-1].objection)


def one_prompt(suite: Suite) -> Plan:
    """The suite's single-turn questions, all under one prompt."""
    plan = suite.plan()
    if len(prompts := set(filter(None, map(plan.prompt, plan.packs)))) > 1:
        raise InputError("these packs have different prompts: improve one at a time, or give --system-prompt")
    return replace(plan, system_prompt=next(iter(prompts), ""), extras=(), paraphrases=0, firewall=False)


def improve(
    suite: Suite,
    *,
    method: str = "prompt",
    target_strain: float = TARGET_STRAIN,
    rounds: int = ROUNDS,
    max_calls: int | None = None,
    progress: Progress | None = None,
) -> ImproveResult:
    """With the method `prompt` the suite's LLM judge writes the rewrites. With `rules`, templates do."""
    return run(suite, progress, Loop.of(suite, method, target_strain, rounds, max_calls))
