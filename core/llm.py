"""What the firewall needs from an LLM. `keepword.core.providers` implements it on the official SDKs."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from msgspec import Struct


class Completion(Struct, frozen=True):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0


class LLM(Protocol):
    @property
    def name(self) -> str:
        """The model's name."""

    async def complete(self, system: str, user: str) -> Completion:
        """Answer one prompt, without retries. Raises `LLMError`, or `RateLimitedError` on a 429."""


Rewrite = Callable[[str], Awaitable[Completion]]
"""Ask the app's own model again: the caller's request, then this instruction as one more user message.

It may call no tool, and raises `LLMError` if the call fails or the answer does not fit the caller's schema.
"""
