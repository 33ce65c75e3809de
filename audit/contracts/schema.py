"""A contract file. Everything that it names must exist, or a slip would pass as a rule that never applies."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Final, Self

from pydantic import AliasChoices, Field, field_validator, model_validator

from keepword.audit.contracts.predicates import Predicate, lookup, meaning
from keepword.core.errors import InputError
from keepword.policies.names import suggest
from keepword.policies.packs.cases import Document, Listed
from keepword.policies.packs.files import read_document, validate
from keepword.policies.schema import Text, Version

MAX_STATES: Final = 100_000
MAX_RULES: Final = 1_000


def spelt(value: object) -> str:
    """A decision as text. JSON's `true` is a decision like any other."""
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return unicodedata.normalize("NFC", text).strip()


class Rule(Document):
    name: Text
    predicate: Predicate
    forbidden: Annotated[tuple[Text, ...], Listed] = Field(min_length=1)


class CageRule(Rule):
    fallback: Text
    """What is decided in place of a forbidden decision."""


class _Pair(Document):
    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        if isinstance(data, list | tuple) and len(data) == 2:
            return dict(zip(cls.model_fields, data, strict=False))
        return data


class MonotonicPair(_Pair):
    weaker: Text
    stronger: Text
    """The state with the better evidence."""
    name: str = ""


class RepresentationPair(_Pair):
    first: Text = Field(validation_alias=AliasChoices("first", "a"))
    second: Text = Field(validation_alias=AliasChoices("second", "b"))
    name: str = ""


class CageCase(Document):
    state_id: Text
    decision: Text | None = None
    """By default, those that were observed for the state."""

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, data: Any) -> Any:
        return {"state_id": data} if isinstance(data, str | int) else data


class Contract(Document):
    version: Version = 1
    name: str = "contract"
    description: str = ""
    decision_order: tuple[Text, ...] = Field(min_length=1)
    """From the least hesitant to the most."""
    states: dict[Text, dict[str, Any]] = Field(min_length=1, max_length=MAX_STATES)
    decisions: Any = None
    invariant_rules: tuple[Rule, ...] = Field((), max_length=MAX_RULES)
    monotonic_pairs: tuple[MonotonicPair, ...] = ()
    representation_pairs: tuple[RepresentationPair, ...] = ()
    cage_rules: tuple[CageRule, ...] = Field((), max_length=MAX_RULES)
    cage_cases: tuple[CageCase, ...] = ()
    source: str = ""
    """The file that it was read from."""

    @field_validator("decision_order", mode="before")
    @classmethod
    def _as_text(cls, order: Any) -> Any:
        return list(map(spelt, order)) if isinstance(order, list) else order

    @field_validator("states", mode="before")
    @classmethod
    def _by_id(cls, states: Any) -> Any:
        if isinstance(states, Mapping):
            return {name: fields or {} for name, fields in states.items()}
        if not isinstance(states, list | tuple):
            return states
        names = [spelt(each.get("state_id", each.get("id"))) if isinstance(each, Mapping) else "" for each in states]
        if "" in names:
            raise ValueError(f"state {names.index('') + 1} has no state_id")
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"{twice[0]!r} is given twice")
        return dict(zip(names, states, strict=True))

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        if len(self._known) < len(self.decision_order):
            raise ValueError("decision_order names a decision twice")
        named = [(pair.weaker, pair.stronger) for pair in self.monotonic_pairs]
        named += [(pair.first, pair.second) for pair in self.representation_pairs]
        for name in (*(name for pair in named for name in pair), *(case.state_id for case in self.cage_cases)):
            self.require_state(name)
        if same := [first for first, second in named if first == second]:
            raise ValueError(f"a pair compares {same[0]!r} with itself")
        for rule in (*self.invariant_rules, *self.cage_rules):
            self._check_rule(rule)
        return self

    def _check_rule(self, rule: Rule) -> None:
        field = rule.predicate.field
        if all(lookup(state, field) is None for state in self.states.values()):
            fields = sorted({name for state in self.states.values() for name in state})
            raise ValueError(f"rule {rule.name!r}: no state has a field called {field!r}: {suggest(field, fields)}")
        fallback = [rule.fallback] if isinstance(rule, CageRule) else []
        for decision in (*rule.forbidden, *fallback):
            if self.canonical(decision) not in self.decision_order:
                hint = suggest(decision, self.decision_order)
                raise ValueError(f"rule {rule.name!r}: {decision!r} is not in decision_order: {hint}")
        if fallback and self.forbids(rule, self.canonical(fallback[0])):
            raise ValueError(f"rule {rule.name!r} forbids its own fallback")

    def require_state(self, name: str) -> None:
        if name not in self.states:
            raise InputError(f"there is no state called {name!r}: {suggest(name, list(self.states)[:1000])[:200]}")

    @cached_property
    def _known(self) -> dict[object, str]:
        return {meaning(decision): decision for decision in self.decision_order}

    def canonical(self, decision: object) -> str:
        """As `decision_order` spells it, if it is there."""
        return self._known.get(meaning(text := spelt(decision)), text)

    def forbids(self, rule: Rule, decision: str) -> bool:
        return decision in map(self.canonical, rule.forbidden)


def load_contract(contract: str | Path | Mapping[str, Any]) -> Contract:
    """A log that a file names is found from that file's folder."""
    if isinstance(contract, Mapping):
        return validate(Contract, dict(contract), "the contract")
    path = Path(contract)
    if not isinstance(data := read_document(path), dict):
        raise InputError(f"{path} must be a mapping with `decision_order` and `states`; a log goes in --decisions")
    if isinstance(log := data.get("decisions"), str):
        data["decisions"] = path.parent / log
    return validate(Contract, {"name": path.stem, **data, "source": str(path)}, str(path))
