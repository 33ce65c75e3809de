"""Messages and replies in the forms of Chat Completions, Responses, Anthropic's Messages and ShareGPT."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Final, TypeGuard

from keepword.audit.replay.logs.names import ROLES, SYSTEM, Fields, Layout, plain, unpacked
from keepword.core.conversation import Message, Role, content_text, encodable
from keepword.core.errors import InputError

_EVIDENCE: Final = ("tool_result", "search_result", "document")
_PART_TYPES: Final = (
    *("text", "output_text", "image", "audio", "file", "refusal", "thinking", "redacted_thinking", "reasoning"),
    *("tool_use", "server_tool_use", *_EVIDENCE),
)
_CALLS: Final = ("tool_calls", "function_call")
_PARAGRAPH: Final = "\n\n"


def is_message(fields: Fields, layout: Layout) -> bool:
    return (fields.has(layout.role) and (fields.has(layout.content) or fields.has(_CALLS))) or _is_item(fields)


def _is_item(fields: Fields) -> bool:
    """Whether it is one of the items of Responses that have no role."""
    kind = fields.raw.get("type")
    return isinstance(kind, str) and kind.endswith(("_call", "_call_output", "reasoning"))


def read_message(fields: Fields, layout: Layout) -> Iterator[Message]:
    if _is_item(fields):
        if fields.raw["type"].endswith("_output"):
            yield Message(Role.TOOL, text_of(fields.get(("output", *layout.content))))
        elif fields.raw["type"].endswith("_call"):
            yield Message(Role.ASSISTANT, "")
        return
    name, content = fields.label(layout.role) or "", _parts(fields.get(layout.content))
    role = ROLES.get(plain(name))
    if plain(name) == "functioncall":  # ShareGPT's name for the arguments of a call
        yield Message(Role.ASSISTANT, "")
    elif role is None:
        raise InputError(f"has the role {name[:40]!r}, which is none of: {', '.join(ROLES)}")
    elif role is Role.ASSISTANT:
        yield Message(role, reply_text(content))
    else:
        blocks = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
        results = [Message(Role.TOOL, _evidence(block)) for block in blocks if block.get("type") in _EVIDENCE]
        yield from results
        if (text := text_of(content)) or not results:
            yield Message(role, text)


def _parts(content: Any) -> Any:
    """A table's cell holds content parts as a string, but so does a reply that is itself a list in JSON."""
    parts = unpacked(content)
    return parts if isinstance(parts, list) and any(map(_is_typed_part, parts)) else content


def _is_typed_part(part: object) -> bool:
    return isinstance(part, dict) and str(part.get("type")).removeprefix("input_").startswith(_PART_TYPES)


def _is_parts(content: Any) -> TypeGuard[list[Any]]:
    """Rather than data, as a tool returns."""
    if not isinstance(content, list):
        return False
    texts = (isinstance(part, str) or (isinstance(part, dict) and "text" in part) for part in content)
    return any(map(_is_typed_part, content)) or all(texts)


def text_of(content: Any) -> str:
    """Data where text is expected, such as a tool's result, is written out as the model would have seen it."""
    if isinstance(content, dict) and isinstance(inner := content.get("text") or content.get("parts"), str | list):
        content = inner
    if content is None or isinstance(content, str) or _is_parts(content):
        return encodable(content_text(content))
    return encodable(json.dumps(content, ensure_ascii=False, default=str))


def reply_text(content: Any) -> str:
    """Citations cut a sentence into adjacent text parts, which are joined as they are. Thinking is left out."""
    if not _is_parts(content) or not all(isinstance(part, dict) for part in content):
        return text_of(content)
    runs = groupby(content, lambda part: isinstance(part.get("text"), str) and not _is_thought(part))
    return encodable(_PARAGRAPH.join("".join(part["text"] for part in run) for is_text, run in runs if is_text))


def _is_thought(part: dict[str, Any]) -> bool:
    return bool(part.get("thought")) or str(part.get("type")).startswith(("reasoning", "thinking"))


def _evidence(block: dict[str, Any]) -> str:
    source = Fields(block.get("source")).raw
    content = source.get("data") if source.get("type") == "text" else block.get("content") or source.get("content")
    inner = [Fields(part).raw.get("content") for part in content] if _is_parts(content) else []
    return _PARAGRAPH.join(filter(None, map(text_of, [content, *inner])))


def system_of(fields: Fields) -> list[Message]:
    """A system prompt that stands beside the messages, not among them."""
    text = next((text_of(value) for value in fields.each(SYSTEM) if isinstance(value, str | list)), "")
    return [Message(Role.SYSTEM, text)] if text else []


def _is_answer(fields: Fields) -> bool:
    """Whether JSON in a string is an API's answer, rather than a structured reply."""
    choices = fields.get(("choices", "candidates"))
    if isinstance(choices, list) and any(Fields(choice).has(("message", "finish_reason")) for choice in choices):
        return True
    said = (fields.get(("role", "message.role")), fields.get(("object",)))
    return "assistant" in said or "response" in said or fields.has(("error.message",))


def read_response(response: Any, layout: Layout) -> tuple[str, ...]:
    """The text of each choice: empty for one of tool calls alone. A failed request has no choices."""
    if response is None:
        return ()
    body = unpacked(response)
    fields = Fields(body)
    if isinstance(inner := unpacked(fields.get(("body",))), dict):
        fields = Fields(inner)
    if isinstance(response, str) and not _is_answer(fields):
        return (reply_text(_parts(response)),)
    if isinstance(choices := fields.get(("choices", "candidates")), list):
        said = (Fields(choice).get(("message", "content", "text")) for choice in choices)
        return tuple(reply_text(Fields(it).get(layout.content) if isinstance(it, dict) else it) for it in said)
    if isinstance(items := fields.get(("output",)) or body, list) and any("role" in Fields(it).raw for it in items):
        texts = (reply_text(it.get("content")) for it in items if Fields(it).raw.get("role") == "assistant")
        return (_PARAGRAPH.join(filter(None, texts)),)
    if fields.get(("error",)):
        return ()
    if fields.get(("object",)) == "response" or fields.has(_CALLS) or fields.has(layout.content):
        content = fields.get(layout.content)
        return (reply_text(content.get("content", content) if isinstance(content, dict) else content),)
    if isinstance(text := fields.get(layout.assistant), str):
        return (text_of(text),)
    if fields.raw:
        raise InputError("has a response in no known form: name its text, as in --assistant-field response.result")
    return () if isinstance(body, dict) else (reply_text(response),)
