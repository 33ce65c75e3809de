"""Cuts a conversation down to what an operator needs in order to judge its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from msgspec.structs import replace

from keepword.core.conversation import Conversation, Message, Role
from keepword.core.verdict import Quote, Source, Verdict
from keepword.proxy.operator.records import Text


@dataclass(frozen=True)
class Room:
    messages: int
    characters: int
    """In all of the messages."""
    each: int
    """In one message, and in the reply."""


FOR_FINDING: Final = Room(messages=200, characters=48_000, each=16_000)
FOR_ROUTINE: Final = Room(messages=6, characters=3_000, each=1_500)
GAP: Final = "[…]"
_QUOTED_IN: Final = {Source.SYSTEM: Role.SYSTEM, Source.REPLY: Role.ASSISTANT}
_SIGNATURE: Final = 40
"""Characters of a quote that are looked for. The rest may differ from the message by its Markdown."""


def excerpt(conversation: Conversation, verdict: Verdict) -> Text:
    """Messages that hold a quoted claim come first, then the newest. The cost does not grow with a routine request."""
    messages = conversation.messages
    found = (*verdict.findings, *verdict.revisions)
    room = FOR_FINDING if found else FOR_ROUTINE
    quoted = dict(filter(None, (_find(messages, each.earlier) for each in found)))
    newest = range(len(messages) - 1, max(0, len(messages) - room.messages) - 1, -1)
    kept: dict[int, Message] = {}
    left = room.characters
    for index in dict.fromkeys((*newest[:1], *quoted, *newest)):
        if left <= 0:
            break
        text = _clip(messages[index].text, room.each, quoted.get(index))
        kept[index] = Message(messages[index].role, text)
        left -= len(text)
    shown = tuple(kept[index] for index in sorted(kept))
    around = found[0].later.start if found else None
    short = replace(
        verdict,
        text=_clip(verdict.text, room.each, around),
        original=_clip(verdict.original, room.each, around),
        repair=verdict.repair and _clip(verdict.repair, room.each),
    )
    abridged = shown != messages or short.original != verdict.original
    return Text(session=conversation.session, messages=shown, verdict=short, abridged=abridged)


def _find(messages: Sequence[Message], quote: Quote) -> tuple[int, int] | None:
    """The message that holds a quote and the place in it; failing that, the message at the quote's turn."""
    role = _QUOTED_IN.get(quote.source)
    own = [index for index, message in enumerate(messages) if message.role is role and message.text.strip()]
    for index in own:
        if (at := messages[index].text.find(quote.text[:_SIGNATURE])) >= 0:
            return index, at
    position = max(0, quote.turn - 1)
    return (own[position], quote.start) if position < len(own) else None


def _clip(text: str, limit: int, around: int | None = None) -> str:
    if len(text) <= limit:
        return text
    if around is None:
        return f"{text[: limit // 2]} {GAP} {text[-limit // 2 :]}"
    start = max(0, min(around - limit // 2, len(text) - limit))
    return f"{GAP} " * (start > 0) + text[start : start + limit] + f" {GAP}" * (start + limit < len(text))
