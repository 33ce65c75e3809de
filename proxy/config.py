"""How the proxy listens, where it sends traffic and what it refuses."""

import ipaddress
from dataclasses import dataclass, field
from typing import Final

from keepword.core.errors import InputError

MIB: Final = 2**20


@dataclass(frozen=True, kw_only=True)
class Config:
    upstream: str | None = None
    anthropic_upstream: str | None = None
    host: str = "127.0.0.1"
    port: int = 4100
    ops_host: str = "127.0.0.1"
    ops_port: int = 4101

    upstream_key: str | None = field(default=None, repr=False)
    anthropic_upstream_key: str | None = field(default=None, repr=False)
    client_keys: tuple[str, ...] = field(default=(), repr=False)
    tenant: str | None = None
    """One namespace for all callers, in place of one for each credential."""
    session_headers: tuple[str, ...] = ()
    session_fields: tuple[str, ...] = ()

    max_body_mb: int = 64
    """Of a checked request or a plain reply, once decoded. Providers accept 32 to 50 MB."""
    max_messages: int = 100_000
    """Anthropic's own limit, and far more than fit any model's context."""
    max_held_mb: int = 32
    """Of one stream's events that await a verdict: about 128,000 tokens at one event a token."""
    max_requests: int = 4096
    """Open at once. Each takes two sockets."""
    ping_seconds: float = 10.0
    """Silence after which a stream gets a keep-alive. Load balancers give up after 30 to 60 s."""

    def __post_init__(self) -> None:
        if problems := self._problems():
            raise InputError("; ".join(problems))

    def _problems(self) -> list[str]:
        problems = []
        if not (self.upstream or self.anthropic_upstream):
            problems.append("give --upstream, your SDK's base_url, as in --upstream https://api.openai.com/v1")
        for flag, url, key in (
            ("--upstream", self.upstream, self.upstream_key),
            ("--anthropic-upstream", self.anthropic_upstream, self.anthropic_upstream_key),
        ):
            if url and url.rstrip("/").endswith(("/chat/completions", "/responses", "/v1/messages")):
                problems.append(
                    f"{flag} is your SDK's base_url: leave off the endpoint, as in https://api.openai.com/v1"
                )
            if key and not url:
                problems.append(f"{flag}-key needs {flag}")
            if key and not (key.isascii() and key.isprintable()):
                problems.append(f"{flag}-key holds a line break or another character that no key has")
        if self.holds_key and not self.client_keys and not is_loopback(self.host):
            problems.append(f"anyone who reaches {self.host} could spend the upstream key: add --client-key")
        if not all(self.client_keys):
            problems.append("--client-key must not be empty")
        if self.port == self.ops_port != 0:
            problems.append("--port and --ops-port must differ")
        return problems

    @property
    def holds_key(self) -> bool:
        return bool(self.upstream_key or self.anthropic_upstream_key)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
