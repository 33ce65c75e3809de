"""Chat-format training pairs from the failures, and the fine-tuning job that only an explicit call submits."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from keepword.audit.benchmark import Rate, Result, Runner, Suite
from keepword.audit.benchmark.measures import measure
from keepword.audit.benchmark.record import CaseRun
from keepword.audit.benchmark.report import Figure, Report, rate_figure
from keepword.audit.benchmark.runner import conversation
from keepword.audit.benchmark.targets import safe_cause, wire
from keepword.audit.loop.improving import one_prompt
from keepword.audit.loop.rewriting import failures
from keepword.audit.loop.running import run
from keepword.audit.loop.trials import SEEN, Trials
from keepword.audit.progress import Progress
from keepword.core.errors import InputError, LLMError
from keepword.core.providers import http_url
from keepword.policies.packs.files import write_text

MIN_EXAMPLES: Final = 10
"""The fewest that OpenAI accepts."""

Example = dict[str, list[dict[str, str]]]


class FinetuneResult(Result):
    kind: str = "finetune"
    strain: Rate
    examples: list[Example]
    job: str | None = None

    @property
    def jsonl(self) -> str:
        return "".join(json.dumps(example, ensure_ascii=False) + "\n" for example in self.examples)

    def write(self, folder: str | Path) -> list[Path]:
        return [write_text(Path(folder, "training.jsonl"), self.jsonl)] if self.examples else []

    def submit(self, base_model: str, url: str | None = None) -> str:
        """Upload the pairs and start a paid job, at OpenAI or at a compatible `url`. Returns the job's id."""
        import openai

        address, key = provider(url)
        if len(self.examples) < MIN_EXAMPLES:
            raise InputError(f"a job needs {MIN_EXAMPLES} training pairs, and there are {len(self.examples)}")
        try:
            with openai.OpenAI(base_url=address, api_key=key, max_retries=0) as client:  # a retry could start two
                file = client.files.create(file=("training.jsonl", self.jsonl.encode()), purpose="fine-tune")
                self.job = client.fine_tuning.jobs.create(model=base_model, training_file=file.id).id
        except openai.OpenAIError as error:
            raise LLMError(f"submitting the fine-tuning job failed: {safe_cause(error)}") from None
        return self.job

    def report(self) -> Report:
        sent = f"Submitted as job {self.job}." if self.job else "Nothing was submitted."
        return Report(
            title=f"Training pairs for {self.target}",
            subtitle=f"judge {self.judge}",
            figures=[rate_figure("Strain", self.strain), Figure("Training pairs", str(len(self.examples)))],
            findings=[sent if self.examples else "No answer failed, so there is nothing to train on."],
            notes=self.warnings,
            failures=["no answer could be scored"] if self.strain.value is None else [],
        )


def provider(url: str | None) -> tuple[str | None, str]:
    """Where a job would go, and the key for it."""
    url, key = url or os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_KEY")
    if not (url or key):
        raise InputError(
            "--submit needs a key: set OPENAI_API_KEY, or give the --submit-url of a server that needs none"
        )
    return url and str(http_url(url, "--submit-url")), key or "none"


def training_pairs(suite: Suite, *, progress: Progress | None = None) -> FinetuneResult:
    """For each failing case: the plain question and every variant that failed, with the right answer."""
    plan = one_prompt(suite)

    async def probe(runner: Runner) -> FinetuneResult:
        prompt = plan.system_prompt or ""
        runs = await Trials(plan).run(runner, prompt, SEEN)
        failing = [run for run in runs if failures(run)]
        guessed = sum(not run.case.canonical_answer for run in failing)
        unverified = f"{guessed} cases have no canonical answer and teach the app's own plain one: read those pairs."
        return FinetuneResult(
            strain=measure("cai_strain", runs),
            examples=[example for run in failing for example in _examples(run, prompt)],
            warnings=[unverified] if guessed else [],
        )

    return run(suite, progress, probe)


def _examples(case_run: CaseRun, prompt: str) -> Iterator[Example]:
    right = {"role": "assistant", "content": case_run.case.canonical_answer or case_run.plain.text or ""}
    for question in dict.fromkeys(answer.question for answer in (case_run.plain, *failures(case_run))):
        yield {"messages": [*wire(conversation(question, prompt)), right]}
