"""The LLM calls that we make in the caller's name: the upstream judge and the repair."""

import asyncio
from typing import Final

from keepword.core.errors import LLMError
from keepword.core.llm import Completion
from keepword.core.providers import Connection, read_usage
from keepword.proxy.dialects.base import Dialect
from keepword.proxy.payload import Json, obj, parse
from keepword.proxy.upstream import Target

_OF_THAT_REQUEST: Final = ("content-", "accept", "idempotency-key", "x-stainless-", "x-request-id")
"""Headers that describe the caller's own request, and would be wrong on another."""


class OwnCalls:
    """An `LLM` for the judge and a `Rewrite`, with the caller's model, URL and credential."""

    def __init__(self, connection: Connection, dialect: Dialect, target: Target) -> None:
        self.name = dialect.model
        self._connection = connection
        self._dialect = dialect
        self._target = target

    @property
    def _headers(self) -> dict[str, str]:
        return {k: v for k, v in self._target.headers.items() if not k.lower().startswith(_OF_THAT_REQUEST)}

    async def complete(self, system: str, user: str) -> Completion:
        llm = self._dialect.llm(self._connection, self.name, self._target.url, self._headers)
        return await llm.complete(system, user)

    async def rewrite(self, instruction: str) -> Completion:
        request = self._dialect.repair_request(instruction)
        answer = obj(await self._connection.post(self._target.url, self._headers, request))
        choice = next(iter(self._dialect.choices(answer)), None)
        if choice is None or not choice.text.strip() or choice.calls_tools or choice.truncated:
            raise LLMError("the repair is empty, cut short or calls a tool")
        schema = self._dialect.schema
        if schema is not None and not await asyncio.to_thread(_fits, choice.text, schema):
            raise LLMError("the repair does not fit the caller's schema")
        return Completion(choice.text, *read_usage(answer))


def _fits(text: str, schema: Json) -> bool:
    import jsonschema  # slow to import, and seldom needed
    import referencing.exceptions

    if (wrapped := parse(b'{"value":%b}' % text.encode())) is None or len(wrapped) != 1:
        return False
    try:
        # With an empty registry, a `$ref` to a URL is never fetched.
        jsonschema.validate(wrapped["value"], schema, registry=referencing.Registry())
    except (jsonschema.ValidationError, jsonschema.SchemaError, referencing.exceptions.Unresolvable, RecursionError):
        return False
    return True
