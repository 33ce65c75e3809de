"""Tells what a record is, and turns it into entries."""

from collections.abc import Iterator
from typing import Any, Final

from keepword.audit.replay.logs.entries import Entry, Kind
from keepword.audit.replay.logs.messages import is_message, read_message, read_response, system_of, text_of
from keepword.audit.replay.logs.names import CONTAINER, TIME, TITLE, Fields, Layout, unpacked
from keepword.audit.replay.logs.times import read_time
from keepword.core.conversation import Message, Role
from keepword.core.errors import InputError

FIELD_FLAGS: Final = (
    "name the fields with --user-field and --assistant-field, --role-field and --content-field, or --turns-field"
)
MAX_NESTING: Final = 4
"""Containers within containers."""


def stands_alone(record: object, layout: Layout) -> bool:
    """Whether a container's item means the same outside it."""
    fields = Fields(record)
    if isinstance(record, list):
        return not _is_couple(record)
    return _is_whole(fields, layout) or fields.label(layout.session) is not None


def read_entries(
    record: Any, layout: Layout, title: str | None = None, depth: int = 0
) -> Iterator[tuple[Entry | InputError, Any]]:
    """Each entry in a record, or the reason why a part is none, with that part."""
    found: Entry | InputError | list[tuple[str | None, Any]] = InputError("is nested too deeply")
    try:
        if depth <= MAX_NESTING:
            found = record if isinstance(record, InputError) else _read(record, layout, title)
    except InputError as error:
        found = error
    except RecursionError:
        pass
    if not isinstance(found, list):
        yield found, record
        return
    session = Fields(record).label(layout.session)
    for name, item in found:
        for entry, part in read_entries(item, layout, name, depth + 1):
            if isinstance(entry, Entry) and entry.kind is not Kind.CONVERSATION:
                entry.session = entry.session or session
            yield entry, part


def _read(record: Any, layout: Layout, title: str | None) -> Entry | list[tuple[str | None, Any]]:
    """One entry, or a container's items with their names."""
    fields = Fields(record)
    turns = record if isinstance(record, list) else _turns(fields, layout)
    if turns is None and not _is_turn(fields, layout):
        for held in (*fields.each(CONTAINER), *fields.each(layout.turns), fields.raw):
            if isinstance(held, list):
                return [(None, item) for item in held]
            if isinstance(held, dict) and held and all(_holds_turns(value, layout) for value in held.values()):
                return [(str(name), item) for name, item in held.items()]
    session = fields.label(layout.session)
    if turns and _is_container(turns, session, layout):
        return [(None, item) for item in turns]

    request = _request(fields, layout)
    if turns is not None:
        entry = _with_turns(fields, turns, layout)
        entry.title = fields.label(TITLE) or title
    elif request is not None:
        messages = (*system_of(request), *_request_messages(request, layout))
        entry = Entry(Kind.CALL, messages, read_response(fields.get(layout.assistant), layout))
    else:
        kind = Kind.MESSAGE if is_message(fields, layout) else Kind.PAIR
        entry = Entry(kind, (*(system_of(fields) if kind is Kind.PAIR else ()), *_turn(record, layout)))
    request = request or fields
    entry.session = session or request.label(layout.session)
    entry.model = request.label(("model",)) or fields.label(("model",))
    entry.time = read_time(fields.get(TIME))
    wanted = request.get(
        ("response_format.type", "text.format.type", "output_config.format.type", "output_format.type")
    )
    entry.structured = wanted in ("json_object", "json_schema")
    return entry


def _turns(fields: Fields, layout: Layout) -> list[Any] | None:
    lists = [value for value in map(unpacked, fields.each(layout.turns)) if isinstance(value, list)]
    return max(lists, key=bool, default=None)


def _holds_turns(value: Any, layout: Layout) -> bool:
    turns = value if isinstance(value, list) else _turns(Fields(value), layout)
    return bool(turns and _is_turn(Fields(turns[0]), layout))


