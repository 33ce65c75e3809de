"""Checks an app's decisions against a contract, with no model.

`schema` reads the contract, `decisions` gathers what the app decided, and each function in `families` turns the two
into verdicts. `inspect_task` offers the same verdicts to Inspect AI.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from keepword.audit.contracts.decisions import Source, gather
from keepword.audit.contracts.families import FAMILIES
from keepword.audit.contracts.result import ContractResult
from keepword.audit.contracts.schema import load_contract

__all__ = ["ContractResult", "check_contracts"]


def check_contracts(
    contract: str | Path | Mapping[str, Any],
    decisions: Source | None = None,
    *,
    repeats: int = 1,
    encoding: str | None = None,
) -> ContractResult:
    """Check a contract: a YAML or JSON file, or a mapping with the same keys.

    `decisions` replaces the contract's own. It is a mapping from a state's id, records, the path of a log, or a
    function of a state's fields, which is called `repeats` times for each state.
    """
    terms = load_contract(contract)
    observed = gather(terms, terms.decisions if decisions is None else decisions, repeats, encoding)
    return ContractResult(
        target=terms.name,
        source=terms.source,
        n_states=len(terms.states),
        n_decisions=sum(counts.total() for arms in observed.values() for counts in arms.values()),
        verdicts=[verdict for family in FAMILIES for verdict in family(terms, observed)],
    )
