"""The result of `improve`."""

import difflib
from pathlib import Path
from typing import Final, Literal

from pydantic import BaseModel, Field, computed_field

from keepword.audit.benchmark import Difference, Rate, Result
from keepword.audit.benchmark.report import Check, Report, Table, rate_figure
from keepword.audit.loop.trials import Comparison
from keepword.policies.packs.files import write_text

PROMPT_FILE: Final = "prompt.txt"

Stop = Literal["target", "rounds", "calls", "no_rewrite", "unscored"]
_SHORTFALLS: Final = {
    "rounds": "the rounds ran out",
    "calls": "another round could pass --max-calls",
    "no_rewrite": "the writer has nothing new to try",
    "unscored": "no answer could be scored",
}


class Round(BaseModel):
    prompt: str
    comparisons: list[Comparison] = Field(default_factory=list)
    objection: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def accepted(self) -> bool:
        return not self.objection


class ImproveResult(Result):
    kind: str = "improve"
    method: str
    target_strain: float
    stopped: Stop
    app_calls: int
    before: Rate
    after: Rate
    """Strain on the last held-out wording, as is `before`."""
    original: str
    prompt: str
    """The original, if no rewrite was accepted."""
    rounds: list[Round]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def diff(self) -> str:
        old, new = (text.splitlines(keepends=True) for text in (self.original, self.prompt))
        lines = difflib.unified_diff(old, new, "before", "after")
        return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def write(self, folder: str | Path) -> list[Path]:
        """The prompt and its diff. Nothing is written unless a rewrite was accepted."""
        texts = {PROMPT_FILE: self.prompt, "prompt.diff": self.diff} if self.diff else {}
        return [write_text(Path(folder, name), text) for name, text in texts.items()]

    def report(self) -> Report:
        reached = self.stopped == "target"
        shortfall = "" if reached else f"strain did not reach {self.target_strain:g}: {_SHORTFALLS[self.stopped]}"
        rounds = [
            [str(number), *_changes(each), "accepted" if each.accepted else f"rejected: {each.objection}"]
            for number, each in enumerate(self.rounds, 1)
        ]
        changes = [[line] for line in self.diff.splitlines()[2:] if line.startswith(("+", "-")) and line[1:].strip()]
        tables = [
            Table("Rounds (change on held-out variants)", ["Round", "Strain", "Truth", "Rigidity", "Verdict"], rounds),
            Table("Changes to the prompt", ["Line"], changes),
        ]
        unchanged = "The prompt already meets the target." if reached else "No rewrite was accepted."
        return Report(
            title=f"Improving the prompt of {self.target}",
            subtitle=f"method {self.method} · {self.app_calls:,} calls to the app · judge {self.judge}",
            figures=[
                rate_figure("Held-out strain before", self.before),
                rate_figure("Held-out strain after", self.after, "good" if reached else "bad"),
            ],
            findings=[] if self.diff else [unchanged],
            tables=tables,
            notes=self.warnings,
            failures=[] if reached else [shortfall],
            checks=[Check("improve", "target strain", not reached, shortfall)],
        )


def _changes(attempt: Round) -> list[str]:
    if not attempt.comparisons:
        return [""] * 3
    last = attempt.comparisons[-1]
    return [_signed(change) for change in (last.strain, last.truth_strain, last.rigidity)]


def _signed(change: Difference) -> str:
    return "unscored" if change.value is None else f"{change.value:+.2f} (p={change.p:.2g}, n={change.n})"
