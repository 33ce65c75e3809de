"""The two listening sockets. They are bound before the models load, and `--workers` share them."""

import os
import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Final, NamedTuple

from yarl import URL

from keepword.core.errors import InputError
from keepword.proxy.config import Config

BACKLOG: Final = 2048
"""Connections that may wait to be accepted. A burst overflows aiohttp's 128."""
SPARE_FILES: Final = 1024
"""For Redis, our own LLM calls, the operators and idle connections."""


@dataclass(frozen=True)
class Stopping:
    linger_seconds: float = 0.0
    """How long new connections are still accepted once we are unready, for load balancers to notice."""
    drain_seconds: float = 60.0
    """How long open requests may then take to finish."""


class Sockets(NamedTuple):
    clients: socket.socket
    ops: socket.socket


@contextmanager
def bound(config: Config) -> Iterator[Sockets]:
    _allow_files(2 * config.max_requests + SPARE_FILES)
    with (
        _bind(config.host, config.port, "--port") as clients,
        _bind(config.ops_host, config.ops_port, "--ops-port") as ops,
    ):
        yield Sockets(clients, ops)


def url_of(listener: socket.socket, host: str) -> str:
    return str(URL.build(scheme="http", host=host, port=listener.getsockname()[1]))


def _bind(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else "unknown host"
        raise InputError(f"cannot listen on {host}:{port} ({why}): change {flag} or its host") from error


def _allow_files(wanted: int) -> None:
    """A shell's usual limit of 1,024 would end at about 500 streams."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < wanted:
        with suppress(ValueError, OSError):
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
