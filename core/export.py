"""Converts a model to int8 ONNX. It needs torch, so it runs as a process of its own:

python -m keepword.core.export FOLDER MODEL [ADAPTER]
"""

import logging
import sys
import warnings
from pathlib import Path
from typing import Any, Final

import onnx
import onnxruntime
import torch
import transformers
from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer
from peft import PeftModel
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer

from keepword.core.runtime import MODEL_FILE, TOKENIZER_FILE

MAX_TOKENS: Final = 192
LABELS: Final = ("contradiction", "duplicate", "compatible", "revision")
"""The outputs of a tuned cross-encoder, in order."""
_NLI_LABELS: Final = ("contradiction", "entailment", "neutral", "neutral")
_EXACT_DISTANCES: Final = 128
_INPUTS: Final = ["input_ids", "attention_mask"]


class Int8Embedding(torch.nn.Module):  # type: ignore[misc]
    """A vocabulary table with one scale a row. The table is about half of a small model."""

    def __init__(self, table: Any) -> None:
        super().__init__()
        scales = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
        self.register_buffer("rows", (table / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)

    def forward(self, ids: Any) -> Any:
        return self.rows[ids].float() * self.scales[ids]


class Graph(torch.nn.Module):  # type: ignore[misc]
    """Either kind of model behind the same two inputs."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        features = {"input_ids": input_ids, "attention_mask": attention_mask}
        if isinstance(self.model, SentenceTransformer):
            return torch.nn.functional.normalize(self.model(features)["sentence_embedding"], dim=-1)
        return self.model(**features).logits


def load_cross_encoder(name: str) -> tuple[Any, Any]:
    """An NLI model and its tokenizer, ready to be tuned or to take an adapter: its head has our four `LABELS`."""
    loaded = CrossEncoder(name, device="cpu", model_kwargs={"dtype": torch.float32})
    model = loaded.model
    head = [module for module in model.modules() if isinstance(module, torch.nn.Linear)][-1]
    rows = [{label.lower(): row for row, label in model.config.id2label.items()}[label] for label in _NLI_LABELS]
    head.weight, head.bias = (torch.nn.Parameter(part.data[rows]) for part in (head.weight, head.bias))
    head.out_features = len(LABELS)
    if model.config.model_type == "deberta-v2":
        _drop_long_distances(model.deberta.encoder)
    return model, loaded.tokenizer


def _drop_long_distances(encoder: Any) -> None:
    """DeBERTa scores every token against 512 distances. Our inputs are short, and half of those will do."""
    table = encoder.rel_embeddings.weight.data
    middle = len(table) // 2
    encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(
        table[middle - _EXACT_DISTANCES : middle + _EXACT_DISTANCES].clone()
    )
    for module in (encoder, *(layer.attention.self for layer in encoder.layer)):
        module.position_buckets = -1
        module.max_relative_positions = module.pos_ebd_size = _EXACT_DISTANCES


def export(folder: Path, name: str, adapter: str | None = None) -> None:
    if adapter:
        model, tokenizer = load_cross_encoder(name)
        model = transformer = PeftModel.from_pretrained(model, adapter).merge_and_unload()
        limit = MAX_TOKENS
    else:
        model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": torch.float32})
        tokenizer, transformer, limit = model.tokenizer, model.transformers_model, min(MAX_TOKENS, model.max_seq_length)
    transformer.set_input_embeddings(Int8Embedding(transformer.get_input_embeddings().weight.data))

    fast = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    fast.no_padding()
    fast.enable_truncation(limit)
    fast.save(str(folder / TOKENIZER_FILE), pretty=False)

    path = str(folder / MODEL_FILE)
    ids = torch.full((2, 8), 100)
    mask = torch.ones_like(ids).tril(6)  # with some padding, or tracing would leave the mask out
    axes = {name: {0: "batch", 1: "tokens"} for name in _INPUTS}
    torch.onnx.export(Graph(model).eval(), (ids, mask), path, input_names=_INPUTS, dynamic_axes=axes, dynamo=False)
    _quantise(path)


def _quantise(path: str) -> None:
    """Int8 in blocks. One scale for a whole tensor ruins DeBERTa, and makes a score depend on its batch."""
    folded = onnxruntime.SessionOptions()
    folded.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    folded.optimized_model_filepath = path + ".folded"
    onnxruntime.InferenceSession(path, folded, ["CPUExecutionProvider"])
    int8 = DefaultWeightOnlyQuantConfig(bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    quantiser = MatMulNBitsQuantizer(onnx.load(folded.optimized_model_filepath), algo_config=int8)
    quantiser.process()
    Path(folded.optimized_model_filepath).unlink()
    onnx.save(quantiser.model.model, path, save_as_external_data=True, location="weights.bin")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.set_verbosity_error()
    try:
        export(Path(sys.argv[1]), *sys.argv[2:])
    except (OSError, ValueError) as error:
        sys.exit(str(error).strip().splitlines()[0])
