"""The operator's settings."""

import secrets
from dataclasses import dataclass, field
from typing import Final

from keepword.core.errors import InputError

LOCAL_MB: Final = 10
"""About a fifth of the in-process store, which sessions' memory shares."""
REDIS_MB: Final = 64


@dataclass(frozen=True, kw_only=True)
class OperatorConfig:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    verdict_ttl: int | None = None
    """Seconds that a verdict is kept. Without it, the policy's `ttl`."""
    verdict_mb: int | None = None
    """MiB of verdicts' text that this process keeps in the store."""

    def __post_init__(self) -> None:
        if not (self.token and self.token.isascii() and self.token.isprintable() and " " not in self.token):
            raise InputError("--ops-token must be ASCII, not empty, and without spaces or line breaks")
