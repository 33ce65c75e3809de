"""What all requests share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from keepword.core.providers import Connection
from keepword.firewall import Engine
from keepword.policies.schema import Policy
from keepword.proxy.config import Config
from keepword.proxy.events import Observer
from keepword.proxy.tasks import Tasks
from keepword.proxy.upstream import Pool

PolicyFor = Callable[[str, str], Policy]
"""Given a request's model and tenant, its policy. Asked once a request."""


@dataclass(frozen=True)
class Services:
    config: Config
    engine: Engine
    policy_for: PolicyFor
    observers: Sequence[Observer]
    tasks: Tasks = field(default_factory=Tasks)
    pool: Pool = field(default_factory=Pool)
    sdks: dict[str, Connection] = field(default_factory=lambda: {n: Connection(n) for n in ("openai", "anthropic")})
