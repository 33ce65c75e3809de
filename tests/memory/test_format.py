"""What a released version stored must go on opening. Add a case for each new format; never edit an old one."""

import struct
from types import SimpleNamespace

from msgspec import msgpack

from keepword.memory.turns import decode_turn, shelve

VERSION_1 = {
    "id": "b",
    "parent": "a",
    "number": 2,
    "reply_digest": "d",
    "question": "Refund window?",
    "claims": [{"text": "It is 30 days.", "context": "Refunds:", "start": 0, "end": 14, "backed": True}],
    "embedder": "toy",
    "vectors": struct.pack("<4e", 1, 0, 0, 1),
    "corrects": False,
    "supersedes": ["a.0"],
    "window": 1,
}


def test_a_version_1_turn_opens_whole():
    turn = decode_turn(msgpack.encode(VERSION_1))
    assert msgpack.decode(msgpack.encode(turn)).items() >= VERSION_1.items()
    shelf = shelve(turn, SimpleNamespace(name="toy"))
    [commitment] = shelf.commitments
    assert (commitment.id, commitment.claim.values[0].text, commitment.backed) == ("b.0", "30 days", True)
    assert shelf.vectors.tolist() == [[[1, 0], [0, 1]]]
