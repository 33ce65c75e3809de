"""What logs call things. Names match whatever their case and separators: `Session ID` is `session_id`."""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from keepword.core.conversation import Role, encodable


@lru_cache(maxsize=4096)
def plain(name: object) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", str(name)).casefold()))


Names = tuple[str, ...]


def _names(text: str) -> Names:
    return tuple(text.split())


# The first name that a record has wins, so `user` and `assistant`, which may also hold ids, come last.
USER: Final = _names("user_message user_input query question prompt input request request_body user")
ASSISTANT: Final = _names(
    "assistant_message model_output response response_body completion answer reply output text_out assistant"
)
SESSION: Final = _names(
    "session_id conversation_id convo_id thread_id chat_id session metadata.session_id metadata.conversation_id "
    "headers.x-keepword-session request_headers.x-keepword-session headers.x-session-id conversation thread"
)
TITLE: Final = _names("id name title")
TURNS: Final = _names("messages turns conversation conversations history dialog dialogue traj")
CONTAINER: Final = _names("conversations sessions logs threads data")
ROLE: Final = _names("role from speaker sender")
CONTENT: Final = _names("content text value parts message")
SYSTEM: Final = _names("system system_prompt instructions")
TIME: Final = _names("timestamp created_at start_time time ts created turn_index turn")
ROLES: Final = {
    name: role
    for role, names in {
        Role.USER: "user human customer",
        Role.ASSISTANT: "assistant ai bot model agent gpt chatgpt",
        Role.SYSTEM: "system developer",
        Role.TOOL: "tool function observation",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What cannot be guessed about a log. A field may be a dotted path, such as `meta.ticket`."""

    session_field: str | None = None
    user_field: str | None = None
    assistant_field: str | None = None
    turns_field: str | None = None
    role_field: str | None = None
    content_field: str | None = None
    one_conversation: bool = False
    """The rows of a file that have no session id are one conversation."""
    encoding: str | None = None

    @property
    def session(self) -> Names:
        return (self.session_field,) if self.session_field else SESSION

    @property
    def user(self) -> Names:
        return (self.user_field,) if self.user_field else USER

    @property
    def assistant(self) -> Names:
        return (self.assistant_field,) if self.assistant_field else ASSISTANT

    @property
    def turns(self) -> Names:
        return _before(self.turns_field, TURNS)

    @property
    def role(self) -> Names:
        return _before(self.role_field, ROLE)

    @property
    def content(self) -> Names:
        return _before(self.content_field, CONTENT)


def _before(name: str | None, usual: Names) -> Names:
    return (name, *usual) if name else usual


class Fields:
    """A record's fields, by any spelling of their names. Anything but a mapping has none."""

    def __init__(self, record: object) -> None:
        self.raw: Mapping[Any, Any] = record if isinstance(record, Mapping) else {}
        self._values = {plain(name): value for name, value in self.raw.items()}

    def has(self, names: Names) -> bool:
        return any(plain(name) in self._values for name in names) or self.get(names) is not None

    def get(self, names: Names) -> Any:
        """The first of these fields that is not empty."""
        return next(iter(self.each(names)), None)

    def each(self, names: Names) -> Iterable[Any]:
        for name in names:
            value = self._values.get(plain(name))
            head, dot, rest = name.partition(".")
            if value is None and dot and plain(head) in self._values:
                value = Fields(unpacked(self._values[plain(head)])).get((rest,))
            if value is not None and value != "" and value == value:  # data frames write a gap as NaN
                yield value

    def label(self, names: Names) -> str | None:
        """The first of these fields that holds an id. A spreadsheet's 7.0 is 7."""
        for value in self.each(names):
            if isinstance(value, float) and value.is_integer():
                value = int(value)
            if isinstance(value, str | int | float) and not isinstance(unpacked(value), list | dict):
                return encodable(str(value)).strip() or None
        return None


def unpacked(value: Any) -> Any:
    """A list or an object that was saved as a string of JSON, as tables do; any other value as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
