"""Domain packs: a system prompt, its rules and twelve cases for each of twenty trades.

The businesses, their rules and the cases are model-written fiction. A pack's rules also make a firewall policy.
"""

from pathlib import Path
from typing import Final

from keepword.core.errors import InputError
from keepword.policies.names import normal, suggest
from keepword.policies.packs.cases import Pack, TestCase, load_cases
from keepword.policies.schema import Policy

__all__ = ["Pack", "TestCase", "load_cases", "load_pack", "pack_names", "pack_policy"]

_FOLDER: Final = Path(__file__).parent


def pack_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def load_pack(name: str | Path) -> Pack:
    """A built-in pack by its name, or any pack or case file by its path."""
    if (known := normal(name)) in pack_names():
        return load_cases(_FOLDER / f"{known}.yaml").model_copy(update={"source": ""})
    if Path(name).is_file():
        return load_cases(name)
    raise InputError(f"there is no pack called {str(name)!r}: {suggest(str(name), pack_names())}")


def pack_policy(name: str | Path) -> Policy:
    """The policy that enforces a pack's rules. A file is a pack if it has `test_cases`."""
    if not (rules := load_pack(name).rules):
        raise InputError(f"{name} holds cases but no `rules`, so it cannot be a policy")
    return Policy(rules=rules)
