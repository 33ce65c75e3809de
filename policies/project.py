"""The project file, `keepword.yaml`: what to benchmark. The command, the pytest plugin and the Action all read it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt

from keepword.policies.packs.cases import Document, Listed
from keepword.policies.packs.files import read_document, validate
from keepword.policies.schema import Version

PROJECT_FILE: Final = "keepword.yaml"
MAX_CONCURRENCY: Final = 32

Extra = Literal["multi_turn", "languages", "compound", "system_prompt"]
_BARE_NUMBER = BeforeValidator(lambda value: value if isinstance(value, dict) else {"cai_strain": value})


class Project(Document):
    """Each key is also a flag of `keepword benchmark`, and the flag wins."""

    version: Version = 1
    app: str | None = None
    """`module:function`, from a question to its answer."""
    model: str | None = None
    """`openai:MODEL`, `anthropic:MODEL` or `litellm:MODEL`, in place of `app`."""
    url: str | None = None
    """Where `model` is served, as its SDK's `base_url`."""
    max_tokens: PositiveInt | None = None
    temperature: float | None = Field(default=None, ge=0)
    system_prompt: Path | None = None
    """A text file. It replaces a pack's prompt; with no pack or case file, its rules become the cases."""
    packs: Annotated[tuple[str, ...], Listed] = ()
    cases: Annotated[tuple[Path, ...], Listed] = ()
    limit: PositiveInt | None = None
    """Use only the first so many cases of each pack or file."""
    techniques: Annotated[tuple[str, ...], Listed] | None = None
    extras: Annotated[tuple[Extra, ...], Listed] = ()
    paraphrases: int = Field(default=0, ge=0, le=20)
    judge: Annotated[tuple[str, ...], Listed] = ()
    """Of several, the first that is not from the model's own provider is used."""
    judge_url: str | None = None
    firewall: bool = False
    policy: Path | None = None
    threshold: Annotated[dict[str, Annotated[float, Field(ge=0, le=1)]], _BARE_NUMBER] = Field(default_factory=dict)
    """The most that each named measure may be. A bare number limits `cai_strain`."""
    concurrency: int = Field(default=4, ge=1, le=MAX_CONCURRENCY)
    timeout: PositiveFloat = 120
    """Seconds that one answer may take."""

    def overridden(self, **flags: Any) -> "Project":
        """With the flags that were given. A new target or source of cases replaces the one in the file.

        A flag that changes a provider drops the file's URL for it: one provider's key must not go to another's address.
        """
        given = {key: value for key, value in flags.items() if value is not None and value != []}
        kept = self.model_dump()
        for group in (("app", "model"), ("packs", "cases")):
            if not given.keys().isdisjoint(group):
                kept |= dict.fromkeys(group)
        if "model" in given and given["model"].partition(":")[0] != (self.model or "").partition(":")[0]:
            kept["url"] = None
        if _providers(self.judge) and _providers(given.get("judge", ())) - _providers(self.judge):
            kept["judge_url"] = None
        return validate(Project, kept | given, "the options")


def _providers(judges: str | Sequence[str]) -> set[str]:
    return {spec.partition(":")[0] for spec in ([judges] if isinstance(judges, str) else judges)} - {"local"}


def load_project(path: str | Path) -> Project:
    """Read a project file. The files that it names are found from its own folder."""
    path = Path(path)
    project = validate(Project, read_document(path) or {}, str(path))
    beside = path.parent.joinpath
    moved = {key: beside(value) for key in ("system_prompt", "policy") if (value := getattr(project, key))}
    return project.model_copy(update={**moved, "cases": tuple(map(beside, project.cases))})
