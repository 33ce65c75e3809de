"""The neutral form of a conversation. API dialects and log readers translate to it."""

from enum import StrEnum
from typing import Final

from msgspec import Struct

from keepword.core.errors import InputError

LATEST: Final = "latest"
"""For `Conversation.after`: whichever turn the session remembered last."""


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"


class Message(Struct, frozen=True):
    """One message's text. Images, tool-call arguments and reasoning blocks are left out."""

    role: Role
    text: str


class Conversation(Struct, frozen=True):
    """Everything that comes before the reply to be checked."""

    messages: tuple[Message, ...]
    session: str | None = None
    """Without one, only `messages` is used and nothing is stored."""
    tenant: str = "default"
    borrowed: bool = False
    """The session id is another tool's, so stored turns count only if `messages` overlaps them."""
    after: str | None = None
    """For callers that send no history: the id of the stored turn that `messages` follows, or `LATEST`."""


_OPENAI_ROLES: Final = {role.value: role for role in Role} | {"developer": Role.SYSTEM, "function": Role.TOOL}


def encodable(text: str) -> str:
    """Without the half of an emoji that shortening a text can leave, which UTF-8 and the tokenizer reject."""
    return text.encode(errors="replace").decode()


def content_text(content: object) -> str:
    """The text of a message's `content`: a string, a list of parts, or null."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise InputError(f"a message's content must be a string or a list of parts, not {type(content).__name__}")
    texts = (part.get("text") if isinstance(part, dict) else part for part in content)
    return "\n".join(text for text in texts if isinstance(text, str))


def read_messages(messages: object) -> tuple[Message, ...]:
    """Read a Chat Completions `messages` list, one `Message` for each entry."""
    if not isinstance(messages, list | tuple):
        raise InputError("messages must be a list")
    return tuple(_read_message(index, message) for index, message in enumerate(messages))


def _read_message(index: int, message: object) -> Message:
    if isinstance(message, Message):
        return message
    if not isinstance(message, dict) or not isinstance(role := message.get("role"), str) or role not in _OPENAI_ROLES:
        raise InputError(f"messages[{index}] must be an object whose role is one of: {', '.join(_OPENAI_ROLES)}")
    return Message(_OPENAI_ROLES[role], content_text(message.get("content")))
