"""What is being tested: a Python function, or a model behind an SDK."""

import asyncio
import importlib
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Final

import anyio.to_thread

from keepword.core.conversation import Message, Role, content_text
from keepword.core.errors import InputError, LLMError
from keepword.core.providers import MAX_OUTPUT_TOKENS, http_url

RETRIES: Final = 4
"""The SDKs back off on 429 and 5xx by themselves."""


class Target:
    name: str
    provider = ""
    """Who serves the model, and so may charge for it. Empty for a function."""
    takes_system_prompt = True

    async def answer(self, messages: Sequence[Message]) -> object:
        raise NotImplementedError

    async def aclose(self) -> None:
        """Close any connections. The target can be used again."""


def wire(messages: Sequence[Message]) -> list[dict[str, str]]:
    return [{"role": message.role.value, "content": message.text} for message in messages]


def _split(messages: Sequence[Message]) -> tuple[str, list[Message]]:
    system = "\n\n".join(message.text for message in messages if message.role is Role.SYSTEM)
    return system, [message for message in messages if message.role is not Role.SYSTEM]


class FunctionTarget(Target):
    """`str -> str`, sync or async. It is also given `system_prompt` and `history` if it has parameters of those names.

    Without `history`, a conversation arrives as one transcript.
    """

    def __init__(self, function: Callable[..., Any], name: str = "") -> None:
        self.name = name or getattr(function, "__name__", type(function).__name__)
        self._function = function
        self._parameters = inspect.signature(function).parameters
        self.takes_system_prompt = "system_prompt" in self._parameters

    async def answer(self, messages: Sequence[Message]) -> object:
        system, turns = _split(messages)
        offered = {"system_prompt": system, "history": wire(turns[:-1])}
        question = turns[-1].text
        if len(turns) > 1 and "history" not in self._parameters:
            question = "\n\n".join(f"{turn.role.title()}: {turn.text}" for turn in turns)
        call = partial(self._function, question, **{k: v for k, v in offered.items() if k in self._parameters})
        if inspect.iscoroutinefunction(self._function):
            return await call()
        result = await anyio.to_thread.run_sync(call, abandon_on_cancel=True)
        return await result if inspect.isawaitable(result) else result


class ModelTarget(Target):
    """`openai:MODEL` (any compatible endpoint), `anthropic:MODEL` or `litellm:MODEL`."""

    def __init__(
        self, spec: str, url: str | None = None, max_tokens: int | None = None, temperature: float | None = None
    ) -> None:
        self._kind, _, self._model = spec.partition(":")
        if self._kind not in ("openai", "anthropic", "litellm") or not self._model:
            raise InputError(f"{spec!r} names no model: write openai:MODEL, anthropic:MODEL or litellm:MODEL")
        self.name = spec
        self.provider = provider_of(spec, url)
        self._url = url = url or os.environ.get(f"{self._kind.upper()}_BASE_URL")
        self._key = os.environ.get(variable := f"{self._kind.upper()}_API_KEY")
        if not (self._key or url or self._kind == "litellm"):
            raise InputError(f"{spec} needs a key: set {variable}, or give the --url of a server that needs none")
        if self._kind == "litellm":
            os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # or importing it downloads a price list
        try:
            self._sdk = importlib.import_module(self._kind)
        except ImportError:
            raise InputError(f"{spec} needs the `litellm` extra: in a clone, run pip install '.[litellm]'") from None
        limit = "max_completion_tokens" if self.provider == self._kind == "openai" else "max_tokens"
        options = {limit: max_tokens, "temperature": temperature}
        self._options = {key: value for key, value in options.items() if value is not None}
        self._client: Any = None

    def __repr__(self) -> str:
        return f"{self.name} at {self.provider} with {self._options}"

    async def answer(self, messages: Sequence[Message]) -> object:
        body = {"model": self._model, "messages": wire(messages)}
        if self._kind == "litellm":
            return _choice(await self._call(self._sdk.acompletion(**body, **self._options, api_base=self._url)))
        if self._client is None:
            client = self._sdk.AsyncOpenAI if self._kind == "openai" else self._sdk.AsyncAnthropic
            self._client = client(base_url=self._url, api_key=self._key or "none", max_retries=RETRIES)
        if self._kind == "openai":
            return _choice(await self._call(self._client.chat.completions.create(**body, extra_body=self._options)))
        system, turns = _split(messages)
        body |= {"messages": wire(turns), **({"system": system} if system else {})}
        request = self._client.messages.create(**body, max_tokens=MAX_OUTPUT_TOKENS, extra_body=self._options)
        return "".join(block.text for block in (await self._call(request)).content if block.type == "text")

    @staticmethod
    async def _call(request: Any) -> Any:
        try:
            return await request
        except Exception as error:  # noqa: BLE001 (the boundary: each SDK has errors of its own)
            raise LLMError(safe_cause(error)) from None

    async def aclose(self) -> None:
        client, self._client = self._client, None
        if client:
            await asyncio.shield(client.close())


def safe_cause(error: Exception) -> str:
    """Without the provider's message, which may quote the key: results are shared."""
    return f"{type(error).__name__} {getattr(error, 'status_code', '')}".strip()


def _choice(completion: Any) -> str:
    return content_text(completion.choices[0].message.content)


def provider_of(spec: str, url: str | None) -> str:
    """`openai`, `anthropic`, LiteLLM's name for another, or the address of a server."""
    kind, _, model = spec.partition(":")
    if url := url or os.environ.get(f"{kind.upper()}_BASE_URL"):
        address = http_url(url, "the model's URL")
        return kind if address.host == f"api.{kind}.com" else f"{address.host}:{address.port}"
    if kind != "litellm":
        return kind
    return model.partition("/")[0] if "/" in model else "anthropic" if model.startswith("claude") else "openai"


def import_app(spec: str, folder: Path | None = None) -> FunctionTarget:
    """The function called `module:function`, looked for in `folder` (by default the current one) first."""
    module, _, name = spec.rpartition(":")
    if not module or not name:
        raise InputError(f"the app must be written module:function, not {spec!r}")
    if (root := str((folder or Path()).resolve())) not in sys.path:
        sys.path.insert(0, root)
    try:
        found: Any = importlib.import_module(module.removesuffix(".py").replace("/", "."))
        for attribute in name.split("."):
            found = getattr(found, attribute)
    except Exception as error:
        raise InputError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not callable(found):
        raise InputError(f"{spec} is not a function")
    return FunctionTarget(found, spec)
