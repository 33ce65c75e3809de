"""The tuned DeBERTa, written out for one short input at a time and for int8 arithmetic. It needs torch."""

from typing import Any, Final

import torch
from torch import nn

EXACT_DISTANCES: Final = 128
"""DeBERTa scores every token against 512 distances. Our inputs are short, and half of those will do."""
MIXED_CHANNELS: Final = 64


class Int8Embedding(nn.Module):  # type: ignore[misc]
    """A vocabulary table with one scale a row. The table is about half of a small model."""

    def __init__(self, table: Any) -> None:
        super().__init__()
        self.rows, self.scales = map(nn.Buffer, _int8_rows(table))

    def forward(self, ids: Any) -> Any:
        return self.rows[ids].float() * self.scales[ids]


def _int8_rows(table: Any) -> tuple[Any, Any]:
    scales = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
    return (table / scales).round().to(torch.int8), scales


class _Int8Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(_context: Any, values: Any, scales: Any, weights: Any, weight_scales: Any) -> Any:
        return (values / scales).round() @ weights.float() * weight_scales * scales

    @staticmethod
    def symbolic(graph: Any, values: Any, scales: Any, weights: Any, weight_scales: Any) -> Any:
        one, zero = (
            graph.op("Constant", value_t=it) for it in (torch.tensor(1.0), torch.tensor(128, dtype=torch.uint8))
        )
        rounded = graph.op("QuantizeLinear", graph.op("Div", values, scales), one, zero)
        product = graph.op("com.microsoft::MatMulIntegerToFloat", rounded, weights, scales, weight_scales, zero)
        return product.setType(values.type().with_sizes([None, weights.type().sizes()[1]]))


class Int8Linear(nn.Module):  # type: ignore[misc]
    """One scale for each token and one for each output. One for the whole input ruins DeBERTa.

    Where a few channels dwarf the rest, `mixed` first spreads them out with a rotation that the weights undo.
    """

    def __init__(self, *layers: Any, mixed: bool = False) -> None:
        super().__init__()
        self.mixer = nn.Buffer(_hadamard()) if mixed else None
        rows, scales = _int8_rows(self._mix(torch.cat([layer.weight for layer in layers])))
        self.weights, self.scales = nn.Buffer(rows.T.contiguous()), nn.Buffer(scales[:, 0])
        self.bias = nn.Buffer(torch.cat([layer.bias for layer in layers]))

    def _mix(self, values: Any) -> Any:
        width = int(values.shape[1])
        return values if self.mixer is None else (values.reshape(-1, MIXED_CHANNELS) @ self.mixer).reshape(-1, width)

    def forward(self, values: Any) -> Any:
        values = self._mix(values)
        scales = values.abs().amax(dim=1, keepdim=True) / 127 + 1e-9
        return _Int8Product.apply(values, scales, self.weights, self.scales) + self.bias


def _hadamard() -> Any:
    matrix = torch.ones(1, 1)
    while len(matrix) < MIXED_CHANNELS:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5)
    return matrix


class Layer(nn.Module):  # type: ignore[misc]
    """With `first_only`, it computes just the token that the classifier reads."""

    def __init__(self, layer: Any, distances: Any, *, first_only: bool) -> None:
        super().__init__()
        attention = layer.attention.self
        self.heads, self.size = attention.num_attention_heads, attention.attention_head_size
        self.kept = slice(1 if first_only else None)
        self.project = Int8Linear(attention.query_proj, attention.key_proj, attention.value_proj)
        self.distance_keys, self.distance_queries = (
            nn.Buffer(each(distances).reshape(-1, self.heads, self.size).permute(1, 2, 0).contiguous())
            for each in (attention.key_proj, attention.query_proj)
        )
        self.merge, self.merge_norm = Int8Linear(layer.attention.output.dense), layer.attention.output.LayerNorm
        self.widen, self.narrow = Int8Linear(layer.intermediate.dense), Int8Linear(layer.output.dense, mixed=True)
        self.norm = layer.output.LayerNorm

    def forward(self, tokens: Any, offsets: Any, offsets_back: Any) -> Any:
        projected = self.project(tokens).reshape(-1, 3 * self.heads, self.size).transpose(0, 1)
        queries, keys, values = projected.split(self.heads)
        queries, tokens = queries[:, self.kept], tokens[self.kept]
        scores = (
            queries @ keys.transpose(1, 2)
            + (queries @ self.distance_keys).gather(2, offsets[:, self.kept])
            + (keys @ self.distance_queries).gather(2, offsets_back[:, :, self.kept]).transpose(1, 2)
        )
        attended = (scores * (3 * self.size) ** -0.5).softmax(-1) @ values
        tokens = self.merge_norm(tokens + self.merge(attended.transpose(0, 1).reshape(-1, self.heads * self.size)))
        return self.norm(tokens + self.narrow(nn.functional.gelu(self.widen(tokens))))


class Judge(nn.Module):  # type: ignore[misc]
    """From the token ids of one pair, without padding, to its logits."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        embeddings, encoder = model.deberta.embeddings, model.deberta.encoder
        self.embed = nn.Sequential(Int8Embedding(embeddings.word_embeddings.weight), embeddings.LayerNorm)
        self.layers = nn.ModuleList(
            Layer(layer, encoder.get_rel_embedding(), first_only=layer is encoder.layer[-1]) for layer in encoder.layer
        )
        self.classify = nn.Sequential(model.pooler.dense, nn.GELU(), model.classifier)

    def forward(self, input_ids: Any) -> Any:
        tokens = self.embed(input_ids[0])
        places = torch.arange(input_ids.shape[1])
        offsets = (places[:, None] - places + EXACT_DISTANCES).clamp(0, 2 * EXACT_DISTANCES - 1)
        both_ways = [each.expand(self.layers[0].heads, -1, -1) for each in (offsets, offsets.T)]
        for layer in self.layers:
            tokens = layer(tokens, *both_ways)
        return self.classify(tokens)
