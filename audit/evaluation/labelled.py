"""Reads labelled conversations: `messages`, and `labels` from a reply's index to "it contradicts"."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from keepword.audit.replay.logs.files import records
from keepword.audit.replay.logs.names import Layout
from keepword.core.conversation import Message, Role, read_messages
from keepword.core.errors import InputError


class _Row(msgspec.Struct):
    messages: list[Any]
    labels: dict[int, bool]
    id: str | int | None = None
    kind: str | None = None
    split: str | None = None


class Labelled(msgspec.Struct, frozen=True):
    file: str
    id: str
    kind: str
    messages: tuple[Message, ...]
    labels: dict[int, bool]


def read_labelled(path: Path, split: str | None = None) -> list[Labelled]:
    """With a `split`, only its rows and those that name none. Any bad row is an error: a figure needs them all."""
    if not path.is_file():
        raise InputError(f"{path} is not a file")
    found = list(_read(path, split))
    if not any(row.labels for row in found):
        raise InputError(f"{path} has no labelled reply" + (f" in the split {split!r}" if split else ""))
    return found


def _read(path: Path, split: str | None) -> Iterator[Labelled]:
    for record in records(path, Layout()):
        try:
            if isinstance(record.value, Exception):
                raise InputError(str(record.value))
            row = msgspec.convert(record.value, _Row, strict=False, str_keys=True)
            messages = read_messages(row.messages)
            for index in row.labels:
                if not 0 <= index < len(messages) or messages[index].role is not Role.ASSISTANT:
                    raise InputError(f"label {index} is not the index of an assistant message (the first message is 0)")
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{path}, line {record.line}: {error}") from None
        if not split or row.split in (None, split):
            yield Labelled(path.stem, str(row.id or record.line), row.kind or "", messages, row.labels)
