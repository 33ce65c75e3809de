"""Tunes a LoRA adapter on labelled pairs, on a CPU."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from rich.progress import track
from safetensors.torch import load_file, save_file

from keepword.core.export import MAX_TOKENS, load_cross_encoder
from training.rows import Row

RANK = 16
BATCH = 16
LEARNING_RATE = 5e-4
SAVE_EVERY = 50
WARM_UP = 0.04
EASY_LOSS = 0.05
EASY_KEPT = 0.25
"""After the first pass, only this share of the pairs that the model already gets right is seen again."""
KEPT_OF_START = 0.45
"""An adapter that carries on from another is averaged with it, which raises fewer false alarms."""
CLEAN_PER_PASS = {"agent": 900, "chat": 250, "facts": 800, "transcripts": 450}
OTHER_CLEAN_PER_PASS = 130

_ALLOWED = {  # by the order of `LABELS`; the loss is on the sum of the allowed classes
    "bad": (1, 0, 0, 0),
    "same": (0, 1, 0, 0),
    "ok": (0, 0, 1, 0),
    "rev": (0, 0, 0, 1),
    "clean": (0, 1, 1, 1),
}


def tune(base: str, rows: Sequence[Row], out: Path, passes: int, rng: random.Random, start: Path | None = None) -> None:
    """With `start`, carry on from that adapter."""
    torch.manual_seed(rng.getrandbits(32))
    model, tokenizer = load_cross_encoder(base)
    if start:
        model = PeftModel.from_pretrained(model, start, is_trainable=True)
    else:
        layers = r".*\.layer\.\d+\..*(dense|query|key|value)(_proj)?"
        config = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=layers, modules_to_save=["classifier"])
        model = get_peft_model(model, config)
    model.eval()  # no dropout: it is slow on a CPU, and there are few passes
    for parameter in model.parameters():
        if not parameter.requires_grad and parameter.dim() > 1:
            parameter.data = parameter.data.bfloat16()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    started = [parameter.detach().clone() for parameter in trained] if start else []
    optimiser = torch.optim.AdamW(trained, LEARNING_RATE, weight_decay=0.01, fused=True)

    rows = [row for row in rows if not row.held_out and row.label in _ALLOWED]
    losses: dict[tuple[str, str], float] = {}
    for number in range(passes):
        chosen = [row for row in _sample(rows, rng) if losses.get(row.texts, 1) > EASY_LOSS or rng.random() < EASY_KEPT]
        batches = _batches(chosen, rng)
        for step, batch in enumerate(track(batches, f"Pass {number + 1} of {passes}")):
            done = (number + step / len(batches)) / passes
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((done + 1e-3) / WARM_UP, 1 - done)
            loss = _loss(model, tokenizer, batch)
            loss.mean().backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.update(zip((row.texts for row in batch), loss.tolist(), strict=True))
            if (step + 1) % SAVE_EVERY == 0:
                _save(model, out)
    for parameter, first in zip(trained, started, strict=False):
        parameter.data.lerp_(first, KEPT_OF_START)
    _save(model, out)


def _sample(rows: Sequence[Row], rng: random.Random) -> list[Row]:
    """Every labelled pair, and some of the many clean ones, mostly those that the screen lets through."""
    clean = defaultdict(list)
    for row in rows:
        if row.label == "clean" and row.features is not None:
            clean[row.topic].append(row)
    chosen = [row for row in rows if row.label != "clean"]
    for topic, pool in clean.items():
        pool.sort(key=lambda row: -(row.risk + rng.gauss(0, 1.2)))
        chosen += pool[: CLEAN_PER_PASS.get(topic.partition("_")[0], OTHER_CLEAN_PER_PASS)]
    return chosen


def _batches(rows: list[Row], rng: random.Random) -> list[list[Row]]:
    """Of like lengths, so that little of the work is padding."""
    rows = sorted(rows, key=lambda row: len("".join(row.texts)) + rng.uniform(0, 30))
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    rng.shuffle(batches)
    return batches


def _loss(model: Any, tokenizer: Any, batch: Sequence[Row]) -> Any:
    first, second = zip(*(row.texts for row in batch), strict=True)
    inputs = tokenizer(
        list(first),
        list(second),
        padding=True,
        pad_to_multiple_of=8,
        truncation=True,
        max_length=MAX_TOKENS,
        return_tensors="pt",
    )
    with torch.autocast("cpu", torch.bfloat16):
        logits = model(input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"]).logits.float()
    allowed = torch.tensor([_ALLOWED[row.label] for row in batch], dtype=torch.bool)
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -1e9).logsumexp(-1)


def _save(model: Any, out: Path) -> None:
    model.save_pretrained(out, save_embedding_layers=False)
    (out / "README.md").unlink(missing_ok=True)
    weights = out / "adapter_model.safetensors"
    save_file({name: tensor.half() for name, tensor in load_file(weights).items()}, weights)
    weights.chmod(0o644)
