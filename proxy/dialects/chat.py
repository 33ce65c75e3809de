"""OpenAI Chat Completions."""

from collections.abc import Set

from keepword.core.conversation import Message, read_messages
from keepword.core.providers import OpenAIChat
from keepword.proxy.dialects.base import Choice, Codec, Dialect, Event, Kind, format_schema
from keepword.proxy.payload import Json, integer, obj, objs, string, without
from keepword.proxy.refusal import Refusal
from keepword.proxy.sse import Frame, encode


class Chat(Dialect):
    name = "chat"
    llm = OpenAIChat

    @property
    def checkable(self) -> bool:
        return not self.body.get("audio")

    @property
    def schema(self) -> Json | None:
        output_format = obj(self.body.get("response_format"))
        return format_schema(output_format, obj(output_format.get("json_schema")))

    def messages(self) -> tuple[Message, ...]:
        return read_messages(self.body.get("messages"))

    def choices(self, answer: Json) -> list[Choice]:
        choices = objs(answer.get("choices"))
        if not all(isinstance(choice.get("message"), dict) for choice in choices):
            return []
        return [
            Choice(_text(choice["message"]), _calls_tools(choice["message"]), choice.get("finish_reason") == "length")
            for choice in choices
        ]

    def replace(self, answer: Json, choice: int, text: str, *, refusal: bool) -> None:
        entry = objs(answer["choices"])[choice]
        kept = without(entry["message"], "tool_calls", "function_call", "annotations")
        said = {"content": None, "refusal": text} if refusal else {"content": text}
        entry.update(message=kept | said, finish_reason="stop", logprobs=None)

    def repair_request(self, instruction: str) -> Json:
        request = without(self.body, "stream", "stream_options", "n", "logprobs", "top_logprobs", "prediction")
        request["messages"] = [*request["messages"], {"role": "user", "content": instruction}]
        for offered, switch in (("tools", "tool_choice"), ("functions", "function_call")):
            if request.get(offered):
                request[switch] = "none"
        return request

    def codec(self) -> Codec:
        wants_usage = bool(obj(self.body.get("stream_options")).get("include_usage"))
        return ChatCodec(needs_end=wants_usage or self.body.get("n") not in (None, 1))


class ChatCodec(Codec):
    def __init__(self, *, needs_end: bool) -> None:
        self.needs_end = needs_end
        self._template: Json = {}
        self._introduced: set[int] = set()

    def read(self, frame: Frame) -> list[Event]:
        chunk = frame.json
        if chunk.get("error"):
            return [Event(Kind.FAILURE)]
        if frame.data and frame.data.startswith(b"[DONE]"):
            return [Event(Kind.FINAL)]
        events = []
        for choice in objs(chunk.get("choices")):
            index, delta = integer(choice.get("index")), obj(choice.get("delta"))
            if delta and not self._template.get("id"):  # Azure's first chunk has neither
                self._template = chunk
            if delta.get("content") is not None:
                events.append(Event(Kind.TEXT, index, _text(delta)))
            if _calls_tools(delta):
                events.append(Event(Kind.ACTION, index))
            if choice.get("finish_reason"):
                events.append(Event(Kind.END, index))
        return events

    def forward(self, frame: Frame) -> bytes:
        for choice in objs(frame.json.get("choices")):
            if obj(choice.get("delta")).get("role"):
                self._introduced.add(integer(choice.get("index")))
        return frame.raw

    def replace(self, choice: int, text: str, *, refusal: bool) -> bytes:
        role = {} if choice in self._introduced else {"role": "assistant"}
        said = role | {"refusal" if refusal else "content": text}
        head = {key: self._template.get(key) for key in ("id", "created", "model")}
        head["object"] = "chat.completion.chunk"
        entries = (_entry(choice, said), _entry(choice, {}, "stop"))
        return b"".join(encode(head | {"choices": [entry]}) for entry in entries)

    def withhold(self, frame: Frame, replaced: Set[int]) -> bytes:
        if frame.data and frame.data.startswith(b"[DONE]"):
            return b""
        choices = objs(frame.json.get("choices"))
        kept = [choice for choice in choices if integer(choice.get("index")) not in replaced]
        self.forward(frame)
        if len(kept) == len(choices):
            return frame.raw
        if not kept and not frame.json.get("usage"):
            return b""
        # A client that did not ask for usage does not expect a chunk without choices.
        return encode(frame.json | {"choices": kept or [_entry(integer(choices[0].get("index")), {})]})

    def close(self) -> bytes:
        return b"data: [DONE]\n\n"

    def error(self, refusal: Refusal) -> bytes:
        return encode(refusal.body(anthropic=False))


def _entry(index: int, delta: Json, finish_reason: str | None = None) -> Json:
    return {"index": index, "delta": delta, "finish_reason": finish_reason}


def _text(message: Json) -> str:
    content = message.get("content")
    return content if isinstance(content, str) else "".join(string(part.get("text")) for part in objs(content))


def _calls_tools(message: Json) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))
