"""Finding the conversation's id in a request."""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from keepword.proxy.config import Config
from keepword.proxy.dialects.base import Dialect
from keepword.proxy.payload import obj
from keepword.proxy.refusal import Refusal

HEADER: Final = "x-keepword-session"
MAX_LENGTH: Final = 256
_OTHER_HEADERS: Final = ("x-session-id", "x-litellm-session-id", "helicone-session-id", "x-openwebui-chat-id")
_OTHER_FIELDS: Final = ("session_id", "metadata.session_id", "conversation")


class Session(Struct, frozen=True):
    id: str | None = None
    borrowed: bool = False


def find(headers: Mapping[str, str], dialect: Dialect, config: Config) -> Session:
    if own := headers.get(HEADER):
        if not _usable(own):
            raise Refusal(
                400, "invalid_session", f"Keepword: {HEADER} must be up to {MAX_LENGTH} printable characters."
            )
        return Session(own)
    if _usable(dialect.thread):  # no history comes with it, so no other tool's id could be confirmed
        return Session(dialect.thread)
    for candidate in (
        *map(headers.get, _OTHER_HEADERS),
        *(_field(dialect, path) for path in _OTHER_FIELDS),
        *map(headers.get, config.session_headers),
        *(_field(dialect, path) for path in config.session_fields),
    ):
        if isinstance(candidate, str | int) and _usable(str(candidate)):
            return Session(str(candidate), borrowed=True)
    return Session()


def _field(dialect: Dialect, path: str) -> object:
    value: object = dialect.body
    for key in path.split("."):
        value = obj(value).get(key)
    return value


def _usable(session: str) -> bool:
    return 0 < len(session) <= MAX_LENGTH and session.isprintable()
