"""Keepword stops an LLM assistant from contradicting what it already told the user.

Names are imported on first use, so that the command line and the pytest plugin start quickly.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keepword.audit.benchmark import Suite as Suite
    from keepword.audit.benchmark import TestCase as TestCase
    from keepword.audit.contracts import check_contracts as check_contracts
    from keepword.audit.loop import Distinction as Distinction
    from keepword.audit.loop import cases_from_gaps as cases_from_gaps
    from keepword.audit.loop import check_fairness as check_fairness
    from keepword.audit.loop import check_prompt as check_prompt
    from keepword.audit.loop import distinguish as distinguish
    from keepword.audit.loop import improve as improve
    from keepword.audit.loop import reconcile as reconcile
    from keepword.audit.loop import training_pairs as training_pairs
    from keepword.audit.replay import replay as replay
    from keepword.audit.stability import measure_stability as measure_stability
    from keepword.core.errors import InputError as InputError
    from keepword.core.errors import KeepwordError as KeepwordError
    from keepword.core.verdict import Finding as Finding
    from keepword.core.verdict import Outcome as Outcome
    from keepword.core.verdict import Verdict as Verdict
    from keepword.library import Firewall as Firewall
    from keepword.policies import load_policy as load_policy
    from keepword.policies.schema import Policy as Policy

_EXPORTS = {
    "audit.benchmark": ("Suite", "TestCase"),
    "audit.contracts": ("check_contracts",),
    "audit.loop": (
        "Distinction",
        "cases_from_gaps",
        "check_fairness",
        "check_prompt",
        "distinguish",
        "improve",
        "reconcile",
        "training_pairs",
    ),
    "audit.replay": ("replay",),
    "audit.stability": ("measure_stability",),
    "core.errors": ("InputError", "KeepwordError"),
    "core.verdict": ("Finding", "Outcome", "Verdict"),
    "library": ("Firewall",),
    "policies": ("load_policy",),
    "policies.schema": ("Policy",),
}
__all__ = [name for names in _EXPORTS.values() for name in names]


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