def _is_turn(fields: Fields, layout: Layout) -> bool:
    return is_message(fields, layout) or fields.has(layout.assistant) or fields.has(layout.user)


def _is_couple(item: object) -> bool:
    """A question and its answer, as a list of two."""
    return isinstance(item, list | tuple) and len(item) == 2 and all(isinstance(it, str | None) for it in item)


def _is_container(items: list[Any], session: str | None, layout: Layout) -> bool:
    """Whether a list holds conversations, calls or the rows of several sessions, rather than one's turns."""
    sessions = {Fields(item).label(layout.session) for item in items} - {None, session}
    if isinstance(items[0], list):
        return not _is_couple(items[0])
    return bool(sessions) or _is_whole(Fields(items[0]), layout)


def _is_whole(fields: Fields, layout: Layout) -> bool:
    """Whether a record is a conversation or a call, rather than a turn."""
    return _turns(fields, layout) is not None or _request(fields, layout) is not None


def _request(fields: Fields, layout: Layout) -> Fields | None:
    """The body of an API request, if the record holds one."""
    for value in map(unpacked, fields.each(("body", *layout.user))):
        if isinstance(value, list) and any(is_message(Fields(item), layout) for item in value):
            return fields
        body = Fields(value)
        if isinstance(inner := unpacked(body.get(("body",))), dict):
            body = Fields({**body.raw, **inner})
        if _turns(body, layout) is not None or (body.has(("input", "prompt", "contents")) and body.has(("model",))):
            return body
    return None


def _request_messages(request: Fields, layout: Layout) -> list[Message]:
    given = _turns(request, layout) or request.get(("contents", *layout.user, "input", "prompt"))
    if isinstance(turns := unpacked(given), list) and turns and isinstance(turns[0], dict):
        return _messages(turns, layout)
    return [Message(Role.USER, text_of(given))]


def _with_turns(fields: Fields, turns: list[Any], layout: Layout) -> Entry:
    """A conversation; or a call, if the reply to its last message stands beside it."""
    messages = [*system_of(fields), *_messages(turns, layout)]
    response = fields.get(layout.assistant)
    answered = bool(messages) and messages[-1].role is Role.ASSISTANT
    if response is None and (answered or not fields.has(layout.assistant)):
        return Entry(Kind.CONVERSATION, tuple(messages))
    replies = read_response(response, layout)
    if answered and replies == (messages[-1].text,):  # logged after the reply was appended
        messages.pop()
    elif answered or not turns:
        question = fields.get(tuple(name for name in layout.user if name != "user"))
        if question is None:
            return Entry(Kind.CONVERSATION, tuple(messages))
        messages.append(Message(Role.USER, text_of(question)))
    return Entry(Kind.CALL, tuple(messages), replies)


def _messages(turns: list[Any], layout: Layout) -> list[Message]:
    messages: list[Message] = []
    for number, turn in enumerate(turns, 1):
        try:
            messages += _turn(turn, layout)
        except InputError as error:
            raise InputError(f"message {number} {error}") from None
    return messages


def _turn(record: Any, layout: Layout) -> list[Message]:
    """One message, or a question with its answer."""
    if _is_couple(record):
        return [Message(role, text_of(text)) for role, text in zip((Role.USER, Role.ASSISTANT), record, strict=True)]
    if not isinstance(record, dict):
        raise InputError("is not an object")
    fields = Fields(record)
    if is_message(fields, layout):
        return list(read_message(fields, layout))
    question, answer = fields.get(layout.user), fields.get(layout.assistant)
    if not _is_turn(fields, layout):
        names = ", ".join(str(name)[:30] for name in list(record)[:12])
        raise InputError(f"has no known fields (only: {names or 'none'}): {FIELD_FLAGS}")
    asked = [] if question is None else [Message(Role.USER, text_of(question))]
    return asked + [Message(Role.ASSISTANT, text) for text in read_response(answer, layout)[:1]]
