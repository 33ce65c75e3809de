"""Whether a rule applies to a state.

YAML gives every scalar as text and JSON does not, so values are compared by what they spell: `5`, `"5"` and `5.0` are
one number, `yes` is `true`, and letter case does not count.
"""

import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, Final, Self

from pydantic import field_validator, model_validator

from keepword.core.errors import InputError
from keepword.policies.names import suggest
from keepword.policies.packs.cases import Document
from keepword.policies.schema import Text

_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?")
"""With a leading zero it is a code, such as a postcode."""
_TRUTHS: Final = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_ORDERINGS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SPELLINGS: Final = dict(eq="==", ne="!=", lt="<", le="<=", lte="<=", gt=">", ge=">=", gte=">=")  # noqa: C408
OPERATORS: Final = ("==", "!=", *_ORDERINGS, "in", "not_in", "contains", "exists", "missing")


def meaning(value: object) -> Decimal | date | str:
    text = unicodedata.normalize("NFKC", str(value)).strip().casefold()
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    with suppress(ValueError):
        return date.fromisoformat(text) if "-" in text else _TRUTHS.get(text, text)
    return text


def lookup(state: Mapping[str, Any], field: str) -> Any:
    """A field, or a dotted path into nested ones. None if the state lacks it."""
    if field in state:
        return state[field]
    head, _, rest = field.partition(".")
    return lookup(state[head], rest) if isinstance(state.get(head), Mapping) else None


class Predicate(Document):
    field: Text
    op: str
    value: Any = None

    @field_validator("op")
    @classmethod
    def _known(cls, given: str) -> str:
        word = given.lower().replace(" ", "_")
        if (op := _SPELLINGS.get(word, word)) not in OPERATORS:
            raise ValueError(f"there is no operator called {given!r}: {suggest(given, OPERATORS)}")
        return op

    @model_validator(mode="after")
    def _value_fits(self) -> Self:
        if (self.value is None) != (self.op in ("exists", "missing")):
            raise ValueError(f"{self.op} {'needs a' if self.value is None else 'takes no'} value")
        if isinstance(self.value, list | tuple | dict) != (several := self.op in ("in", "not_in")):
            raise ValueError(f"{self.op} takes {'a list' if several else 'one value'}")
        if self.op in _ORDERINGS and isinstance(meaning(self.value), str):
            raise ValueError(f"{self.op} takes a number such as 1200.5 or a date such as 2026-01-31: {self.value!r}")
        return self

    def matches(self, name: str, state: Mapping[str, Any]) -> bool | None:
        """None if the state lacks the field, so that there is no telling."""
        found = lookup(state, self.field)
        if self.op in ("exists", "missing"):
            return (found is None) == (self.op == "missing")
        if found is None:
            return None
        if self.op == "contains" and isinstance(found, list | tuple):
            return meaning(self.value) in map(meaning, found)
        if isinstance(found, list | tuple | Mapping):
            raise InputError(f"state {name!r}: {self.field} holds several values, which {self.op} cannot compare")
        if self.op == "contains":
            return str(self.value).casefold() in str(found).casefold()
        if self.op in ("in", "not_in"):
            return (meaning(found) in map(meaning, self.value)) == (self.op == "in")
        left, right = meaning(found), meaning(self.value)
        if self.op in ("==", "!="):
            return (left == right) == (self.op == "==")
        if type(left) is not type(right):
            raise InputError(f"state {name!r}: {self.field} is {found!r}, which cannot be compared with {self.value}")
        return _ORDERINGS[self.op](left, right)
