"""Anthropic Messages."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from keepword.core.conversation import Message, Role, content_text
from keepword.core.errors import InputError
from keepword.core.providers import AnthropicMessages
from keepword.proxy.dialects.base import Choice, Codec, Dialect, Event, Kind, format_schema, paragraphs
from keepword.proxy.payload import Json, integer, obj, objs, string, without
from keepword.proxy.refusal import Refusal
from keepword.proxy.sse import Frame, encode


class Messages(Dialect):
    name = "messages"
    llm = AnthropicMessages
    system = "system"

    @property
    def stored(self) -> bool:
        return bool(self.body.get("thread"))

    @property
    def previous(self) -> str:
        return string(obj(self.body.get("thread")).get("previous_message_id"))

    @property
    def schema(self) -> Json | None:
        return format_schema(obj(obj(self.body.get("output_config")).get("format") or self.body.get("output_format")))

    def messages(self) -> tuple[Message, ...]:
        if not isinstance(entries := self.body.get("messages"), list):
            raise InputError("messages must be a list")
        return tuple(message for entry in entries for message in _read_entry(obj(entry)))

    def choices(self, answer: Json) -> list[Choice]:
        if not isinstance(answer.get("content"), list):
            return []
        blocks = objs(answer["content"])
        calls_tools = any(block.get("type") == "tool_use" for block in blocks)
        return [Choice(_reply_text(blocks), calls_tools, answer.get("stop_reason") == "max_tokens")]

    def replace(self, answer: Json, choice: int, text: str, *, refusal: bool) -> None:
        kept = takewhile(lambda block: block.get("type") not in ("text", "tool_use"), objs(answer["content"]))
        said = [] if refusal else [{"type": "text", "text": text}]
        answer.update(_stop(refusal), content=[*kept, *said])

    def repair_request(self, instruction: str) -> Json:
        request = without(self.body, "stream", "thread")
        request["messages"] = [*request["messages"], {"role": "user", "content": instruction}]
        if request.get("tools"):
            request["tool_choice"] = {"type": "none"}
        return request

    def codec(self) -> Codec:
        return MessagesCodec()


class MessagesCodec(Codec):
    def __init__(self) -> None:
        self._usage: Json = {"output_tokens": 0}
        self._blocks = 0
        self._open: Json | None = None
        self._refused = False

    def read(self, frame: Frame) -> list[Event]:
        event = frame.json
        match event.get("type"):
            case "content_block_delta" if (delta := obj(event.get("delta"))).get("type") == "text_delta":
                return [Event(Kind.TEXT, 0, string(delta.get("text")))]
            case "content_block_start":
                block = obj(event.get("content_block"))
                if block.get("type") == "text":
                    return [Event(Kind.TEXT, 0, string(block.get("text")))]
                return [Event(Kind.ACTION if block.get("type") == "tool_use" else Kind.BREAK)]
            case "message_start":
                self.reply_id = string(obj(event.get("message")).get("id"))
            case "message_delta":
                self._usage = obj(event.get("usage")) or self._usage
                return [Event(Kind.END)]
            case "message_stop":
                return [Event(Kind.FINAL)]
            case "ping":
                return [Event(Kind.PING)]
            case "error":
                return [Event(Kind.FAILURE)]
        return []

    def forward(self, frame: Frame) -> bytes:
        match frame.json.get("type"):
            case "content_block_start":
                self._blocks = integer(frame.json.get("index")) + 1
                self._open = obj(frame.json.get("content_block"))
            case "content_block_stop":
                self._open = None
        return frame.raw

    def replace(self, choice: int, text: str, *, refusal: bool) -> bytes:
        self._refused = refusal
        events = []
        if self._open is not None and (refusal or self._open.get("type") != "text"):
            events.append(self._block("stop"))
            self._open = None
        if not refusal:
            if self._open is None:
                self._blocks += 1
                events.append(self._block("start", content_block={"type": "text", "text": ""}))
            events += [self._block("delta", delta={"type": "text_delta", "text": text}), self._block("stop")]
        return b"".join(events)

    def close(self) -> bytes:
        delta = {"type": "message_delta", "delta": _stop(self._refused), "usage": self._usage}
        return encode(delta, named=True) + encode({"type": "message_stop"}, named=True)

    def error(self, refusal: Refusal) -> bytes:
        return encode(refusal.body(anthropic=True), named=True)

    def _block(self, step: str, **fields: Json) -> bytes:
        return encode({"type": f"content_block_{step}", "index": self._blocks - 1, **fields}, named=True)


def _stop(refusal: bool) -> Json:
    return {"stop_reason": "refusal" if refusal else "end_turn", "stop_sequence": None}


def _reply_text(blocks: list[Json]) -> str:
    """Citations cut a sentence into adjacent text blocks, so those are joined as they are."""
    runs = groupby(blocks, lambda block: block.get("type") == "text")
    return paragraphs("".join(string(block.get("text")) for block in run) for is_text, run in runs if is_text)


def _read_entry(entry: Json) -> Iterator[Message]:
    role, content = entry.get("role"), entry.get("content")
    if role not in ("user", "assistant", "system"):
        raise InputError("a message's role must be user, assistant or system")
    if isinstance(content, str):
        yield Message(Role(role), content)
    elif role == "assistant":
        yield Message(Role.ASSISTANT, _reply_text(objs(content)))
    else:
        for block in objs(content):
            if block.get("type") in ("tool_result", "search_result", "document"):
                yield Message(Role.TOOL, _evidence(block))
        if text := content_text(content):
            yield Message(Role(role), text)


def _evidence(block: Json) -> str:
    """The text of a tool result, search result or text document, which may hold one more level of these."""
    source = obj(block.get("source"))
    content = source.get("data") if source.get("type") == "text" else block.get("content") or source.get("content")
    return paragraphs([content_text(content), *(content_text(part.get("content")) for part in objs(content))])
