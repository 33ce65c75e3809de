"""Reads labelled conversations: `messages`, and `labels` from a reply's index to "it contradicts"."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import msgspec

from keepword.audit.replay.logs.entries import BOUNDARY
from keepword.audit.replay.logs.files import records
from keepword.audit.replay.logs.names import Layout, plain
from keepword.core.conversation import Message, Role, read_messages
from keepword.core.errors import InputError

_REPLAY_FLAGS: Final = re.compile(r"(?:, or name its encoding|: give it a header).*")
"""The file reader is replay's, and its advice names flags that `eval` lacks."""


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
    where = str(path)
    try:
        for line, value in records(path, Layout()):
            if value is BOUNDARY:
                continue
            where = f"{path}, line {line}"
            if isinstance(value, InputError):
                raise value
            row = msgspec.convert(value, _Row, strict=False, str_keys=True)
            messages = _messages(row)
            if not (split and row.split) or plain(row.split) == plain(split):
                yield Labelled(path.stem, str(line if row.id is None else row.id), row.kind or "", messages, row.labels)
            where = str(path)
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{where}: {_REPLAY_FLAGS.sub('', str(error))}") from None


def _messages(row: _Row) -> tuple[Message, ...]:
    messages = read_messages(row.messages)
    for index, message in enumerate(row.messages):
        if message.keys().isdisjoint(("content", "tool_calls", "function_call")):
            raise InputError(f"messages[{index}] has no `content`")
    for index in row.labels:
        if not 0 <= index < len(messages) or messages[index].role is not Role.ASSISTANT:
            raise InputError(f"label {index} is not the index of an assistant message (the first message is 0)")
    return messages
