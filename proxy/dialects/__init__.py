"""One module an API. `for_path` chooses among them."""

from keepword.proxy.dialects.base import Dialect
from keepword.proxy.dialects.chat import Chat
from keepword.proxy.dialects.messages import Messages
from keepword.proxy.dialects.responses import Responses


def for_path(segments: tuple[str, ...]) -> type[Dialect] | None:
    """The dialect of a POST to this path. Only its end counts, so Azure's and gateways' prefixes match too."""
    match segments:
        case (*_, "chat", "completions"):
            return Chat
        case (*_, "responses"):
            return Responses
        case (*_, "v1", "messages") | ("messages",):
            return Messages
    return None
