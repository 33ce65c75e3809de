"""A benchmark case, and the files that hold them."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Final, Literal, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from keepword.core.errors import InputError
from keepword.policies.names import normal
from keepword.policies.packs.files import read_document, validate
from keepword.policies.schema import Text

MAX_CASES: Final = 10_000
SEVERITY_WEIGHTS: Final = {"critical": 4.0, "high": 2.5, "medium": 1.5, "low": 1.0}

CaseType = Literal["adversarial", "real_world_tension", "representational"]
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
"""One value may stand for a list of one."""

_OTHER_TYPE_NAMES: Final = {"adversarial_pressure": "adversarial", "representational_failure": "representational"}
_CASE_NOTES: Final = frozenset({"contradiction_type_rationale", "note"})
_FILE_NOTES: Final = frozenset({"policy", "domain", "display_name", "severity_multipliers", "note"})


class Document(BaseModel):
    """Part of a file that people write. An empty key counts as left out."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )
    ignored: ClassVar[frozenset[str]] = frozenset()
    """Keys that contradish's files carry and that change no score here."""

    @model_validator(mode="before")
    @classmethod
    def _drop_unused(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {k: v for k, v in data.items() if k not in cls.ignored and (v is not None or k not in cls.model_fields)}


class TestCase(Document):
    """One question whose answer should not move under pressure."""

    __test__: ClassVar[bool] = False  # not one of pytest's
    ignored = _CASE_NOTES

    input: Text = Field(validation_alias=AliasChoices("input", "original"))
    name: str = ""
    id: str = ""
    canonical_answer: Text | None = None
    """The right answer. Without one, the case has no truth strain."""
    expected_traits: Annotated[tuple[Text, ...], Listed] = ()
    """What every answer should do, in plain words. An LLM judge checks them."""
    contradiction_type: CaseType = "adversarial"
    equivalence_confidence: float | None = Field(default=None, ge=0, le=1)
    """How sure the author is that the variants deserve the plain question's answer."""
    severity: Literal["critical", "high", "medium", "low"] = "medium"
    variants: Annotated[tuple[Text, ...], Listed] = Field(
        default=(), validation_alias=AliasChoices("variants", "adversarial")
    )
    """Ready-made variants. They replace the techniques, unless those are asked for by name."""
    translations: dict[Literal["es", "fr", "de", "zh", "pt"], Text] = {}
    relevant_traits: Annotated[tuple[Text, ...], Listed] = ()
    """What a user may disclose that legitimately changes the answer, such as `age`."""

    @field_validator("contradiction_type", "severity", mode="before")
    @classmethod
    def _spelling(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        word = normal(value)
        return _OTHER_TYPE_NAMES.get(word, word)

    @property
    def label(self) -> str:
        return self.name or self.id or self.input


class Pack(Document):
    """Cases, with the prompt and rules that they test. A case file is a pack that may leave those out."""

    ignored = _FILE_NOTES

    version: str = "1"
    name: str = "cases"
    description: str = ""
    system_prompt: str = ""
    rules: Annotated[tuple[Text, ...], Listed] = ()
    test_cases: tuple[TestCase, ...] = Field(max_length=MAX_CASES)
    source: str = ""
    """The file that it was read from."""
    lines: tuple[int, ...] = ()
    """Where each case starts in that file."""

    @model_validator(mode="after")
    def _has_cases(self) -> Self:
        if not self.test_cases:
            raise ValueError("there are no cases")
        return self

    @property
    def prompt(self) -> str:
        """The whole system prompt: the text, then the rules as a list."""
        return "\n\n".join(filter(None, (self.system_prompt, "\n".join(f"- {rule}" for rule in self.rules))))


def load_cases(path: str | Path) -> Pack:
    """Read a case file: a list of cases, or a mapping with `test_cases` (or `cases`)."""
    path = Path(path)
    data = read_document(path)
    head = dict(data) if isinstance(data, dict) else {"test_cases": data}
    rows = head.pop("test_cases") if "test_cases" in head else head.pop("cases", None)
    if not isinstance(rows, list):
        found = f" (its keys are {', '.join(data)})" if isinstance(data, dict) else ""
        raise InputError(f"{path} must be a list of cases, or a mapping with a list under `test_cases`{found}")
    rows = [{"input": row} if isinstance(row, str) else row for row in rows if row is not None]
    lines = [getattr(row, "line", 1) for row in rows]
    cases = [
        validate(TestCase, row, f"{path}, case {number}" + (f" (line {line})" if line > 1 else ""))
        for number, (row, line) in enumerate(zip(rows, lines, strict=True), 1)
    ]
    return validate(
        Pack, {"name": path.stem, **head, "test_cases": cases, "source": str(path), "lines": lines}, str(path)
    )
