"""Examples from the training rows of labelled conversation files, and from changes planted in them."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from keepword.core.conversation import Role, read_messages
from keepword.memory.claims import read_claims
from training.families import Example, Mark

PLANTED_PER_REPLY = 8
CHANGES_PER_AMOUNT = 2


def read_corpus(folder: Path, rng: random.Random) -> Iterator[Example]:
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if row.get("split") != "train":
                continue
            messages = read_messages(row["messages"])
            replies = [index for index, message in enumerate(messages) if message.role is Role.ASSISTANT]
            for key, contradicts in row["labels"].items():
                index = int(key)
                label = "bad" if contradicts else "clean"
                example = Example(path.stem, row["group"], label, path.stem, messages[:index], messages[index].text)
                if len(replies) == 2 and index == replies[1]:  # only one earlier reply can be meant
                    whole = Mark((0, len(example.reply)), replies[0], (0, len(messages[replies[0]].text)))
                    yield replace(example, marks=(whole,))
                elif not contradicts:
                    yield example
                    planted = list(_plant(example, rng))
                    yield from rng.sample(planted, min(len(planted), PLANTED_PER_REPLY))


def _plant(example: Example, rng: random.Random) -> Iterator[Example]:
    """The reply again, each time with one restated amount changed."""
    earlier = [
        (index, claim)
        for index, message in enumerate(example.messages)
        if message.role is Role.ASSISTANT
        for claim in read_claims(message.text)
    ]
    for claim in read_claims(example.reply):
        for value in claim.values * CHANGES_PER_AMOUNT:
            sources = [(index, old) for index, old in earlier if any(map(value.same, old.values))]
            at = example.reply.find(value.text, claim.start, claim.end)
            if not value.kind.startswith("money") or not value.low or not sources or at < 0:
                continue
            index, old = max(sources, key=lambda source: len(source[1].slot & claim.slot))
            amount = value.low * rng.choice([rng.uniform(0.4, 0.9), rng.uniform(1.1, 1.9)])
            changed = f"{value.text[0]}{amount:,.{2 if '.' in value.text else 0}f}"
            reply = example.reply[:at] + changed + example.reply[at + len(value.text) :]
            mark = Mark((at, at + len(changed)), index, (old.start, old.end))
            if changed != value.text:
                yield replace(example, topic="planted", kind="planted", label="bad", reply=reply, marks=(mark,))
