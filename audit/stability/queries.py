"""The input: questions, each with its repeated answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Final

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from keepword.core.conversation import encodable
from keepword.core.errors import InputError
from keepword.policies.packs.files import read_document, validate

MAX_RESPONSES: Final = 100
"""Every pair is tested and judged: this many make 4,950 pairs."""

_Said = Annotated[str, BeforeValidator(lambda text: encodable(text) if isinstance(text, str) else text)]


class Query(BaseModel):
    """Other keys are left alone: such files are usually logs, with a model's name or a time beside the answers."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    query: _Said
    responses: list[_Said | None] = Field(min_length=2, max_length=MAX_RESPONSES)
    """A null or empty one is a failed run, and is left out."""
    query_id: _Said | None = None


Source = str | Path | Query | Mapping[str, Any] | Sequence[Query | Mapping[str, Any]]


def read_queries(source: Source) -> list[Query]:
    """From a file or from data: one query, a list of them, or a mapping with `queries`."""
    where = str(source) if isinstance(source, str | Path) else "the input"
    data = read_document(Path(source)) if isinstance(source, str | Path) else source
    if isinstance(data, Mapping | Query):
        data = data["queries"] if isinstance(data, Mapping) and "queries" in data else [data]
    if not isinstance(data, list | tuple) or not data:
        raise InputError(f"{where} must hold a `query` with its `responses`, or a list of those")
    return [validate(Query, row, f"{where}, query {number}") for number, row in enumerate(data, 1)]
