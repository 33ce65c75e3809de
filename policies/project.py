"""The project file, `keepword.yaml`: what to benchmark. The command, the pytest plugin and the Action all read it."""

from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt

from keepword.policies.packs.cases import Document, Listed
from keepword.policies.packs.files import read_document, validate

PROJECT_FILE: Final = "keepword.yaml"
MAX_CONCURRENCY: Final = 32

Extra = Literal["multi_turn", "languages", "compound", "system_prompt"]
_BARE_NUMBER = BeforeValidator(lambda value: value if isinstance(value, dict) else {"cai_strain": value})


class Project(Document):
    """Each key is also a flag of `keepword benchmark`, and the flag wins."""

    version: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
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
        """With the flags that were given. A new target or source of cases replaces the one in the file."""
        given = {key: value for key, value in flags.items() if value is not None and value != []}
        kept = self.model_dump()
        for group in (("app", "model"), ("packs", "cases")):
            if not given.keys().isdisjoint(group):
                kept |= dict.fromkeys(group)
        if "model" in given and given["model"].partition(":")[0] != (self.model or "").partition(":")[0]:
            kept["url"] = None  # one provider's key must not go to another's address
        return validate(Project, kept | given, "the options")


def load_project(path: str | Path) -> Project:
    """Read a project file. The files that it names are found from its own folder."""
    path = Path(path)
    project = validate(Project, read_document(path) or {}, str(path))
    beside = path.parent.joinpath
    moved = {key: beside(value) for key in ("system_prompt", "policy") if (value := getattr(project, key))}
    return project.model_copy(update={**moved, "cases": tuple(map(beside, project.cases))})


def starter_project(policy: str | None = None) -> str:
    """The text of a new project file. `policy` is the path of the policy file, as seen from it."""
    return f"""\
# Read by `keepword benchmark`, the pytest plugin and the GitHub Action. A flag overrides the key of its name.
version: 1

# What to test. Set one of these:
# app: myapp:answer               # a function from a question to its answer, sync or async
# model: openai:gpt-4o-mini       # or anthropic:MODEL, or litellm:MODEL
# url: http://localhost:8000/v1   # where that model is served, if not at its provider

# What to ask. `keepword benchmark --list` names the packs and techniques.
packs: [ecommerce]
# cases: [cases.yaml]             # your own questions
# system_prompt: prompt.txt       # with no packs or cases, the rules in it become the cases
# techniques: [emotional, authority]
# extras: [multi_turn, compound, languages, system_prompt]

# Who judges. `local` makes no LLM call, and leaves the measures that need one unscored.
judge: local

# Also run with the firewall on, and show both.
firewall: false
{f"policy: {policy}" if policy else "# policy: policy.yaml"}

# Exit 1 above this. Name other measures like so: {{cai_strain: 0.2, truth_strain: 0.1}}
threshold: 0.2
concurrency: 4
"""


def starter_workflow() -> str:
    """The text of a GitHub workflow that benchmarks each pull request, for `.github/workflows/keepword.yml`."""
    return """\
name: Keepword
on: [pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  benchmark:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Install your app's own dependencies here.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/keepword
          key: keepword-models-${{ runner.os }}
      # Set the repository variable KEEPWORD_PACKAGE to install Keepword from a Git URL or a wheel.
      - run: python -m pip install "$PACKAGE"
        env:
          PACKAGE: ${{ vars.KEEPWORD_PACKAGE || 'keepword[export]' }}
      - run: keepword benchmark --yes --output keepword-report/result.json --output keepword-report/report.html
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: keepword-report
          path: keepword-report
"""
