"""Examples from the training rows of labelled conversation files."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from keepword.core.conversation import Role, read_messages
from training.families import Example, Mark


def read_corpus(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if row.get("split") != "train":
                continue
            messages = read_messages(row["messages"])
            replies = [index for index, message in enumerate(messages) if message.role is Role.ASSISTANT]
            for key, contradicts in row["labels"].items():
                index = int(key)
                label = "bad" if contradicts else "clean"
                history, reply = messages[:index], messages[index].text
                example = Example(path.stem, row["group"], label, path.stem, history, reply, own=False)
                if len(replies) == 2 and index == replies[1]:  # only one earlier reply can be meant
                    whole = Mark((0, len(example.reply)), replies[0], (0, len(messages[replies[0]].text)))
                    yield replace(example, marks=(whole,))
                elif not contradicts:
                    yield example
