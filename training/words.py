"""Tunes the word vectors, so that their sum stands in for a sentence model at a hundredth of its cost."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from keepword.core.conversation import Message, Role
from keepword.core.defaults import DEFAULT_EMBEDDER
from keepword.core.embedders import TUNING_FILE, Vocabulary, WordVectors
from keepword.core.models import converted, load_embedder
from keepword.memory.claims import read_claims
from training.families import Example
from training.rows import longest

STEPS = 700
PAIRS_PER_STEP = 256
TEXTS_PER_STEP = 512
IMITATION = 20
"""The weight of matching the sentence model, against that of finding a reply's commitment."""
FIRST_WORD = 1996
"""The vocabulary's rows before it are single characters. From it on they are in order of frequency."""
COMMON_WORDS = 200
"""At the start, a word of this rank has half the weight of a rare one."""
CHARACTER_WEIGHT = 0.3


def tune_words(examples: Sequence[Example], out: Path, rng: random.Random) -> None:
    """Learns a weight for each word and one projection for all, which carries over to words that were never seen."""
    vocabulary = Vocabulary(converted(DEFAULT_EMBEDDER, None))
    pairs = list(dict.fromkeys(pair for example in examples for pair in _pairs(example)))
    messages = dict.fromkeys(message for example in examples for message in example.messages)
    texts = list(dict.fromkeys(chain(*pairs, *map(_texts, messages))))
    taught = torch.tensor(load_embedder(DEFAULT_EMBEDDER, None, None, threads=0)(texts))

    table = torch.tensor(vocabulary.rows * vocabulary.scales[:, None])
    table /= table.norm(dim=1).median()
    ranks = torch.arange(len(table)) - FIRST_WORD + 1
    log_weights = torch.where(ranks > 0, ranks / (ranks.abs() + COMMON_WORDS), CHARACTER_WEIGHT).log().requires_grad_()
    projection = torch.eye(table.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([{"params": [log_weights], "lr": 2e-2}, {"params": [projection], "lr": 1e-3}])
    ids_of = cache(vocabulary.ids)

    def embed(batch: Sequence[str]) -> torch.Tensor:
        bags = list(map(ids_of, batch))
        ids, starts = torch.tensor([*chain(*bags)]), torch.tensor([0, *accumulate(map(len, bags[:-1]))])
        sums = functional.embedding_bag(ids, table, starts, mode="sum", per_sample_weights=log_weights[ids].exp())
        return functional.normalize(sums @ projection)

    own = torch.arange(PAIRS_PER_STEP)
    for _ in range(STEPS):
        earlier, once_asked, later, asked = map(embed, zip(*rng.sample(pairs, PAIRS_PER_STEP), strict=True))
        in_context = (later + asked / 2) @ (earlier + once_asked / 2).T
        finding = (
            functional.cross_entropy(10 * in_context, own) + functional.cross_entropy(15 * later @ earlier.T, own) / 2
        )
        chosen = rng.sample(range(len(texts)), TEXTS_PER_STEP)
        imitation = 1 - (embed([texts[index] for index in chosen]) * taught[chosen]).sum(dim=1).mean()
        optimiser.zero_grad()
        (finding + IMITATION * imitation).backward()
        optimiser.step()
    with torch.no_grad():
        principal = torch.linalg.svd(embed(texts), full_matrices=False).Vh[: WordVectors.WIDTH].T
        np.savez(out / TUNING_FILE, weights=log_weights.exp().half(), projection=(projection @ principal).half())


def _texts(message: Message) -> list[str]:
    if message.role in (Role.ASSISTANT, Role.SYSTEM):
        return [claim.full_text for claim in read_claims(message.text)]
    return [message.text] if message.role is Role.USER else []


def _pairs(example: Example) -> Iterator[tuple[str, str, str, str]]:
    """A commitment and the question that it answered, then a claim that bears on it and its question."""

    def question(before: Sequence[Message]) -> str:
        return next((message.text for message in reversed(before) if message.role is Role.USER), "")

    for mark in example.marks:
        earlier = longest(read_claims(example.messages[mark.message].text), mark.earlier)
        later = longest(read_claims(example.reply), mark.reply)
        if earlier and later:
            once_asked = question(example.messages[: mark.message]) or earlier.full_text
            yield earlier.full_text, once_asked, later.full_text, question(example.messages)
