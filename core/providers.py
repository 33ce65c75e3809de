"""`keepword.core.llm.LLM` on the official `openai` and `anthropic` SDKs.

An SDK takes a second to import, so it is loaded in a thread by the first call that needs it. Requests hold only the
parameters that every model accepts: reasoning models refuse `temperature`, and servers disagree on token limits.
"""

import asyncio
import importlib
import os
from collections.abc import Mapping
from contextlib import suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, ClassVar, Final

from yarl import URL

from keepword.core.conversation import content_text
from keepword.core.errors import InputError, LLMError, RateLimitedError
from keepword.core.llm import Completion

MAX_OUTPUT_TOKENS: Final = 4096
"""Anthropic requires a limit, and all of its models accept this one."""
_CLIENTS: Final = {"openai": "AsyncOpenAI", "anthropic": "AsyncAnthropic"}
_HARMLESS_DEFAULTS: Final = frozenset({"accept", "content-type", "user-agent", "anthropic-version"})


class Connection:
    """One SDK client, and so one connection pool, that any number of `ProviderLLM`s may share."""

    def __init__(self, sdk: str, *, ambient: bool = False) -> None:
        """Only an `ambient` connection sends the headers that the SDK takes from our own environment."""
        self._name = sdk
        self._ambient = ambient
        self._loading: asyncio.Task[tuple[Any, Any]] | None = None

    def _load(self) -> tuple[Any, Any]:
        sdk = importlib.import_module(self._name)
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=()))  # callers share this client
        http = sdk.DefaultAsyncHttpxClient(cookies=no_cookies)
        return sdk, getattr(sdk, _CLIENTS[self._name])(api_key="unused", max_retries=0, http_client=http)

    async def post(self, url: URL, headers: Mapping[str, str], body: Mapping[str, Any]) -> Any:
        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(self._load))
        sdk, client = await asyncio.shield(self._loading)
        defaults = () if self._ambient else client.default_headers
        dropped = {"authorization", "x-api-key", *map(str.lower, defaults)} - _HARMLESS_DEFAULTS
        sent = dict.fromkeys(dropped, sdk.Omit()) | {name.lower(): value for name, value in headers.items()}
        options = {"headers": sent, "params": dict(url.query), "follow_redirects": False}
        # No error is chained: the SDKs' messages quote the provider's, which may quote the prompt or the key.
        try:
            return await client.post(str(url.with_query(None)), cast_to=object, body=body, options=options)
        except sdk.RateLimitError as error:
            raise RateLimitedError(retry_after(error.response.headers)) from None
        except sdk.APIStatusError as error:
            raise LLMError(f"the LLM's provider answered {error.status_code}") from None
        except (sdk.APIError, ValueError) as error:
            raise LLMError(f"the call to the LLM's provider failed: {type(error).__name__}") from None

    async def aclose(self) -> None:
        if self._loading:
            _, client = await self._loading
            await client.close()


def retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    return None


class ProviderLLM:
    """One model at one endpoint. `headers` holds the credential, if there is one. Building it costs nothing."""

    sdk: ClassVar[str]

    def __init__(self, connection: Connection, name: str, url: URL, headers: Mapping[str, str]) -> None:
        self.name = name
        self._connection = connection
        self._url = url
        self._headers = headers

    async def complete(self, system: str, user: str) -> Completion:
        body = {"model": self.name, **self._prompt(system, user)}
        answer = await self._connection.post(self._url, self._headers, body)
        try:
            text = self._text(answer)
            usage = read_usage(answer)
        except (LookupError, TypeError, AttributeError, InputError):
            raise LLMError("the LLM's answer is not in its API's shape") from None
        if not text or not isinstance(text, str):
            raise LLMError("the LLM's answer holds no text")
        return Completion(text, *usage)

    async def aclose(self) -> None:
        await self._connection.aclose()

    def _prompt(self, system: str, user: str) -> dict[str, Any]:
        raise NotImplementedError

    def _text(self, answer: Any) -> object:
        raise NotImplementedError


def read_usage(answer: Mapping[str, Any]) -> tuple[int, int]:
    """The input and output tokens of an answer from any of the three APIs."""
    usage = answer.get("usage") or {}
    return (
        usage.get("input_tokens") or usage.get("prompt_tokens") or 0,
        usage.get("output_tokens") or usage.get("completion_tokens") or 0,
    )


class OpenAIChat(ProviderLLM):
    sdk = "openai"

    def _prompt(self, system: str, user: str) -> dict[str, Any]:
        return {"messages": [{"role": "system", "content": system}, {"role": "user", "content": user}]}

    def _text(self, answer: Any) -> object:
        return content_text(answer["choices"][0]["message"]["content"])


class OpenAIResponses(ProviderLLM):
    sdk = "openai"

    def _prompt(self, system: str, user: str) -> dict[str, Any]:
        return {"instructions": system, "input": user, "store": False}

    def _text(self, answer: Any) -> object:
        return "".join(content_text(item["content"]) for item in answer["output"] if item["type"] == "message")


class AnthropicMessages(ProviderLLM):
    sdk = "anthropic"

    def _prompt(self, system: str, user: str) -> dict[str, Any]:
        return {"system": system, "messages": [{"role": "user", "content": user}], "max_tokens": MAX_OUTPUT_TOKENS}

    def _text(self, answer: Any) -> object:
        return content_text(answer["content"])


def named_llm(spec: str, url: str | None) -> ProviderLLM:
    """The LLM called `openai:MODEL` or `anthropic:MODEL`, at `url` (as its SDK's `base_url`) or at its provider."""
    provider, _, model = spec.partition(":")
    if provider not in _CLIENTS or not model:
        raise InputError(f"{spec!r} names no LLM: write openai:MODEL or anthropic:MODEL")
    env = os.environ
    official = "https://api.openai.com/v1" if provider == "openai" else "https://api.anthropic.com"
    base = http_url(url or env.get(f"{provider.upper()}_BASE_URL") or official, "the LLM's URL")
    azure = provider == "openai" and ("api-version" in base.query or (base.host or "").endswith(".azure.com"))
    variable = "AZURE_OPENAI_API_KEY" if azure else f"{provider.upper()}_API_KEY"
    headers = {}
    if azure and (key := env.get(variable) or env.get("OPENAI_API_KEY")):
        headers["api-key"] = key
    elif provider == "openai" and (key := env.get(variable)):
        headers["authorization"] = f"Bearer {key}"
    elif key := env.get(variable):
        headers["x-api-key"] = key
    elif provider == "anthropic" and (key := env.get("ANTHROPIC_AUTH_TOKEN")):
        headers["authorization"] = f"Bearer {key}"
    elif azure or base.host == URL(official).host:
        raise InputError(f"{spec} needs a key: set {variable}, or give the URL of a server that needs none")
    kind, path = (OpenAIChat, "chat/completions") if provider == "openai" else (AnthropicMessages, "v1/messages")
    return kind(Connection(provider, ambient=True), model, (base / path).with_query(base.query), headers)


def http_url(text: str, what: str) -> URL:
    with suppress(ValueError):
        if (url := URL(text)).scheme in ("http", "https") and url.host:
            return url
    raise InputError(f"{what} must start with http:// or https://, as in https://api.openai.com/v1")
