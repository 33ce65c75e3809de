"""Fits the screen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from torch import nn

from keepword.judge.screen import ROLES, SCREEN_FILE, Screen, cues
from training.rows import Row

COMMON_WORDS = 1000
"""Those used in the most domains. Rarer words would let the screen go by a conversation's subject."""
WIDTHS = (64, 32)
PASSES = 6
BATCH = 512
LEARNING_RATE = 4e-3
CUE_SCALE = 0.3
CUE_DROPOUT = 0.3
WEIGHTS = {("agent", "clean"): 4, ("chat", "clean"): 2}
"""Real traffic is a small part of the data, and most of what the screen will see."""


def fit_screen(rows: Sequence[Row], out: Path) -> None:
    """Revisions count as conflicts here: they must reach the model, to supersede what they replace."""
    torch.manual_seed(0)
    rows = [row for row in rows if row.features is not None and not row.held_out and row.label != "unknown"]
    vocabulary = _vocabulary(rows)
    cued = _cues(vocabulary, rows)
    features = torch.tensor(np.array([row.features for row in rows]))
    mean, spread = features.mean(dim=0), features.std(dim=0) + 0.05
    conflicts = torch.tensor([float(row.label in ("bad", "rev")) for row in rows])
    weights = torch.tensor([_weight(row) for row in rows])

    table = nn.EmbeddingBag(ROLES * len(vocabulary), WIDTHS[0], mode="sum", include_last_offset=True)
    table.weight.data *= 0.01
    layers = nn.ModuleList(map(nn.Linear, (len(mean), *WIDTHS), (*WIDTHS, 1)))
    groups = [{"params": table.parameters(), "weight_decay": 0.5}, {"params": layers.parameters()}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    batches = [batch for _ in range(PASSES) for batch in torch.randperm(len(rows)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=len(batches))
    for batch in batches:
        bags = [cued[index] for index in batch.tolist()]
        ids, ends = torch.tensor([*chain(*bags)]), torch.tensor([0, *accumulate(map(len, bags))])
        kept = nn.functional.dropout(torch.full((len(ids),), CUE_SCALE), CUE_DROPOUT)
        values = layers[0]((features[batch] - mean) / spread) + table(ids, ends, kept)
        for layer in layers[1:]:
            values = layer(values.relu())
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(values[:, 0], conflicts[batch], weights[batch]).backward()
        optimiser.step()
        schedule.step()

    layers[0].weight.data /= spread
    layers[0].bias.data -= layers[0].weight.data @ mean
    np.savez_compressed(
        out / SCREEN_FILE,
        words=[*vocabulary],
        cues=(table.weight.data * CUE_SCALE).half().numpy(),
        **{f"weights{depth}": layer.weight.data.T.numpy() for depth, layer in enumerate(layers)},
        **{f"biases{depth}": layer.bias.data.numpy() for depth, layer in enumerate(layers)},
    )


def _cues(vocabulary: dict[str, int], rows: Sequence[Row]) -> list[list[int]]:
    return [
        [*chain(*cues(vocabulary, [earlier], later, asked))] for earlier, later, asked in (row.words for row in rows)
    ]


def _weight(row: Row) -> float:
    in_transcript = row.topic.startswith("transcripts") and row.label == "bad"
    return 0.5 if row.label == "rev" else 3 if in_transcript else WEIGHTS.get((row.topic, row.label), 1)


def _vocabulary(rows: Sequence[Row]) -> dict[str, int]:
    domains = defaultdict(set)
    for row in rows:
        for word in chain(*row.words) if row.domain else ():
            domains[word].add(row.domain)
    common = sorted(domains, key=lambda word: (-len(domains[word]), word))[:COMMON_WORDS]
    return {word: number for number, word in enumerate(common)}


def with_risks(rows: Sequence[Row], folder: Path) -> list[Row]:
    screen, found = Screen(folder), [row for row in rows if row.features is not None]
    risks = screen(np.array([row.features for row in found]), [[], *_cues(screen.vocabulary, found)])
    each = iter(risks.tolist())
    return [row if row.features is None else replace(row, risk=next(each)) for row in rows]
