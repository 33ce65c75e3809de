"""How the firewall is set up when no customer is waiting: a slow machine must not change a result."""

from dataclasses import replace
from typing import TYPE_CHECKING, Final

from keepword.core.errors import InputError
from keepword.policies.schema import Deadlines, Mode, Policy

if TYPE_CHECKING:
    from keepword.firewall import Settings

PATIENCE: Final = 300.0
"""Seconds for each stage."""
PATIENT: Final = Deadlines(store=PATIENCE, local=PATIENCE, judge=PATIENCE, repair=PATIENCE)


def offline(settings: "Settings") -> "Settings":
    """An audit never touches live sessions, and has no caller whose upstream could judge."""
    if settings.judge == "upstream":
        raise InputError("there is no upstream to ask here: use --judge local, openai:MODEL or anthropic:MODEL")
    return replace(settings, redis=None)


def thorough(policy: Policy, **changes: object) -> Policy:
    """The policy with no sampling and no deadline that matters."""
    return policy.model_copy(update={"deadlines": PATIENT, "sample": 1.0, **changes})


def watching(policy: Policy, *, repairs: bool = False) -> Policy:
    """For replies that were delivered as they are: monitor mode, on every topic."""
    overrides = tuple(override.model_copy(update={"mode": None}) for override in policy.overrides)
    return thorough(policy, mode=Mode.MONITOR, overrides=overrides, fail="open", suggest_repairs=repairs)
