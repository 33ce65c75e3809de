"""Turns typed methods into routes. Every route made here needs the token."""

import hmac
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final

import msgspec
from aiohttp import web

from keepword.core.errors import InputError, StoreError
from keepword.proxy.config import MIB
from keepword.proxy.payload import MAX_DEPTH, parse
from keepword.proxy.refusal import Refusal

PRIVATE: Final = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
JSON_LINES: Final = "application/x-ndjson"


@dataclass(frozen=True)
class Endpoint:
    """A handler's `query` and `body` parameters are structs, and its others come from the path.

    It returns a struct, which is sent as JSON, or a list of them, which is sent as JSON Lines.
    """

    method: str
    path: str
    handler: Callable[..., Awaitable[Any]]

    @cached_property
    def types(self) -> dict[str, Any]:
        return inspect.get_annotations(self.handler)

    def route(self, token: str, max_body_mb: int) -> web.RouteDef:
        async def handle(request: web.Request) -> web.Response:
            try:
                _authorise(request, token)
                response = _encode(await self._call(request, max_body_mb))
            except Refusal as refusal:
                response = refusal.response(anthropic=False)
            if response.status == 401:
                response.headers["www-authenticate"] = "Bearer"
            response.headers.update(PRIVATE)
            return response

        path = self.path.replace("{session}", "{session:.+}")  # an id may hold a slash or a brace
        return web.route(self.method, path, handle)

    async def _call(self, request: web.Request, max_body_mb: int) -> object:
        arguments: dict[str, object] = dict(request.match_info)
        try:
            if "query" in self.types:
                arguments["query"] = _read_query(request, self.types["query"])
            if "body" in self.types:
                arguments["body"] = msgspec.convert(await _read_body(request, max_body_mb), self.types["body"])
            return await self.handler(**arguments)
        except (msgspec.ValidationError, InputError) as error:
            raise Refusal(400, "invalid_request", str(error)) from None
        except StoreError as error:
            raise Refusal(503, "store_unavailable", f"{error}. Try again.") from None


def _authorise(request: web.Request, token: str) -> None:
    scheme, _, offered = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(offered.strip().encode(errors="replace"), token.encode()):
        raise Refusal(401, "invalid_token", "Send the proxy's --ops-token as `Authorization: Bearer TOKEN`.")


def _read_query(request: web.Request, kind: type[msgspec.Struct]) -> object:
    """A list is written with commas, or by repeating its name."""
    lists = {field.encode_name for field in msgspec.structs.fields(kind) if field.default == ()}
    query = request.query
    values = {name: ",".join(query.getall(name)).split(",") if name in lists else query[name] for name in query}
    return msgspec.convert(values, kind, strict=False)


async def _read_body(request: web.Request, max_mb: int) -> object:
    try:
        body = parse(await request.clone(client_max_size=max_mb * MIB).read())
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(413, "request_too_large", f"The request is over {max_mb} MiB (--max-body-mb).") from None
    if body is None:
        raise Refusal(400, "invalid_json", f"The body must be a JSON object, nested less than {MAX_DEPTH} levels deep.")
    return body


def _encode(result: object) -> web.Response:
    if isinstance(result, list):
        return web.Response(body=msgspec.json.Encoder().encode_lines(result), content_type=JSON_LINES)
    return web.Response(body=msgspec.json.encode(result), content_type="application/json")
