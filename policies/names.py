"""The names of packs, techniques and the like, as people type them."""

import difflib
from collections.abc import Collection, Iterable

from keepword.core.errors import InputError


def normal(name: object) -> str:
    """`Real-Estate` and `real estate` are `real_estate`."""
    return str(name).strip().lower().replace("-", "_").replace(" ", "_")


def split_names(items: Iterable[str]) -> list[str]:
    """Each name once. An item may hold several, with commas."""
    return list(dict.fromkeys(filter(None, (normal(part) for item in items for part in item.split(",")))))


def require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"there is no {kind} called {name!r}: {suggest(name, known)}")


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = list(known)
    close = difflib.get_close_matches(name.lower(), names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names)}"
