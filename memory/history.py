"""Sorts a request's messages into instructions, exchanges and evidence."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Final

from msgspec import Struct

from keepword.core.conversation import Message, Role
from keepword.memory.evidence import Evidence
from keepword.memory.passages import split_passages
from keepword.memory.values import Value, read_ids, read_values
from keepword.memory.words import is_foreign, stems, words
from keepword.policies.schema import Policy

MAX_QUESTION: Final = 600
"""Characters of a user's turn that are kept with the reply: its start and its end."""


def digest(*texts: str) -> str:
    """A fingerprint that ignores the white space that clients trim or rewrap."""
    normal = "\0".join(" ".join(text.split()) for text in texts)
    return hashlib.blake2b(normal.encode(errors="replace"), digest_size=10).hexdigest()


class Asked:
    """A user's turn. Each view of it is built when first needed."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(words(self.text)))

    @cached_property
    def terms(self) -> frozenset[str]:
        return stems(self.words)

    @cached_property
    def values(self) -> tuple[Value, ...]:
        return read_values(self.text)

    @cached_property
    def foreign(self) -> bool:
        return is_foreign(self.text)

    @cached_property
    def ids(self) -> frozenset[str]:
        return read_ids(self.text)


class Exchange(Struct, frozen=True):
    """One text reply, and what came in since the reply before it."""

    question: str
    """The user's last words, which may be older than the previous reply if that called a tool."""
    evidence: tuple[Evidence, ...]
    reply: str = ""
    reply_digest: str = ""


class History(Struct, frozen=True):
    instructions: tuple[str, ...]
    past: tuple[Exchange, ...]
    now: Exchange
    """The exchange whose reply is yet to come."""
    told: tuple[Evidence, ...]
    """What the user wrote, whole. It backs nothing, but it can be where a number came from."""


def read_history(
    messages: Sequence[Message], policy: Policy, evidence_of: Callable[[str, bool], Evidence] = Evidence
) -> History:
    instructions: list[str] = []
    past: list[Exchange] = []
    current: list[Evidence] = []  # the system message is rebuilt for each request, so its passages are the newest
    evidence: list[Evidence] = []
    told: list[Evidence] = []
    asked: list[str] = []
    question = ""
    for message in messages:
        if not message.text.strip():
            continue
        if message.role is Role.TOOL:
            evidence.append(evidence_of(message.text, True))
        elif message.role is Role.ASSISTANT:
            past.append(Exchange(question, tuple(evidence), message.text, digest(message.text)))
            evidence, asked = [], []
        else:
            from_user = message.role is Role.USER
            own, passages = split_passages(message.text, policy.passage_markers, ends_in_question=from_user)
            if passages:
                (evidence if from_user else current).append(evidence_of(passages, False))
            if not from_user:
                instructions.append(own)
            elif own:
                asked.append(own)
                told.append(evidence_of(own, False))
                question = _shorten(" ".join(asked))
    return History(tuple(instructions), tuple(past), Exchange(question, (*evidence, *current)), tuple(told))


def _shorten(text: str) -> str:
    if len(text) > MAX_QUESTION:
        text = f"{text[: MAX_QUESTION // 2]} … {text[-MAX_QUESTION // 2 :]}"
    return " ".join(text.split())
