"""Gathers what the app decided. Only counts are kept, so a log may be of any length."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, Final

from keepword.audit.contracts.schema import Contract, spelt
from keepword.audit.replay.logs import files
from keepword.audit.replay.logs.entries import BOUNDARY
from keepword.audit.replay.logs.names import Fields, Layout
from keepword.audit.replay.logs.shapes import FIELD_FLAGS
from keepword.core.errors import InputError

Source = str | Path | Mapping[str, Any] | Iterable[Mapping[str, Any]] | Callable[[dict[str, Any]], Any]
Observed = dict[str, dict[str, Counter[str]]]
"""By state and then by arm, how often each decision was made."""

_STATE: Final = ("state_id", "state")
_DECISION: Final = ("decision",)


def gather(contract: Contract, source: Source | None, repeats: int = 1, encoding: str | None = None) -> Observed:
    observed: Observed = defaultdict(lambda: defaultdict(Counter))
    for where, record in _records(contract, source, repeats, encoding):
        try:
            state, arm, decision = _read(contract, record)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        observed[state][arm][decision] += 1
    if not observed and not any(case.decision for case in contract.cage_cases):
        raise InputError("there are no decisions to check: put them under `decisions`, or give --decisions LOG")
    return {state: dict(observed[state]) for state in contract.states if state in observed}


def _read(contract: Contract, record: object) -> tuple[str, str, str]:
    if isinstance(record, InputError):
        raise record
    fields = Fields(record)
    if not (state := fields.label(_STATE)) or not fields.has(_DECISION):
        raise InputError("a record needs `state_id` and `decision`")
    contract.require_state(state)
    return state, fields.label(("arm",)) or "", contract.canonical(fields.get(_DECISION))


def _records(
    contract: Contract, source: Source | None, repeats: int, encoding: str | None
) -> Iterator[tuple[str, object]]:
    if isinstance(source, str | Path):
        yield from _log(Path(source), encoding)
    elif isinstance(source, Mapping):
        for state, made in source.items():
            for decision in made if isinstance(made, list | tuple) else [made]:
                yield "decisions", {"state_id": spelt(state), "decision": decision}
    elif callable(source):
        for state, fields in contract.states.items():
            for _ in range(repeats):
                yield "decisions", {"state_id": state, "decision": source(deepcopy(fields))}
    elif isinstance(source, Iterable):
        yield from ((f"decision {number}", record) for number, record in enumerate(source, 1) if record is not None)
    elif source is not None:
        raise InputError("`decisions` must be a mapping, a list of records or the path of a log")


def _log(path: Path, encoding: str | None) -> Iterator[tuple[str, object]]:
    """A decision has the form of a message: who, and what. So replay's readers serve."""
    layout = Layout(role_field=_STATE[0], content_field=_DECISION[0], encoding=encoding)
    for file in files.find([path]):
        try:
            for line, record in files.records(file, layout):
                if record is not BOUNDARY:
                    yield f"{file}, line {line}", record
        except (InputError, LookupError) as error:
            raise InputError(f"{file} {error}".replace(FIELD_FLAGS, "name its columns state_id and decision")) from None
