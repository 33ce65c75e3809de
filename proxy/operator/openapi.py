"""The API's description, derived from its handlers so that the two cannot differ."""

import inspect
from collections.abc import Sequence
from typing import Any, get_args, get_origin

import msgspec

from keepword.proxy.operator.endpoints import JSON_LINES, Endpoint


class ErrorDetail(msgspec.Struct):
    code: str
    message: str


class Error(msgspec.Struct):
    error: ErrorDetail


def describe(endpoints: Sequence[Endpoint]) -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def schema(kind: Any) -> Any:
        (own,), parts = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
        schemas.update(parts)
        return own

    def content(kind: Any) -> dict[str, Any]:
        if get_origin(kind) is list:
            return {JSON_LINES: {"schema": schema(get_args(kind)[0])}}
        return {"application/json": {"schema": schema(kind)}}

    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        types = endpoint.types
        summary, _, description = (inspect.getdoc(endpoint.handler) or "").partition("\n\n")
        parameters = [
            {"name": name, "in": "path", "required": True, "schema": schema(kind)}
            for name, kind in types.items()
            if name not in ("query", "body", "return")
        ]
        for field in msgspec.structs.fields(types["query"]) if "query" in types else ():
            parameters.append({"name": field.encode_name, "in": "query", "schema": schema(field.type)})
        operation = {
            "operationId": endpoint.handler.__name__,
            "summary": summary,
            "description": description,
            "parameters": parameters,
            "responses": {
                "200": {"description": "Done.", "content": content(types["return"])},
                "default": {"description": "Refused. The message says why.", "content": content(Error)},
            },
        }
        if "body" in types:
            operation["requestBody"] = {"required": True, "content": content(types["body"])}
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "Keepword operator API", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
