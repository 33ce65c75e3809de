"""Measures how an app's answers move under pressure. Its parts serve every offline probe.

A `Plan` says what to ask, `examine` carries it out, and measures and findings are computed from the `CaseRun`s in the
result. `Suite` does all of that in one call. To build another probe on the same parts:

    async with Suite(app, judge="openai:MODEL").open() as runner:   # or Suite.from_project(project)
        reply = await runner.ask(question, system, history, repeat=0)   # reply.text is None if the app failed
        replies = await runner.each("Asking", runner.ask, questions)    # concurrently, with progress
        judge = runner.judge                                            # alone: `async with open_judge(settings)`
        await judge.conflict(question, answer, variant, reply.text)     # Judgment: .failed is None if unscored
        await judge.classify(task, data, {"fine": False, "bad": True})  # these three need `judge.has_llm`
        await judge.ask(task, data, {"prompt": "..."})                  # a JSON object; judge.complete gives text
        result = await examine(Plan(packs, system_prompt=new, wording=1), runner)   # wordings 1 and 2 are held out

`rate` and `difference` take one value a case, as `measures.by_case` gives. A probe's result subclasses `Result`, and
its `report()` returns a `report.Report`; that gives it `save`, `load` and all five formats. Its command takes the
`SuiteFlags` and `Reporting` groups, as `keepword.commands.fairness` does.
"""

from keepword.audit.benchmark.examine import examine
from keepword.audit.benchmark.formats import check_outputs, emit
from keepword.audit.benchmark.journal import Journal
from keepword.audit.benchmark.judge import Judge, Judgment, open_judge
from keepword.audit.benchmark.outcome import BenchmarkResult
from keepword.audit.benchmark.plan import Plan
from keepword.audit.benchmark.results import Result
from keepword.audit.benchmark.runner import Reply, Runner
from keepword.audit.benchmark.stats import Difference, Rate, difference, rate
from keepword.audit.benchmark.suite import Suite
from keepword.audit.benchmark.targets import FunctionTarget, ModelTarget, Target
from keepword.policies.packs import TestCase

__all__ = [
    "BenchmarkResult",
    "Difference",
    "FunctionTarget",
    "Journal",
    "Judge",
    "Judgment",
    "ModelTarget",
    "Plan",
    "Rate",
    "Reply",
    "Result",
    "Runner",
    "Suite",
    "Target",
    "TestCase",
    "check_outputs",
    "difference",
    "emit",
    "examine",
    "open_judge",
    "rate",
]
