"""Who is calling, and what they may ask for with the operator's key."""

import hashlib
import hmac
from typing import Final

from aiohttp import web

from keepword.proxy.config import Config
from keepword.proxy.refusal import Refusal

CREDENTIAL_HEADERS: Final = ("authorization", "x-api-key", "api-key")
ANONYMOUS: Final = "anonymous"
_STATELESS: Final = frozenset(
    {"completions", "embeddings", "moderations", "count_tokens", "input_tokens"}
    | {"speech", "transcriptions", "translations", "generations"}
)


def identify(request: web.BaseRequest, config: Config) -> str:
    """The caller's tenant. Refuses a caller that may not use the proxy."""
    offered = [_token(value) for name in CREDENTIAL_HEADERS if (value := request.headers.get(name))]
    if config.client_keys:
        offered = [t for t in offered if any(hmac.compare_digest(t, key.encode()) for key in config.client_keys)]
        if not offered:
            raise Refusal(401, "invalid_api_key", "Keepword: the API key is not one of this proxy's client keys.")
    elif config.holds_key and "origin" in request.headers:
        # Any page open in a browser on this machine can post to loopback.
        raise Refusal(403, "origin_refused", "Keepword: a web page may use the upstream key only with a client key.")
    if config.tenant:
        return config.tenant
    # All of them count: Azure clients may send one placeholder bearer token beside their own keys.
    return hashlib.sha256(b"\n".join(sorted(set(offered)))).hexdigest()[:32] if offered else ANONYMOUS


def _token(value: str) -> bytes:
    scheme, _, token = value.partition(" ")
    return (token.strip() if scheme.lower() == "bearer" else value).encode(errors="surrogateescape")


def require_stateless(method: str, segments: tuple[str, ...]) -> None:
    """Under one upstream key, all clients would share the files, batches and responses that the provider stores."""
    if method == "POST" and segments[-1:] and segments[-1] in _STATELESS:
        return
    if method == "GET" and next((s for s in segments if s not in ("openai", "v1")), None) == "models":
        return
    raise Refusal(403, "path_refused", "Keepword: this path is not available with the proxy's own upstream key.")
