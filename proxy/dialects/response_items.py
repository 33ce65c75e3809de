"""The items that the input and the output of OpenAI Responses are made of."""

from collections.abc import Iterator
from typing import Final

from keepword.core.conversation import Message, Role, read_messages
from keepword.proxy.dialects.base import paragraphs
from keepword.proxy.payload import Json, objs, string

_PROVIDER_CALLS: Final = frozenset(
    {"web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "mcp_call"}
)


def is_message(item: Json) -> bool:
    return item.get("type") == "message" or (item.get("type") is None and "role" in item)


def is_action(item: Json) -> bool:
    """Whether it is for the client to carry out. A kind of call that we do not know may be."""
    kind = string(item.get("type"))
    return kind.endswith(("_call", "_approval_request")) and kind not in _PROVIDER_CALLS


def item_text(item: Json) -> str:
    content = item.get("content")
    return content if isinstance(content, str) else "".join(string(part.get("text")) for part in objs(content))


def output_text(items: list[Json]) -> str:
    return paragraphs(item_text(item) for item in items if is_message(item))


def text_part(text: str, *, refusal: bool) -> Json:
    return {"type": "refusal", "refusal": text} if refusal else {"type": "output_text", "text": text, "annotations": []}


def message_item(item_id: str, parts: list[Json], status: str = "completed") -> Json:
    return {"id": item_id, "type": "message", "role": "assistant", "status": status, "content": parts}


def completed(response: Json, output: list[Json]) -> Json:
    """The response as if the model had written `output` and stopped."""
    ending = {"status": "completed", "output": output, "error": None, "incomplete_details": None}
    return response | ending | ({"output_text": output_text(output)} if "output_text" in response else {})


def read_items(items: list[Json]) -> Iterator[Message]:
    """The messages of one reply become one, as they were when it was checked."""
    reply: list[Json] = []
    for item in items:
        if is_message(item) and item.get("role") == "assistant":
            reply.append(item)
        elif is_message(item) or is_result(item):
            if reply:
                yield Message(Role.ASSISTANT, output_text(reply))
                reply = []
            yield from read_messages([item if is_message(item) else {"role": "tool", "content": _result(item)}])
    if reply:
        yield Message(Role.ASSISTANT, output_text(reply))


def is_result(item: Json) -> bool:
    return string(item.get("type")).endswith("_call_output")


def _result(item: Json) -> object:
    output = item.get("output")
    return output if isinstance(output, str | list) else None
