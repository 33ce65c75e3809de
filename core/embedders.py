"""The embedders that need no transformer in this process."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Final, Protocol

import numpy as np

from keepword.core.errors import ModelError
from keepword.core.runtime import WORDS_FILE, Tokens, Vectors, loading

TUNING_FILE: Final = "tuned_words.npz"


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with the vectors, so that those of another model are never compared with ours."""

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text."""


class Vocabulary:
    """The int8 table with which a sentence model starts: a row for each word, or piece of one."""

    CACHED_WORDS: Final = 1 << 14
    _WORD: Final = re.compile(r"\w{1,40}")

    def __init__(self, folder: Path) -> None:
        with loading(folder), np.load(folder / WORDS_FILE) as table:
            self.rows, self.scales = table["rows"], table["scales"]
        tokens = Tokens(folder)
        self._pieces = lru_cache(self.CACHED_WORDS)(lambda word: tokens(word, marks=False))

    def ids(self, text: str) -> list[int]:
        return [piece for word in self._WORD.findall(text.lower()) for piece in self._pieces(word)]


class WordVectors:
    """A text as a weighted sum of its words, which takes microseconds. `training/words.py` writes the `tuning`."""

    WIDTH: Final = 128

    def __init__(self, vocabulary: Vocabulary, tuning: Path) -> None:
        self.name = f"words:{hashlib.sha256(tuning.read_bytes()).hexdigest()[:12]}"
        self._vocabulary = vocabulary
        with np.load(tuning) as tuned:
            self._weights, self._projection = (
                vocabulary.scales * tuned["weights"],
                tuned["projection"].astype(np.float32),
            )

    def __call__(self, texts: Sequence[str]) -> Vectors:
        sums = np.empty((len(texts), self.WIDTH), np.float32)
        for row, text in enumerate(texts):  # one by one, so that a vector does not depend on its batch
            ids = np.array(self._vocabulary.ids(text), np.intp)
            sums[row] = self._weights[ids] @ self._vocabulary.rows[ids].astype(np.float32) @ self._projection
        return unit(sums)


class Joined:
    """Two embedders side by side, so that a cosine is the mean of theirs."""

    def __init__(self, first: Embedder, second: Embedder) -> None:
        self.name = f"{first.name}+{second.name}"
        self._parts = first, second

    def __call__(self, texts: Sequence[str]) -> Vectors:
        return unit(np.hstack([embed(texts) for embed in self._parts]))


class EndpointEmbedder:
    """An OpenAI-compatible embeddings endpoint."""

    MAX_INPUTS: Final = 256
    TIMEOUT_SECONDS: Final = 10

    def __init__(self, model: str, url: str | None, api_key: str) -> None:
        import openai

        self.name = f"openai:{model}"
        self._model = model
        self._client = openai.OpenAI(base_url=url, api_key=api_key, timeout=self.TIMEOUT_SECONDS, max_retries=0)

    def __call__(self, texts: Sequence[str]) -> Vectors:
        import openai

        rows = []
        try:
            for start in range(0, len(texts), self.MAX_INPUTS):
                inputs = [text or " " for text in texts[start : start + self.MAX_INPUTS]]
                answer = self._client.embeddings.create(model=self._model, input=inputs)
                rows += [item.embedding for item in sorted(answer.data, key=lambda item: item.index)]
        except openai.OpenAIError as error:
            raise ModelError(
                f"the embeddings endpoint {self._client.base_url} failed: {type(error).__name__}"
            ) from None
        return unit(np.array(rows, dtype=np.float32))


def unit(vectors: Vectors) -> Vectors:
    result: Vectors = vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-18)[..., None]
    return result
