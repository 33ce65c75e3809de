"""Runs converted models on ONNX Runtime. Nothing here imports torch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from keepword.core.conversation import encodable
from keepword.core.errors import ModelError

Vectors = NDArray[np.float32]

MODEL_FILE: Final = "model.onnx"
TOKENIZER_FILE: Final = "tokenizer.json"
PRODUCT_FILE: Final = "product.onnx"
WORDS_FILE: Final = "words.npz"
BATCH_TOKENS: Final = 512
"""A larger batch is no faster on a CPU, and the runtime keeps the memory of the largest."""
PADDING_ALLOWANCE: Final = 1.25


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the libraries have no error classes of their own
        raise ModelError(f"cannot load {folder}: delete it and run `keepword models` ({error})") from error


class Tokens:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))

    def __call__(self, first: str, second: str | None = None, *, marks: bool = True) -> list[int]:
        first, second = encodable(first), second and encodable(second)
        ids: list[int] = self._tokenizer.encode(first, second, add_special_tokens=marks).ids
        return ids


def _overflows(folder: Path) -> bool:
    """Whether this processor's quickest int8 product can overflow, as on x86 without VNNI."""
    with loading(folder):
        product = onnxruntime.InferenceSession(folder / PRODUCT_FILE, providers=["CPUExecutionProvider"])
    [sums] = product.run(None, {"a": np.full((16, 16), 255, np.uint8), "b": np.full((16, 16), 127, np.int8)})
    return bool((sums != 16 * 255 * 127).any())


def _session(folder: Path, threads: int, *, careful: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the cores are shared with the app
    options.add_session_config_entry("session.x64quantprecision", str(int(careful)))  # takes 60% longer
    with loading(folder):
        return onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])


class CrossEncoder:
    """Maps a pair of texts to its logits."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._session, self._tokens = _session(folder, threads, careful=_overflows(folder)), Tokens(folder)

    def __call__(self, texts: tuple[str, str]) -> Vectors:
        logits: Vectors = self._session.run(None, {"input_ids": np.array([self._tokens(*texts)], np.int64)})[0][0]
        return logits


class SentenceModel:
    """Maps texts to unit vectors. A vector does not depend on the rest of its batch."""

    def __init__(self, name: str, folder: Path, threads: int) -> None:
        self.name = name
        self._session, self._tokens = _session(folder, threads), Tokens(folder)

    def __call__(self, texts: Sequence[str]) -> Vectors:
        tokens = list(map(self._tokens, texts))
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

    def _run(self, batch: list[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(1, len(batch[-1]))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        output: Vectors = self._session.run(None, {"input_ids": ids, "attention_mask": mask})[0]
        return output
