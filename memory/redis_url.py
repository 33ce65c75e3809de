"""Reads `--redis`: one server, a Sentinel service or a Cluster. No message repeats the URL, with its password."""

import os
import ssl
from dataclasses import dataclass, field
from typing import Final, Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from keepword.core.errors import InputError

Kind = Literal["server", "sentinel", "cluster"]

_SCHEMES: Final[dict[str, Kind]] = {
    "redis": "server",
    "rediss": "server",
    "unix": "server",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
}
_FILES: Final = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_OPTIONS: Final = (*_FILES, "ssl_check_hostname", "sentinel_username", "sentinel_password", "db")
_FORMS: Final = (
    "--redis takes redis://HOST:PORT/DB, redis+sentinel://HOST:PORT,HOST:PORT/SERVICE or "
    "redis+cluster://HOST:PORT,HOST:PORT (rediss for TLS), with any of @ / ? # in a password percent-encoded"
)


@dataclass(frozen=True, kw_only=True)
class Address:
    kind: Kind
    nodes: tuple[tuple[str, int], ...]
    socket: str | None
    service: str
    db: int
    tls: dict[str, str | bool]
    login: dict[str, str | None] = field(repr=False)
    sentinel_login: dict[str, str | None] = field(repr=False)

    def __str__(self) -> str:
        return self.socket or ",".join(f"{host}:{port}" for host, port in self.nodes)


def parse(url: str) -> Address:
    try:
        return _parse(url.strip())
    except InputError:
        raise
    except (KeyError, ValueError):
        raise InputError(_FORMS) from None


def _parse(url: str) -> Address:
    parts = urlsplit(url)
    kind, is_socket = _SCHEMES[parts.scheme], parts.scheme == "unix"
    options = dict(parse_qsl(parts.query.replace("+", "%2B"), strict_parsing=True))
    path = [] if is_socket else [unquote(part) for part in parts.path.split("/") if part]
    service = path.pop(0) if kind == "sentinel" and path else ""
    db = int(path.pop() if path else options.get("db", 0))
    hosts = [] if is_socket else [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    nodes = tuple((host.hostname or "", host.port or (26379 if kind == "sentinel" else 6379)) for host in hosts)
    if path or parts.fragment or db < 0 or not all(host for host, _ in nodes) or (kind == "server" and len(nodes) > 1):
        raise ValueError
    if is_socket and not parts.path:
        raise InputError("--redis must name the socket, as in unix:///run/redis.sock")
    if not options.keys() <= set(_OPTIONS):
        raise InputError(f"--redis takes no options but {', '.join(_OPTIONS)}")
    if kind == "sentinel" and not service:
        raise InputError("--redis must name the Sentinel service, as in redis+sentinel://HOST:26379/mymaster")
    if kind == "cluster" and db:
        raise InputError("--redis names a database, and a Cluster has only database 0")
    return Address(
        kind=kind,
        nodes=nodes,
        socket=unquote(parts.path) if is_socket else None,
        service=service,
        db=db,
        tls=_tls(parts.scheme, options),
        login={
            "username": unquote(parts.username or "") or None,
            "password": unquote(parts.password or "") or os.environ.get("KEEPWORD_REDIS_PASSWORD") or None,
        },
        sentinel_login={
            "username": options.get("sentinel_username"),
            "password": options.get("sentinel_password") or os.environ.get("KEEPWORD_SENTINEL_PASSWORD") or None,
        },
    )


def _tls(scheme: str, options: dict[str, str]) -> dict[str, str | bool]:
    if not scheme.startswith("rediss"):
        if any(name.startswith("ssl_") for name in options):
            raise InputError("--redis has ssl_ options, but would not use TLS: start it with rediss")
        return {}
    files: dict[str, str] = {name: options[name] for name in _FILES if name in options}
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if "ssl_ca_certs" in files:
            context.load_verify_locations(files["ssl_ca_certs"])
        if "ssl_certfile" in files:
            context.load_cert_chain(files["ssl_certfile"], files.get("ssl_keyfile"))
    except OSError as error:
        raise InputError(f"--redis: cannot load {' or '.join(files.values())} ({error.strerror})") from None
    return {"ssl": True, "ssl_check_hostname": options.get("ssl_check_hostname", "").lower() != "false", **files}
