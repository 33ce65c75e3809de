"""Puts one session's entries together, so that each reply is checked once, after what its model had seen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from keepword.audit.replay.logs.entries import Entry, Kind, Reply, Transcript
from keepword.audit.replay.logs.times import in_order
from keepword.core.conversation import Message, Role
from keepword.memory.history import digest

_ROWS = (Kind.MESSAGE, Kind.PAIR)


def assemble(name: str, entries: list[Entry], elsewhere: Callable[[str], bool] | None = None) -> Transcript:
    """`elsewhere` is for calls without an id: it tells, by its digest, whether a reply is counted in another place."""
    entries = in_order(list(_distinct(entries)))
    counted = Counter(digest(text) for entry in entries for text in entry.replies)
    shared: dict[Message, Message] = {}
    replies: list[Reply] = []
    for is_rows, run in groupby(entries, lambda entry: entry.kind in _ROWS):
        if is_rows:
            replies += _from_rows(list(run))
            continue
        for entry in run:
            entry.messages = tuple(shared.setdefault(message, message) for message in entry.messages)
            replies += _from_history(entry, counted, elsewhere)
            for text in entry.replies:
                replies.append(_reply(entry, (*entry.messages, Message(Role.ASSISTANT, text)), len(entry.messages)))
    return Transcript(name, tuple(replies), remembered=elsewhere is None)


def _distinct(entries: list[Entry]) -> Iterator[Entry]:
    """Overlapping exports hold the same call twice."""
    seen = set()
    for entry in entries:
        key = (entry.messages, entry.replies, entry.time)
        if entry.kind is not Kind.CALL or key not in seen:
            seen.add(key)
            yield entry


def _reply(entry: Entry, messages: tuple[Message, ...], index: int) -> Reply:
    return Reply(messages, index, entry.file, entry.line, entry.model, entry.structured)


def _from_history(entry: Entry, counted: Counter[str], elsewhere: Callable[[str], bool] | None) -> Iterator[Reply]:
    """The replies among an entry's messages that no other entry accounts for."""
    here: Counter[str] = Counter()
    said = [index for index, message in enumerate(entry.messages) if message.role is Role.ASSISTANT]
    # A record of one exchange repeats no history, even if the assistant repeats itself.
    fresh = entry.kind is Kind.CONVERSATION and said == [len(entry.messages) - 1]
    for index in said:
        key = digest(entry.messages[index].text)
        here[key] += 1
        if fresh or (here[key] > counted[key] and not (elsewhere and elsewhere(key))):
            counted[key] += 1
            yield _reply(entry, entry.messages, index)


def _from_rows(rows: Sequence[Entry]) -> list[Reply]:
    """Pairs may each carry the system prompt. A changed one replaces the old, as it would have in the request."""
    messages: list[Message] = []
    found: list[tuple[Entry, int, Message | None]] = []
    for row in rows:
        prompt = next((it for it in row.messages if it.role is Role.SYSTEM and row.kind is Kind.PAIR), None)
        prompt = prompt or (found[-1][2] if found else None)
        for message in row.messages:
            if message.role is Role.ASSISTANT:
                found.append((row, len(messages), prompt))
            if message is not prompt:
                messages.append(message)
    whole = tuple(messages)
    return [Reply(whole, index, row.file, row.line, row.model, prompt=prompt) for row, index, prompt in found]
