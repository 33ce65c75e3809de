"""Decides which conversation a row without a session id belongs to. In doubt, it never joins two."""

from collections import defaultdict
from typing import Final

from keepword.audit.replay.logs.entries import Entry, Kind
from keepword.audit.replay.logs.names import Fields, Layout, plain
from keepword.core.conversation import Role
from keepword.core.errors import InputError

_PEOPLE: Final = ("user", "userid", "customerid", "accountid")
MAX_IDS: Final = 1000
"""Values remembered for each field that might be a session id."""


class LooseRows:
    """One file's rows. Messages are one conversation until the system prompt starts over; a pair stands alone."""

    def __init__(self, file: str, layout: Layout) -> None:
        self._file = file
        self._layout = layout
        self._number = 0
        self._open = False
        self._opens_with_system = False
        self._replied = False
        self._named = False
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        self.doubt: str | None = None
        """A field that seems to tell conversations apart, among messages that would be read as one."""

    def restart(self) -> None:
        self._open = False

    def group(self, entry: Entry, record: object) -> str | None:
        """A key that the rows of one conversation share. None if the entry has an id, or stands alone."""
        layout = self._layout
        if entry.session:
            self._named = self._named or entry.kind is Kind.MESSAGE
            return None
        if layout.one_conversation and entry.kind is not Kind.CONVERSATION:
            return self._file
        if layout.session_field:
            raise InputError(f"has no {layout.session_field}")
        if entry.kind is not Kind.MESSAGE:
            return None
        if self._named or Fields(record).has(layout.session):
            raise InputError("has no session id: fill it in, or pass --one-conversation")
        roles = {message.role for message in entry.messages}
        if not self._open or (Role.SYSTEM in roles and self._opens_with_system and self._replied):
            self._number += 1
            self._open = True
            self._opens_with_system, self._replied = Role.SYSTEM in roles, False
            self._ids.clear()
        self._replied = self._replied or Role.ASSISTANT in roles
        if Role.USER in roles:
            self._watch(Fields(record))
        return f"{self._file}#{self._number}"

    def _watch(self, fields: Fields) -> None:
        """A message's own id never repeats, and one conversation's never changes."""
        for name in map(str, fields.raw):
            person = plain(name) in _PEOPLE
            if (person or plain(name).endswith("id")) and (value := fields.label((name,))):
                seen = self._ids[name]
                repeats = value in seen
                if len(seen) < MAX_IDS:
                    seen.add(value)
                if len(seen) > 1 and (repeats or person):
                    self.doubt = self.doubt or name
