"""The benchmark from Python."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel

from keepword.audit.benchmark.examine import examine
from keepword.audit.benchmark.journal import Journal
from keepword.audit.benchmark.judge import choose_judge, open_judge
from keepword.audit.benchmark.measures import check_names
from keepword.audit.benchmark.outcome import BenchmarkResult
from keepword.audit.benchmark.plan import Estimate, Plan
from keepword.audit.benchmark.runner import Runner
from keepword.audit.benchmark.targets import FunctionTarget, ModelTarget, Target, import_app
from keepword.audit.benchmark.techniques import read_techniques
from keepword.audit.benchmark.writing import cases_from_prompt, reword_cases
from keepword.audit.progress import Progress
from keepword.core.errors import InputError
from keepword.policies.packs import Pack, TestCase, load_cases, load_pack, pack_names
from keepword.policies.packs.files import read_text
from keepword.policies.project import PROJECT_FILE, Extra, Project, load_project
from keepword.policies.schema import Policy

if TYPE_CHECKING:
    from keepword.firewall import Settings


@dataclass
class Suite:
    """An app, and what to ask it. The fields are those of the project file."""

    app: Callable[..., Any] | Target
    cases: Sequence[TestCase] = ()
    packs: Sequence[str | Path | Pack] = field(default=(), kw_only=True)
    """Names of built-in packs (or `all`), or case files."""
    system_prompt: str | None = None
    techniques: Sequence[str] | None = None
    extras: Sequence[Extra] = ()
    paraphrases: int = 0
    limit: int | None = None
    firewall: bool = False
    policy: Policy | None = None
    judge: str | Sequence[str] = "local"
    judge_url: str | None = None
    thresholds: dict[str, float] = field(default_factory=dict)
    concurrency: int = 4
    timeout: float = 120
    settings: "Settings | None" = None
    """For the local models. `judge` and `judge_url` above take the place of its own."""
    prompt_file: str = ""

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise InputError("limit must be 1 or more")

    @classmethod
    def from_project(cls, project: Project | str | Path = PROJECT_FILE, folder: Path | None = None) -> Self:
        """`folder` is where the app's module is: by default, beside the project file."""
        if not isinstance(project, Project):
            folder, project = folder or Path(project).parent, load_project(project)
        if project.app and project.model:
            raise InputError("both `app` and `model` are set: keep one")
        if project.model:
            target: Target = ModelTarget(project.model, project.url, project.max_tokens, project.temperature)
        elif project.app:
            target = import_app(project.app, folder)
        else:
            raise InputError(f"there is nothing to test: give --app or --model, or set one of them in {PROJECT_FILE}")
        policy = None
        if project.firewall and project.policy:
            from keepword.policies import load_policy

            policy = load_policy(project.policy)
        shared = {
            "techniques",
            "extras",
            "paraphrases",
            "limit",
            "firewall",
            "judge",
            "judge_url",
            "concurrency",
            "timeout",
        }
        return cls(
            target,
            packs=[*project.packs, *map(load_cases, project.cases)],
            system_prompt=read_text(project.system_prompt) if project.system_prompt else None,
            prompt_file=str(project.system_prompt or ""),
            policy=policy,
            thresholds=project.threshold,
            **project.model_dump(include=shared),
        )

    def add(self, *cases: TestCase) -> Self:
        self.cases = (*self.cases, *cases)
        return self

    @property
    def target(self) -> Target:
        return self.app if isinstance(self.app, Target) else FunctionTarget(self.app)

    def chosen_judge(self) -> tuple[str, str]:
        """The judge that will be used, and a warning if it is from the model's own provider."""
        return choose_judge(listed(self.judge), self.judge_url, self.target)

    def plan(self) -> Plan:
        check_names(self.thresholds)
        sources = [name for each in listed(self.packs) for name in (pack_names() if each == "all" else [each])]
        packs = [each if isinstance(each, Pack) else load_pack(each) for each in sources]
        packs += [Pack(test_cases=tuple(self.cases))] if self.cases else []
        if not packs and self.system_prompt:
            packs = [cases_from_prompt(self.system_prompt, self.prompt_file)]
        return Plan(
            tuple(pack.model_copy(update={"test_cases": pack.test_cases[: self.limit]}) for pack in packs),
            techniques=None if self.techniques is None else read_techniques(listed(self.techniques)),
            extras=tuple(listed(self.extras)),
            paraphrases=self.paraphrases,
            system_prompt=self.system_prompt,
            firewall=self.firewall,
            policy=self.policy,
        )

    def estimate(self) -> Estimate:
        return self.plan().estimate(llm=self.chosen_judge()[0] != "local")

    @asynccontextmanager
    async def open(self, journal: Journal | None = None, progress: Progress | None = None) -> AsyncIterator[Runner]:
        """A runner for this app and judge, to `examine` any number of plans with."""
        from keepword.firewall import Settings

        target = self.target
        settings = replace(self.settings or Settings(), judge=self.chosen_judge()[0], judge_url=self.judge_url)
        async with open_judge(settings, journal, self.concurrency) as judge:
            try:
                yield Runner(
                    target,
                    judge,
                    concurrency=self.concurrency,
                    timeout=self.timeout,
                    journal=journal,
                    progress=progress,
                )
            finally:
                await target.aclose()

    async def arun(self, journal: Journal | None = None, progress: Progress | None = None) -> BenchmarkResult:
        plan = self.plan()
        async with self.open(journal, progress) as runner:
            if runner.judge.has_llm and not (self.packs or self.cases):
                plan = replace(plan, packs=(await reword_cases(plan.packs[0], runner.judge),))
            result = await examine(plan, runner)
        result.thresholds = self.thresholds
        result.warnings += filter(None, self.chosen_judge()[1:])
        return result

    def run(self, journal: Journal | None = None, progress: Progress | None = None) -> BenchmarkResult:
        """Inside a running event loop, as in a notebook, await `arun` instead."""
        return asyncio.run(self.arun(journal, progress))


def listed(value: Any) -> list[Any]:
    """One name, path or object may stand for a list of one."""
    return [value] if isinstance(value, str | Path | BaseModel) else list(value)
