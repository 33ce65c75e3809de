"""A delivered reply as it is stored, and how its commitments are built."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec import Struct, msgpack

from keepword.core.embedders import Embedder
from keepword.core.runtime import Vectors
from keepword.core.verdict import Source
from keepword.memory.claims import Claim, analyse
from keepword.memory.index import Commitment, Shelf

FORMAT: Final = 1
LOG: Final = f"turns.{FORMAT}"
"""The name of a session's log in the store."""

_ADMISSION = re.compile(
    r"""\b(?:
      i\ (?:was|got\ (?:that|it|this))\ (?:wrong|mistaken|incorrect)
    | i\ (?:misspoke|misread|stand\ corrected|made\ an?\ (?:mistake|error)|should\ have\ said)
    | my\ (?:earlier\ |previous\ )?(?:mistake|error|bad)\b
    | correction\**: | (?:a|small|quick|one)\ correction\b | correct\ (?:myself|my\ (?:earlier|previous|last)|what\ i)
    | (?:sorry|apolog\w+)\ (?:for|about)\ (?:the|my|that)\ (?:earlier\ |previous\ )?
      (?:mistake|error|mix-?up|(?:incorrect|wrong)\ (?:information|answer|figure))
    | (?:(?:my|the)\ (?:earlier|previous|last)\ (?:answer|reply|response|message|statement|figure|information)
        | i\ (?:said|told\ you|gave|quoted))
      \b[^.!?]{0,60}\b(?:was|were|is)\ (?:wrong|incorrect|a\ mistake|an\ error)
    | i\ (?:gave|told|quoted)\ you\ (?:the\ )?(?:wrong|incorrect)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def admits_error(text: str) -> bool:
    """Whether a reply says openly that an earlier one was wrong."""
    return bool(_ADMISSION.search(text))


class StoredClaim(Struct, frozen=True):
    """Only the words: structure is derived again on reading, so better extraction needs no migration."""

    text: str
    context: str
    start: int
    end: int
    backed: bool = False


class Turn(Struct, frozen=True):
    id: str
    parent: str | None
    number: int
    reply_digest: str
    question: str
    claims: tuple[StoredClaim, ...]
    embedder: str
    vectors: bytes
    """Little-endian float16: a row for each claim, then one for the question. Empty if there are no claims."""
    corrects: bool = False
    supersedes: tuple[str, ...] = ()
    """The ids of the commitments that this reply legitimately replaced."""
    window: int = 0
    """How many earlier replies its request carried, which shows how this client trims its history."""

    def commitment_id(self, index: int) -> str:
        return f"{self.id}.{index}"


encode_turn: Final = msgpack.Encoder().encode
decode_turn: Final = msgpack.Decoder(Turn).decode


def embed_claims(claims: Sequence[Claim], question: str, embed: Embedder) -> Vectors:
    """A row for each claim, then one for the question."""
    return embed([*(claim.full_text for claim in claims), question]) if claims else np.empty((0, 0), np.float32)


def pack(rows: Vectors) -> bytes:
    return rows.astype("<f2").tobytes()


def _paired(rows: Vectors) -> Vectors:
    """From the rows of `embed_claims` to those of a `Shelf`."""
    return np.stack([rows[:-1], np.broadcast_to(rows[-1:], rows[:-1].shape)], axis=1)


def shelve(turn: Turn, embed: Embedder, claims: Sequence[Claim] = ()) -> Shelf:
    """Pass the turn's `claims` if they are at hand, to save analysing them again."""
    claims = claims or [analyse(claim.text, claim.context, claim.start, claim.end) for claim in turn.claims]
    if claims and turn.embedder == embed.name:
        rows = np.frombuffer(turn.vectors, "<f2").reshape(len(claims) + 1, -1).astype(np.float32)
    else:
        rows = embed_claims(claims, turn.question, embed)
    commitments = [
        Commitment(
            turn.commitment_id(index), claim, Source.REPLY, turn.number, turn.question, stored.backed, turn.corrects
        )
        for index, (claim, stored) in enumerate(zip(claims, turn.claims, strict=True))
    ]
    return Shelf(commitments, _paired(rows))
