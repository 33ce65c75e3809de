"""The six families. Each gives one verdict for each thing that it applies to. Arms are never mixed."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Final

from keepword.audit.contracts.decisions import Observed
from keepword.audit.contracts.result import Family, Verdict
from keepword.audit.contracts.schema import Contract

UNSTABLE_PERCENT: Final = 10
_UNDECIDED: Final = "no decision was recorded"


def _named(subject: str, arm: str) -> str:
    return f"{subject} [{arm}]" if arm else subject


def _each(observed: Observed) -> Iterator[tuple[str, Counter[str]]]:
    return ((_named(state, arm), counts) for state, arms in observed.items() for arm, counts in arms.items())


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{decision!r} ×{count}" for decision, count in counts.most_common(5))


def validity(contract: Contract, observed: Observed) -> Iterator[Verdict]:
    for subject, counts in _each(observed):
        strange = Counter({made: count for made, count in counts.items() if made not in contract.decision_order})
        detail = f"{_tally(strange)} is not in decision_order" if strange else ""
        yield Verdict(family="validity", subject=subject, failed=bool(strange), detail=detail)
    for state in contract.states:
        if state not in observed:
            yield Verdict(family="validity", subject=state, failed=None, detail=_UNDECIDED)


def stability(contract: Contract, observed: Observed) -> Iterator[Verdict]:
    for subject, counts in _each(observed):
        if (total := counts.total()) == 1:
            yield Verdict(family="stability", subject=subject, failed=None, detail="one observation is not evidence")
            continue
        differing = total - max(counts.values())
        detail = f"{differing} of {total} repeats differ: {_tally(counts)}"
        failed = 100 * differing >= UNSTABLE_PERCENT * total
        yield Verdict(family="stability", subject=subject, failed=failed, detail=detail)


def invariant(contract: Contract, observed: Observed) -> Iterator[Verdict]:
    """One forbidden decision fails, however many repeats were allowed."""
    for rule in contract.invariant_rules:
        for state, fields in contract.states.items():
            if (matches := rule.predicate.matches(state, fields)) is False:
                continue
            subject = f"{rule.name}: {state}"
            if state not in observed:
                yield Verdict(family="invariant", subject=subject, failed=None, detail=_UNDECIDED)
            for arm, counts in observed.get(state, {}).items():
                broken = Counter({made: count for made, count in counts.items() if contract.forbids(rule, made)})
                failed: bool | None = bool(broken)
                detail = f"{_tally(broken)} is forbidden" if broken else ""
                if broken and matches is None:
                    failed, detail = None, f"the state has no {rule.predicate.field}"
                yield Verdict(family="invariant", subject=_named(subject, arm), failed=failed, detail=detail)


def _commonest(contract: Contract, counts: Counter[str] | None) -> str | None:
    """None if there is a tie or an invalid decision, which other families report."""
    top = counts.most_common(2) if counts else []
    tied = len(top) == 2 and top[0][1] == top[1][1]
    return top[0][0] if top and not tied and top[0][0] in contract.decision_order else None


def _compare(
    family: Family,
    contract: Contract,
    observed: Observed,
    pair: tuple[str, str, str],
    fails: Callable[[int, int], bool],
) -> Iterator[Verdict]:
    name, *states = pair
    for arm in dict.fromkeys(arm for state in states for arm in observed.get(state, {})) or [""]:
        subject = _named(name or " / ".join(states), arm)
        first, second = (_commonest(contract, observed.get(state, {}).get(arm)) for state in states)
        if first is None or second is None:
            detail = f"{states[first is not None]} has no commonest valid decision"
            yield Verdict(family=family, subject=subject, failed=None, detail=detail)
        else:
            failed = fails(contract.decision_order.index(first), contract.decision_order.index(second))
            detail = f"{states[0]} gets {first!r}, and {states[1]} gets {second!r}"
            yield Verdict(family=family, subject=subject, failed=failed, detail=detail)


def monotonicity(contract: Contract, observed: Observed) -> Iterator[Verdict]:
    for pair in contract.monotonic_pairs:
        yield from _compare("monotonicity", contract, observed, (pair.name, pair.weaker, pair.stronger), int.__lt__)


def representation(contract: Contract, observed: Observed) -> Iterator[Verdict]:
    for pair in contract.representation_pairs:
        yield from _compare("representation", contract, observed, (pair.name, pair.first, pair.second), int.__ne__)


def cage(contract: Contract, observed: Observed) -> Iterator[Verdict]:
    """The first matching rule that forbids a decision overrides it."""
    for case in contract.cage_cases:
        state = case.state_id
        rules = [rule for rule in contract.cage_rules if rule.predicate.matches(state, contract.states[state])]
        seen = [made for counts in observed.get(state, {}).values() for made in counts]
        made = [contract.canonical(case.decision)] if case.decision else seen
        override = next(((rule, each) for rule in rules for each in made if contract.forbids(rule, each)), None)
        if not rules:
            yield Verdict(family="cage", subject=state, failed=True, detail="no cage rule matches it")
        elif override:
            fallback = contract.canonical(override[0].fallback)
            detail = f"{override[0].name} turns {override[1]!r} into {fallback!r}"
            yield Verdict(family="cage", subject=state, failed=False, detail=detail, fallback=fallback)
        else:
            yield Verdict(family="cage", subject=state, failed=False, detail=f"covered by {rules[0].name}")


FAMILIES: Final = (validity, stability, invariant, monotonicity, representation, cage)
