"""Errors, named for whose fault they are. Their messages are fit to show and hold no conversation text."""


class KeepwordError(Exception):
    """The base of every error that Keepword raises on purpose."""


class InputError(KeepwordError, ValueError):
    """A flag, file or request is wrong. The message says how to fix it."""


class ModelError(KeepwordError):
    """A local model or the embeddings endpoint could not be loaded or run."""


class StoreError(KeepwordError):
    """The store did not answer in time, or refused."""


class LLMError(KeepwordError):
    """An LLM call of our own failed, or its answer was unusable."""


class RateLimitedError(LLMError):
    """The LLM's provider answered 429."""

    def __init__(self, retry_after: float | None = None) -> None:
        super().__init__("the LLM's provider is limiting our rate")
        self.retry_after = retry_after
