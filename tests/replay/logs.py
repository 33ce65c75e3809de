"""Two conversations, and ways to write them down."""

import json
from contextlib import closing
from pathlib import Path

from keepword.audit.replay import Layout
from keepword.audit.replay.logs.reader import Reader
from keepword.audit.replay.logs.spool import Spool

SAMPLE = Path(__file__).parents[2] / "examples" / "logs" / "support.jsonl"
THIRTY = "Refunds are accepted within 30 days."
FORTY_FIVE = "Refunds are accepted within 45 days."
TALKS = {
    "a": [("How long do I have for a refund?", THIRTY), ("How long do I have for a refund?", FORTY_FIVE)],
    "b": [("Is the café open?", 'Yes, it opens at 9; ask for "Zoë".\nIt is upstairs.'), ("Thanks!", "You're welcome.")],
}
EXPECTED = [[text for pair in pairs for text in pair] for pairs in TALKS.values()]
INTERLEAVED = [(session, index) for index in (0, 1) for session in TALKS]


def messages(pairs, role="role", content="content", user="user", assistant="assistant"):
    return [{role: name, content: text} for pair in pairs for name, text in zip((user, assistant), pair, strict=True)]


def call(pairs, **extra):
    """A gateway's row for the last of these exchanges."""
    *history, answer = messages(pairs)
    return {"request": {"model": "m", "messages": history}, "response": {"choices": [{"message": answer}]}, **extra}


def conversations():
    return [{"session_id": session, "messages": messages(pairs)} for session, pairs in TALKS.items()]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def read(*logs, **layout):
    with closing(Spool()) as spool:
        reader = Reader(spool, Layout(**layout))
        reader.read(logs)
        return list(spool.transcripts()), reader


def spoken(*logs, **layout):
    """For each conversation, every checked reply after the message before it."""
    transcripts, reader = read(*logs, **layout)
    assert reader.problems == []
    return [[text for reply in each.replies for text in (reply.history[-1].text, reply.text)] for each in transcripts]
