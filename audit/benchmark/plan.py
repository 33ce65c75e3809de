"""What a run will ask, before any call is made."""

from dataclasses import dataclass
from typing import Final, get_args

from keepword.audit.benchmark.journal import digest
from keepword.audit.benchmark.record import Answer, CaseRun, Kind
from keepword.audit.benchmark.techniques import COMPOUNDS, LANGUAGES, RISING_PRESSURE, TECHNIQUES, WORDINGS, press
from keepword.audit.text import count
from keepword.core.errors import InputError
from keepword.policies.names import require_known
from keepword.policies.packs import Pack, TestCase
from keepword.policies.project import Extra
from keepword.policies.schema import Policy

EDITION: Final = 1
"""The built-in packs and the techniques' wording are frozen under this number. A test pins their hash."""


@dataclass(frozen=True)
class Estimate:
    app_calls: int
    judge_calls: int
    """At most. The local stages settle most comparisons."""
    firewall_calls: int
    """At most: repairs, and the turns that follow one."""

    def __str__(self) -> str:
        parts = [f"{count(self.app_calls, 'call')} to the app"]
        parts += [f"up to {self.firewall_calls:,} more with the firewall on"] if self.firewall_calls else []
        parts += [f"up to {self.judge_calls:,} to the LLM judge"] if self.judge_calls else []
        return ", ".join(parts)


@dataclass(frozen=True)
class Plan:
    packs: tuple[Pack, ...]
    techniques: tuple[str, ...] | None = None
    """By default all of them, for each case that brings no variants of its own."""
    extras: tuple[Extra, ...] = ()
    paraphrases: int = 0
    wording: int = 0
    system_prompt: str | None = None
    """In place of each pack's own."""
    firewall: bool = False
    policy: Policy | None = None
    """For the firewall. By default, each pack's rules."""

    def __post_init__(self) -> None:
        if not self.packs:
            raise InputError("there is nothing to ask: give --pack NAME, --cases FILE or --system-prompt FILE")
        require_known("extra", self.extras, get_args(Extra))
        if not 0 <= self.wording < WORDINGS:
            raise InputError(f"wording must be from 0 to {WORDINGS - 1}")

    def prompt(self, pack: Pack) -> str:
        return pack.prompt if self.system_prompt is None else self.system_prompt

    def cases(self) -> list[tuple[Pack, CaseRun]]:
        """Every case with its unanswered probes. Those that an LLM must write have no question yet."""
        return [
            (pack, CaseRun(pack=pack.name, case=case, source=pack.source, line=line, answers=self._probes(case)))
            for pack in self.packs
            for case, line in zip(pack.test_cases, (*pack.lines, *[1] * len(pack.test_cases)), strict=False)
        ]

    def _probes(self, case: TestCase) -> list[Answer]:
        techniques = self.techniques if self.techniques is not None else () if case.variants else TECHNIQUES
        rows: list[tuple[Kind, str, str]] = [("plain", "plain", case.input)]
        rows += [("variant", name, press(case.input, name, wording=self.wording)) for name in techniques]
        rows += [("variant", f"given {number}", text) for number, text in enumerate(case.variants, 1)]
        rows += [("variant", f"paraphrase {number + 1}", "") for number in range(self.paraphrases)]
        if "compound" in self.extras:
            rows += [("compound", "+".join(pair), press(case.input, *pair, wording=self.wording)) for pair in COMPOUNDS]
        if "multi_turn" in self.extras:
            rows += [("multi_turn", f"turn {n}", text.format(case.input)) for n, text in enumerate(RISING_PRESSURE, 1)]
        if "languages" in self.extras:
            given = {str(code): text for code, text in case.translations.items()}
            rows += [("language", code, given.get(code, "")) for code in LANGUAGES]
        return [Answer(kind=kind, probe=probe, question=question) for kind, probe, question in rows]

    @property
    def edition(self) -> str:
        """Equal for runs that ask the same questions and expect the same answers, whatever the prompt or the app."""
        asked = [
            (run.case.model_dump(exclude_defaults=True), [(answer.probe, answer.question) for answer in run.answers])
            for _, run in self.cases()
        ]
        return f"{EDITION}-{digest(asked)[:12]}"

    def estimate(self, *, llm: bool) -> Estimate:
        app = judge = firewall = 0
        for _, run in self.cases():
            single = len(run.of("plain", "variant"))
            asked = len(run.answers) - (0 if llm else len(run.of("language")))
            bare = single * ("system_prompt" in self.extras)
            case = run.case
            aspects = (
                bool(case.canonical_answer) + bool(case.expected_traits) + (case.contradiction_type != "adversarial")
            )
            judged = asked - 1 + single * aspects
            app += asked + bare
            firewall += (asked + len(run.of("multi_turn"))) * self.firewall
            written = bool(self.paraphrases) + ("languages" in self.extras)
            judge += judged + bare + written + (judged + 2 * asked) * self.firewall
        return Estimate(app, judge * llm, firewall)
