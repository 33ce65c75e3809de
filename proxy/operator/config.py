"""The operator's settings."""

import logging
import secrets
import sys
from dataclasses import dataclass, field
from typing import Final
from urllib.parse import quote

from keepword.core.errors import InputError

log = logging.getLogger(__name__)

LOCAL_MB: Final = 10
"""About a fifth of the in-process store, which sessions' memory shares."""
REDIS_MB: Final = 64


@dataclass(frozen=True, kw_only=True)
class OperatorConfig:
    chosen_token: str | None = field(default=None, repr=False)
    random_token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    """Made here, so that all workers share it."""
    verdict_ttl: int | None = None
    """Seconds that a verdict is kept. Without it, the policy's `ttl`."""
    verdict_mb: int | None = None
    """MiB of verdicts' text that this process keeps in the store."""
    log_text: bool = False

    def __post_init__(self) -> None:
        if not (self.token and self.token.isascii() and self.token.isprintable() and " " not in self.token):
            raise InputError("--ops-token must be ASCII, not empty, and without spaces or line breaks")

    @property
    def token(self) -> str:
        return self.random_token if self.chosen_token is None else self.chosen_token

    def link(self, ops_url: str) -> str:
        """A browser sends no fragment to a server, so the token stays out of access logs."""
        return f"{ops_url}/#token={quote(self.token)}"

    def announce(self, ops_url: str) -> None:
        """A token never goes through logging, whose output is collected and kept."""
        if self.chosen_token:
            log.info("The console is at %s", ops_url)
        elif sys.stderr.isatty():
            print(f"The console is at {self.link(ops_url)}", file=sys.stderr)
        else:
            log.info("Set --ops-token to use the console at %s: a random token is shown only on a terminal", ops_url)
