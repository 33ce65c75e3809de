"""Runs converted models on ONNX Runtime. Nothing here imports torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final, Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from keepword.core.errors import ModelError

Vectors = NDArray[np.float32]
Text = str | tuple[str, str]

MODEL_FILE: Final = "model.onnx"
TOKENIZER_FILE: Final = "tokenizer.json"
BATCH_TOKENS: Final = 512
"""A larger batch is no faster on a CPU, and the runtime keeps the memory of the largest."""
PADDING_ALLOWANCE: Final = 1.25


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with the vectors, so that those of another model are never compared with ours."""

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text."""


class OnnxModel:
    """Maps texts, or pairs of texts, to rows of numbers. A row does not depend on the rest of its batch."""

    def __init__(self, name: str, folder: Path, threads: int) -> None:
        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the cores are shared with the app
        try:
            self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        except Exception as error:  # neither library has an error class of its own
            raise ModelError(f"cannot load {folder}: delete it and run `keepword models` ({error})") from error

    def __call__(self, texts: Sequence[Text]) -> Vectors:
        tokens = [self._encode(*(text if isinstance(text, tuple) else (text,))) for text in texts]
        order = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
        rows: dict[int, Vectors] = {}
        batch: list[int] = []
        for index in order:
            width = len(tokens[index])
            if batch and (width * len(batch) >= BATCH_TOKENS or width > PADDING_ALLOWANCE * len(tokens[batch[0]])):
                rows.update(zip(batch, self._run([tokens[i] for i in batch]), strict=True))
                batch = []
            batch.append(index)
        if batch:
            rows.update(zip(batch, self._run([tokens[i] for i in batch]), strict=True))
        return np.array([rows[index] for index in range(len(texts))], dtype=np.float32)

    def _encode(self, first: str, second: str | None = None) -> list[int]:
        first, second = _encodable(first), second and _encodable(second)
        ids: list[int] = self._tokenizer.encode(first, second).ids
        return ids

    def _run(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(1, len(batch[-1]))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        output: Vectors = self._session.run(None, {"input_ids": ids, "attention_mask": mask})[0]
        return output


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
    result: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return result


def _encodable(text: str) -> str:
    """Without lone surrogates, which the tokenizer rejects."""
    return text.encode(errors="replace").decode()
