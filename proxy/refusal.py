"""Errors that the proxy answers with itself, in the shape of the caller's API."""

from typing import Any, Final

import orjson
from aiohttp import web

from keepword.core.errors import KeepwordError

_ANTHROPIC_TYPES: Final = {401: "authentication_error", 403: "permission_error", 413: "request_too_large"}


class Refusal(KeepwordError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code

    def body(self, *, anthropic: bool) -> dict[str, Any]:
        ours = self.status >= 500
        error = {"message": str(self), "type": "server_error" if ours else "invalid_request_error", "code": self.code}
        if not anthropic:
            return {"error": error | {"param": None}}
        kind = "api_error" if ours else _ANTHROPIC_TYPES.get(self.status, error["type"])
        return {"type": "error", "error": error | {"type": kind}}

    def response(self, *, anthropic: bool) -> web.Response:
        headers = {"x-should-retry": "false"} if self.status < 500 else {}
        body = orjson.dumps(self.body(anthropic=anthropic))
        return web.Response(status=self.status, body=body, headers=headers, content_type="application/json")


def blocked(message: str) -> Refusal:
    """A block in the error style. The SDKs do not retry a 400."""
    return Refusal(400, "keepword_blocked", message)


def upstream_broke() -> Refusal:
    return Refusal(502, "upstream_broke", "Keepword: the upstream's reply ended before it was complete.")
