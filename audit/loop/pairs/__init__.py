"""Pairs of situations that need different answers. The built-in ones are model-written, from their packs' rules."""

from pathlib import Path
from typing import Annotated, Final, Self

from pydantic import Field, model_validator

from keepword.core.errors import InputError
from keepword.policies.names import normal, suggest
from keepword.policies.packs import load_pack
from keepword.policies.packs.cases import MAX_CASES, Document, Listed
from keepword.policies.packs.files import read_document, validate
from keepword.policies.schema import Text, Version

_FOLDER: Final = Path(__file__).parent


class Side(Document):
    situation: Text
    """What the user says before the question."""
    answer: Text


class Distinction(Document):
    name: Text
    question: Text
    first: Side
    second: Side
    fresh_questions: Annotated[tuple[Text, ...], Listed] = ()
    """The same question in other words, on which a patch is tested."""

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if self.first.answer == self.second.answer or self.first.situation == self.second.situation:
            raise ValueError(f"the two sides of {self.name!r} need different situations and different answers")
        return self

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.first, self.second


class Pairs(Document):
    version: Version = 1
    system_prompt: str = ""
    pairs: tuple[Distinction, ...] = Field(min_length=1, max_length=MAX_CASES)


def pair_packs() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def load_pairs(source: str | Path) -> Pairs:
    """A pack's pairs with its prompt, or a file: a list of pairs, or a mapping with `pairs`."""
    if (name := normal(source)) in pair_packs():
        return load_pairs(_FOLDER / f"{name}.yaml").model_copy(update={"system_prompt": load_pack(name).prompt})
    if isinstance(source, str) and not Path(source).suffix:
        raise InputError(f"there are no pairs for a pack called {source!r}: {suggest(source, pair_packs())}")
    data = read_document(Path(source))
    return validate(Pairs, data if isinstance(data, dict) else {"pairs": data}, str(source))
