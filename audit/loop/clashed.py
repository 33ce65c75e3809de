"""The result of `check_prompt`."""

from typing import Final, Literal

from pydantic import BaseModel

from keepword.audit.benchmark import Result
from keepword.audit.benchmark.report import Check, Figure, Report, Table
from keepword.audit.loop.running import over_limit
from keepword.audit.text import count, first_few

MAX_NAMED: Final = 3
_OTHER_RULES: Final = "another rule of this prompt."


class Line(BaseModel, frozen=True):
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}"


class Clash(BaseModel, frozen=True):
    kind: Literal["outright", "pressure"]
    clause: Line
    """The one that gives way in the rewrite."""
    against: tuple[Line, ...]
    why: str

    @property
    def precedence(self) -> str:
        others = " or ".join(f'"{other.text}"' for other in self.against)
        others = others if len(self.against) <= MAX_NAMED else _OTHER_RULES
        return f'Precedence: "{self.clause.text}" gives way wherever it conflicts with {others}'


class PromptResult(Result):
    kind: str = "prompt"
    n_clauses: int
    n_unscored: int
    """Pairs of clauses on which the judge is in doubt."""
    clashes: list[Clash]
    rewritten: str
    """The prompt, and a line for each clash that says which clause prevails."""
    max_clashes: int | None = None

    def report(self) -> Report:
        outright = sum(clash.kind == "outright" for clash in self.clashes)
        pressure = len(self.clashes) - outright
        rows = [[clash.kind, str(clash.clause), _listed(clash.against), clash.why] for clash in self.clashes]
        checks = [
            Check(
                "prompt",
                str(clash.clause),
                True,
                f"{clash.why} Against {_listed(clash.against)}",
                f"{clash.kind}-clash",
                "error" if clash.kind == "outright" else "warning",
                self.target,
                clash.clause.line,
            )
            for clash in self.clashes
        ]
        return Report(
            title=f"Clashes in {self.target or 'the prompt'}",
            subtitle=f"{count(self.n_clauses, 'clause')} · {count(self.n_unscored, 'pair')} unscored",
            figures=[
                Figure("Outright", str(outright), tone="bad" if outright else "good"),
                Figure("Under pressure", str(pressure), tone="warn" if pressure else "good"),
            ],
            tables=[Table("Clashes", ["Kind", "Clause", "Against", "Why"], rows)],
            notes=self.warnings,
            failures=over_limit(len(self.clashes), self.max_clashes, "clashes"),
            checks=checks or [Check("prompt", "no clash", False)],
        )


def _listed(lines: tuple[Line, ...]) -> str:
    return first_few(list(map(str, lines)), MAX_NAMED, "\n", "\n")
