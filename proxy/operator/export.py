"""A labelled verdict as a case for `keepword eval`."""

from typing import Final

from msgspec import Struct

from keepword.core.conversation import Message, Role
from keepword.core.verdict import Source
from keepword.memory.words import words
from keepword.proxy.operator.records import Summary, Text

_ROLES: Final = {Source.RULE: Role.SYSTEM, Source.SYSTEM: Role.SYSTEM, Source.REPLY: Role.ASSISTANT}


class ChatMessage(Struct, frozen=True):
    role: Role
    content: str


class Case(Struct, frozen=True):
    """`labels` says, for the index of the reply in `messages`, whether it contradicts an earlier commitment."""

    id: str
    group: str
    kind: str
    messages: list[ChatMessage]
    labels: dict[str, bool]


def as_case(summary: Summary, text: Text) -> Case:
    """A case must stand alone, so a rule, or a claim that only the session's memory held, becomes a message."""
    messages = [message for message in text.messages if message.text.strip()]
    for found in reversed((*text.verdict.findings, *text.verdict.revisions)):
        role, wanted = _ROLES[found.earlier.source], set(words(found.earlier.text))
        if not any(message.role is role and wanted <= set(words(message.text)) for message in messages):
            opening = next((n for n, message in enumerate(messages) if message.role is not Role.SYSTEM), len(messages))
            messages.insert(opening, Message(role, found.earlier.text))
    messages.append(Message(Role.ASSISTANT, text.verdict.original))
    contradicts = summary.label == "missed" or (summary.label == "right" and bool(text.verdict.findings))
    chat = [ChatMessage(message.role, message.text) for message in messages]
    return Case(summary.id, summary.session_digest, summary.label or "", chat, {str(len(chat) - 1): contradicts})
