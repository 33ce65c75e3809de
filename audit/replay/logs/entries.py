"""What passes between the stages of reading."""

from enum import Enum
from itertools import takewhile
from typing import Any, Final, NamedTuple

from msgspec import Struct

from keepword.core.conversation import Message, Role

MAX_RECORD: Final = 64 << 20
"""Characters in one line, row or conversation: many times the largest context window."""
TOO_LARGE: Final = f"is larger than {MAX_RECORD >> 20} MB, the limit for one record"
MAX_HISTORY: Final = 1000
"""Messages given with a reply. Older replies come from the session's memory, as they do when a client trims."""
BOUNDARY: Final = object()
"""A record's value that ends a JSON list, and so any conversation without an id in it."""


class Record(NamedTuple):
    """One value in a file, or the `InputError` that says why a line holds none."""

    line: int
    value: Any


class Problem(Struct, frozen=True):
    """A line, or the rest of a file, that could not be read."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.message}"


class Kind(Enum):
    MESSAGE = "message"
    """A role/content row. Like a `PAIR`, it adds to its session's messages."""
    PAIR = "pair"
    CONVERSATION = "conversation"
    CALL = "call"
    """A request with its history, and the `replies` to it."""


class Entry(Struct):
    kind: Kind
    messages: tuple[Message, ...]
    replies: tuple[str, ...] = ()
    session: str | None = None
    title: str | None = None
    """A conversation's own id or name. Two conversations may share one."""
    model: str | None = None
    structured: bool = False
    time: tuple[float, float] | None = None
    file: str = ""
    line: int = 0

    @property
    def texts(self) -> list[str]:
        """Every reply in it that has text."""
        said = (message.text for message in self.messages if message.role is Role.ASSISTANT)
        return [text for text in (*said, *self.replies) if text.strip()]


class Reply(Struct, frozen=True):
    """A reply to check: `messages[index]`, after the messages before it. Replies share their `messages`."""

    messages: tuple[Message, ...]
    index: int
    file: str
    line: int
    model: str | None = None
    structured: bool = False
    prompt: Message | None = None
    """A system prompt that was logged beside the messages."""

    @property
    def text(self) -> str:
        return self.messages[self.index].text

    @property
    def history(self) -> tuple[Message, ...]:
        start = max(0, self.index - MAX_HISTORY)
        opening = takewhile(lambda message: message.role is Role.SYSTEM, self.messages[: min(start, MAX_HISTORY)])
        return (*filter(None, [self.prompt]), *opening, *self.messages[start : self.index])


class Transcript(Struct, frozen=True):
    """One conversation: the unit of work. Each reply stands in it once."""

    session: str
    replies: tuple[Reply, ...]
    remembered: bool = True
    """False for requests without an id, which the proxy too checks against their own history alone."""
