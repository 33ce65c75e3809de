"""What a dialect provides, and the neutral events that it translates a stream into."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Set
from enum import Enum, auto
from typing import ClassVar, Final

from msgspec import Struct

from keepword.core.conversation import Message, Role, content_text
from keepword.core.providers import ProviderLLM
from keepword.proxy.payload import Json, obj, string
from keepword.proxy.refusal import Refusal
from keepword.proxy.sse import Frame

PARAGRAPH: Final = "\n\n"
"""Stands between two texts of one reply that something else separated."""


class Kind(Enum):
    TEXT = auto()
    """Text for the user. It is empty in a frame that only opens a place for text."""
    BREAK = auto()
    """The text so far is a whole paragraph."""
    ACTION = auto()
    """A part of a tool call that the client would carry out."""
    END = auto()
    """The choice is complete."""
    FINAL = auto()
    """All choices are complete."""
    FAILURE = auto()
    """The upstream reports an error."""
    PING = auto()


class Event(Struct, frozen=True, gc=False):
    kind: Kind
    choice: int = 0
    text: str = ""


class Choice(Struct, frozen=True):
    """One answer of a reply."""

    text: str
    calls_tools: bool = False
    truncated: bool = False


class Codec(ABC):
    """Reads one stream and, after a rejection, writes the rest of it. A frame that it does not know has no events."""

    reply_id = ""
    needs_end = True
    """Whether the end of a rejected stream must still be read, for its usage or so that the provider stores it."""

    @abstractmethod
    def read(self, frame: Frame) -> list[Event]:
        """Translate a frame as it arrives."""

    @abstractmethod
    def forward(self, frame: Frame) -> bytes:
        """Note that the client gets this frame unchanged."""

    @abstractmethod
    def replace(self, choice: int, text: str, *, refusal: bool) -> bytes:
        """End a choice with `text`, after whatever has been forwarded."""

    def withhold(self, frame: Frame, replaced: Set[int]) -> bytes:
        """What is left of a frame without the choices that were replaced."""
        return b""

    @abstractmethod
    def close(self) -> bytes:
        """End a stream in which a choice was replaced."""

    @abstractmethod
    def error(self, refusal: Refusal) -> bytes:
        """An event that makes the SDKs raise."""

    def failure(self, frame: Frame) -> bytes:
        """The upstream's own error event, without any text that was held."""
        return frame.raw

    def item_ids(self) -> list[str]:
        """The ids under which the provider stored the parts of the reply."""
        return []


class Dialect(ABC):
    """One request in one API."""

    name: ClassVar[str]
    llm: ClassVar[type[ProviderLLM]]
    history: ClassVar[str] = "messages"
    """The field that lists the conversation."""
    system: ClassVar[str | None] = None
    """The field that holds a system prompt for this request alone."""

    def __init__(self, body: Json) -> None:
        self.body = body
        self.model = string(body.get("model"))
        self.streamed = bool(body.get("stream"))

    @property
    def checkable(self) -> bool:
        """Whether the answer to this request holds the reply, as text."""
        return True

    @property
    def stored(self) -> bool:
        """Whether a later request may name this reply in place of sending the history."""
        return False

    @property
    def previous(self) -> str:
        """The id of the stored reply that this request continues."""
        return ""

    @property
    def thread(self) -> str:
        """The id of the conversation, if the provider keeps it."""
        return ""

    @property
    @abstractmethod
    def schema(self) -> Json | None:
        """The JSON Schema of structured output. None for plain text."""

    def instructions(self) -> tuple[Message, ...]:
        text = content_text(self.body.get(self.system)) if self.system else ""
        return (Message(Role.SYSTEM, text),) if text else ()

    @abstractmethod
    def messages(self) -> tuple[Message, ...]:
        """What follows the instructions. Raises `InputError` if they cannot be read."""

    @abstractmethod
    def choices(self, answer: Json) -> list[Choice]:
        """Read a plain answer. Empty if it is not in this API's shape."""

    @abstractmethod
    def replace(self, answer: Json, choice: int, text: str, *, refusal: bool) -> None:
        """Put `text` in place of a choice's text and tool calls."""

    @abstractmethod
    def repair_request(self, instruction: str) -> Json:
        """This request with one more user message, asking for one plain answer without tool calls."""

    @abstractmethod
    def codec(self) -> Codec: ...

    def detour(self, delivered: str) -> Json | None:
        """What `resume` needs to go round this reply, which the provider has stored but the client did not get."""
        return None

    def resume(self, detour: Json) -> None:
        """Change the request so that it builds on what was delivered."""
        raise NotImplementedError


def format_schema(output_format: Json, holder: Json | None = None) -> Json | None:
    """The schema that a `{"type": "json_schema"}` or `{"type": "json_object"}` format asks for."""
    if output_format.get("type") in ("json_schema", "json_object"):
        return obj((holder or output_format).get("schema")) or {"type": "object"}
    return None


def paragraphs(texts: Iterable[str]) -> str:
    return PARAGRAPH.join(filter(None, texts))
