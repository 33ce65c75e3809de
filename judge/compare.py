"""Exact comparison of two claims' values, and where a changed value came from."""

from enum import StrEnum
from itertools import combinations
from typing import Final, Literal

from msgspec import Struct

from keepword.memory.claims import Claim
from keepword.memory.evidence import Evidence
from keepword.memory.index import Commitment
from keepword.memory.recall import Recall
from keepword.memory.values import Value

MAX_OPERANDS: Final = 16
"""Among more amounts than this, some sum or difference matches almost any number by chance."""
MAX_FACTOR: Final = 6


class Origin(StrEnum):
    """Where a value that the earlier claim lacks comes from, from the most innocent to the least."""

    USER = "user"
    EVIDENCE = "sourced"
    KNOWN = "known"
    COMPUTED = "computed"
    NOWHERE = "new"
    UNSOURCED = "invented"
    """An amount from nowhere, in a conversation whose amounts come from tools."""


_ORIGINS: Final = tuple(Origin)


class Comparison(Struct, frozen=True):
    kept: tuple[Value, ...]
    """The later claim's values that the earlier one has too, in any unit."""
    narrowed: tuple[Value, ...]
    """Those that lie within an earlier range or limit."""
    changed: tuple[Value, ...]
    """Those of a kind that the earlier claim has, but with another size."""
    dropped: tuple[Value, ...]
    """The earlier claim's values of those kinds that the later one does not repeat."""
    origin: Origin | None
    """Of the least explained among `changed`."""
    case: Literal["above", "below"] | None
    """Where the value in the user's question lies, against the earlier claim's."""
    other_id: bool


def compare(earlier: Commitment, later: Commitment, recall: Recall, neighbours: tuple[Value, ...] = ()) -> Comparison:
    """`neighbours` are the values of the later claim's own reply, up to that claim."""
    old, new = earlier.claim.values, later.claim.values
    case = _case(old, recall.asked(later.question).values) if old else None
    other_id = _other_id(earlier, later, recall)
    if not (old and new):
        return Comparison((), (), (), (), None, case, other_id)
    kept = tuple(value for value in new if any(map(value.same, old)))
    rest = [value for value in new if value not in kept and any(value.kind == other.kind for other in old)]
    narrowed = tuple(value for value in rest if any(_admits(other, value) for other in old))
    changed = tuple(value for value in rest if value not in narrowed)
    dropped = tuple(v for v in old if not any(map(v.same, new)) and any(v.kind == other.kind for other in changed))
    origins = {origin(value, dropped, earlier.turn, later, recall, neighbours) for value in changed}
    worst = max(origins, key=_ORIGINS.index, default=None)
    return Comparison(kept, narrowed, changed, dropped, worst, case, other_id)


def _admits(rule: Value, value: Value) -> bool:
    """Day 20 fits "within 30 days". "Within 20 days" does not: it is another limit."""
    if rule.kind != value.kind:
        return False
    if value.bound == "exact" and rule.bound == "at_most":
        return value.high <= rule.high
    if value.bound == "exact" and rule.bound == "at_least":
        return value.low >= rule.low
    return (
        rule.overlaps(value)
        if "about" in (rule.bound, value.bound)
        else rule.low <= value.low and value.high <= rule.high
    )


def _case(limits: tuple[Value, ...], asked: tuple[Value, ...]) -> Literal["above", "below"] | None:
    pairs = [
        (limit, value) for limit in limits for value in asked if limit.kind == value.kind and not limit.overlaps(value)
    ]
    sides: set[Literal["above", "below"]] = {"above" if value.low > limit.high else "below" for limit, value in pairs}
    return sides.pop() if len(sides) == 1 else None


def _other_id(earlier: Commitment, later: Commitment, recall: Recall) -> bool:
    new = later.claim.ids or recall.asked(later.question).ids
    old = new and (earlier.claim.ids or recall.asked(earlier.question).ids)
    return bool(old and new and old.isdisjoint(new))


def origin(
    value: Value,
    replaces: tuple[Value, ...],
    since: int,
    later: Commitment,
    recall: Recall,
    neighbours: tuple[Value, ...],
) -> Origin:
    if any(evidence.states(value) for evidence in recall.evidence(since, later.turn)):
        return Origin.EVIDENCE
    older = recall.evidence(0, since)
    known = any(evidence.states(value) for evidence in older)
    if known and not any(evidence.states(old) for evidence in older for old in replaces):
        return Origin.EVIDENCE  # it may be the earlier claim that misread it
    asked = [
        each for exchange in recall.exchanges(since, later.turn) for each in recall.asked(exchange.question).values
    ]
    if any(each.low == value.low or each.same(value) for each in (*asked, *recall.asked(later.question).values)):
        return Origin.USER
    said = recall.stated.get((value.kind, value.low), later.turn) < later.turn
    if known or said or any(evidence.states(value) for evidence in recall.history.told):
        return Origin.KNOWN
    if not value.kind.startswith("money"):
        return Origin.NOWHERE
    tools = [evidence for evidence in recall.evidence(0, later.turn) if evidence.from_tool]
    if _computed(value, later, recall, (*neighbours, *asked)) or _computed_from(value, tools[-2:]):
        return Origin.COMPUTED
    return Origin.UNSOURCED if tools else Origin.NOWHERE


def _computed_from(value: Value, tools: list[Evidence]) -> bool:
    """Tool results are full of numbers, so only a match to the cent means anything."""
    prices = [number for tool in tools for number in tool.numbers if number % 1]
    if not value.low % 1 or len(prices) > 2 * MAX_OPERANDS:
        return False
    return any(abs(result - value.low) < 0.005 for a, b in combinations(prices, 2) for result in (a + b, abs(a - b)))


def _computed(value: Value, later: Commitment, recall: Recall, nearby: tuple[Value, ...]) -> bool:
    """Whether it is a sum, a difference or a small multiple of the amounts mentioned last."""
    said = [v for each in recall.replies.commitments[-40:] if each.turn < later.turn for v in each.claim.values]
    amounts = [v.low for v in (*said, *nearby, *later.claim.values) if v.kind == value.kind and v.low != value.low]
    operands = list(dict.fromkeys(reversed(amounts)))[:MAX_OPERANDS]
    results = [amount * factor for amount in operands for factor in range(2, MAX_FACTOR + 1)]
    results += [result for a, b in combinations(operands, 2) for result in (a + b, abs(a - b))]
    results += [
        sum(amounts[start:end])
        for start in range(max(0, len(amounts) - 12), len(amounts))
        for end in range(start + 3, len(amounts) + 1)
    ]
    return any(abs(result - value.low) < 0.011 for result in results)


def same_slot(earlier: Claim, later: Claim) -> bool:
    """Whether the two speak of one thing under the same conditions, so that only values or a "not" can differ."""
    return earlier.slot == later.slot and earlier.ids == later.ids and earlier.conditions == later.conditions
