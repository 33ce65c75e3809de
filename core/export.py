"""Converts a model to int8 ONNX. It needs torch, so it runs as a process of its own:

python -m keepword.core.export FOLDER MODEL [ADAPTER]
"""

import logging
import sys
import warnings
from pathlib import Path
from typing import Any, Final

import numpy as np
import onnx
import onnxruntime
import torch
import transformers
from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer
from peft import PeftModel
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer

from keepword.core.export_judge import EXACT_DISTANCES, Int8Embedding, Judge
from keepword.core.runtime import MODEL_FILE, PRODUCT_FILE, TOKENIZER_FILE, WORDS_FILE

MAX_TOKENS: Final = 192
LABELS: Final = ("contradiction", "duplicate", "compatible", "revision")
"""The outputs of a tuned cross-encoder, in order."""
_NLI_LABELS: Final = ("contradiction", "entailment", "neutral", "neutral")
_PRODUCT: Final = """<ir_version: 9, opset_import: ["": 17]>
product (uint8[16, 16] a, int8[16, 16] b) => (int32[16, 16] sums) { sums = MatMulInteger(a, b) }"""
"""What the runtime tests its processor with."""
_WEIGHTS_FILE: Final = "weights.bin"


class Sentences(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        features = self.model({"input_ids": input_ids, "attention_mask": attention_mask})
        return torch.nn.functional.normalize(features["sentence_embedding"], dim=-1)


def load_cross_encoder(name: str) -> tuple[Any, Any]:
    """A DeBERTa-v3 NLI model with our four `LABELS` and its tokenizer, ready to be tuned or to take an adapter."""
    loaded = CrossEncoder(name, device="cpu", model_kwargs={"dtype": torch.float32})
    model = loaded.model
    head = [module for module in model.modules() if isinstance(module, torch.nn.Linear)][-1]
    rows = [{label.lower(): row for row, label in model.config.id2label.items()}[label] for label in _NLI_LABELS]
    head.weight, head.bias = (torch.nn.Parameter(part.data[rows]) for part in (head.weight, head.bias))
    head.out_features = len(LABELS)
    _drop_long_distances(model.deberta.encoder)
    return model, loaded.tokenizer


def _drop_long_distances(encoder: Any) -> None:
    table = encoder.rel_embeddings.weight.data
    middle = len(table) // 2
    encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(
        table[middle - EXACT_DISTANCES : middle + EXACT_DISTANCES].clone()
    )
    for module in (encoder, *(layer.attention.self for layer in encoder.layer)):
        module.position_buckets = -1
        module.max_relative_positions = module.pos_ebd_size = EXACT_DISTANCES


def export_judge(folder: Path, name: str, adapter: str) -> None:
    model, tokenizer = load_cross_encoder(name)
    _save_tokenizer(tokenizer, folder, MAX_TOKENS)
    judge = Judge(PeftModel.from_pretrained(model, adapter).merge_and_unload())
    path = _trace(judge, {"input_ids": torch.full((1, 8), 100)}, folder)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location=_WEIGHTS_FILE)
    onnx.save(onnx.parser.parse_model(_PRODUCT), folder / PRODUCT_FILE)


def export_embedder(folder: Path, name: str) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": torch.float32})
    _save_tokenizer(model.tokenizer, folder, min(MAX_TOKENS, model.max_seq_length))
    table = model.transformers_model.get_input_embeddings().weight.data
    model.transformers_model.set_input_embeddings(Int8Embedding(table))
    centred = Int8Embedding(table - table.mean(dim=0))
    np.savez(folder / WORDS_FILE, rows=centred.rows.numpy(), scales=centred.scales[:, 0].numpy())
    ids = torch.full((2, 8), 100)
    mask = torch.ones_like(ids).tril(6)  # with some padding, or tracing would leave the mask out
    _quantise(_trace(Sentences(model), {"input_ids": ids, "attention_mask": mask}, folder))


def _save_tokenizer(tokenizer: Any, folder: Path, limit: int) -> None:
    fast = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    fast.no_padding()
    fast.enable_truncation(limit)
    fast.save(str(folder / TOKENIZER_FILE), pretty=False)


def _trace(model: Any, inputs: dict[str, Any], folder: Path) -> str:
    path = str(folder / MODEL_FILE)
    axes = {name: {0: "batch", 1: "tokens"} for name in inputs}
    torch.onnx.export(model.eval(), (*inputs.values(),), path, input_names=[*inputs], dynamic_axes=axes, dynamo=False)
    return path


def _quantise(path: str) -> None:
    """Int8 in blocks, which suits any model. One scale for a whole tensor makes a vector depend on its batch."""
    folded = onnxruntime.SessionOptions()
    folded.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    folded.optimized_model_filepath = path + ".folded"
    onnxruntime.InferenceSession(path, folded, ["CPUExecutionProvider"])
    int8 = DefaultWeightOnlyQuantConfig(bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    quantiser = MatMulNBitsQuantizer(onnx.load(folded.optimized_model_filepath), algo_config=int8)
    quantiser.process()
    Path(folded.optimized_model_filepath).unlink()
    onnx.save(quantiser.model.model, path, save_as_external_data=True, location=_WEIGHTS_FILE)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.set_verbosity_error()
    transformers.logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        folder, name, *adapter = sys.argv[1:]
        with torch.no_grad():
            if adapter:
                export_judge(Path(folder), name, *adapter)
            else:
                export_embedder(Path(folder), name)
    except (OSError, ValueError) as error:
        sys.exit(str(error).strip().splitlines()[0])
