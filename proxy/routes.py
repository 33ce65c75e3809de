"""What a request's path means, and which upstream it is for."""

from typing import Final

from aiohttp import web

from keepword.proxy.config import Config
from keepword.proxy.refusal import Refusal
from keepword.proxy.upstream import Upstream

_UNCHECKED_ENDS: Final = frozenset({"completions", "complete", "batches", "runs", "submit_tool_outputs", "calls"})


class Routes:
    def __init__(self, config: Config) -> None:
        """Where only one upstream is given, it gets everything: many gateways speak all three APIs."""
        given = ((config.upstream, config.upstream_key), (config.anthropic_upstream, config.anthropic_upstream_key))
        upstreams = [
            Upstream(url, key, anthropic=bool(position), own_clients=bool(config.client_keys))
            for position, (url, key) in enumerate(given)
            if url
        ]
        self._openai, self._anthropic = upstreams[0], upstreams[-1]

    def choose(self, request: web.BaseRequest) -> Upstream:
        return self._anthropic if self.is_anthropic(request) else self._openai

    @staticmethod
    def is_anthropic(request: web.BaseRequest) -> bool:
        """By path; the header decides only for paths that both APIs have, such as `/v1/models`."""
        path = request.path
        if path.endswith(("/chat/completions", "/responses")):
            return False
        return "/v1/messages" in path or "anthropic-version" in request.headers


def path_segments(request: web.BaseRequest) -> tuple[str, ...]:
    """The path as a lenient upstream would read it, so that no spelling of it avoids the check."""
    parts = request.path.lower().replace("\\", "/").split("/")
    segments = tuple(name for part in parts if (name := part.partition(";")[0].strip()))
    if "." in segments or ".." in segments or not request.rel_url.raw_path.startswith("/"):
        raise Refusal(400, "invalid_path", "Keepword: a path must start with / and hold no . or .. segment.")
    return segments


def generates_text(segments: tuple[str, ...]) -> bool:
    """Whether a POST here has a model write for a user, in an API that has no dialect."""
    last = segments[-1] if segments else ""
    return last in _UNCHECKED_ENDS or "agents" in segments or last.endswith("generatecontent")
