"""JSON from the wire, where any value may have any type."""

import json
from typing import Any, Final

import orjson

Json = dict[str, Any]
MAX_DEPTH: Final = 1024
"""orjson's own bound on nesting."""


def parse(data: bytes) -> Json | None:
    """The JSON object in `data`, or None."""
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError:
        # Python's clients and servers also accept half a surrogate pair and -Infinity, so these must not hide a text.
        try:
            lenient = json.loads(data.decode("utf-8-sig", "replace"), parse_constant=lambda _: None)
            value = orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict) else None


def obj(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objs(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def integer(value: object) -> int:
    return value if isinstance(value, int) else 0


def without(value: Json, *keys: str) -> Json:
    return {key: item for key, item in value.items() if key not in keys}
