"""The event stream of OpenAI Responses, in which a text stands in its deltas, three `.done` events and the end."""

from collections import Counter, defaultdict
from typing import Final

from keepword.proxy.dialects import response_items as items
from keepword.proxy.dialects.base import Codec, Event, Kind
from keepword.proxy.payload import Json, integer, obj, objs, string
from keepword.proxy.refusal import Refusal
from keepword.proxy.sse import Frame, encode

_OWN_ID: Final = "msg_keepword"


class ResponsesCodec(Codec):
    def __init__(self) -> None:
        # What has arrived.
        self._response: Json = {}
        self._lengths: Counter[tuple[int, int]] = Counter()
        self._ids: dict[int, str] = {}
        # What the client has.
        self._sequence = -1
        self._output: dict[int, Json] = {}
        self._open_message: int | None = None
        self._parts: list[Json] = []
        self._open_part = False
        self._deltas: defaultdict[int, list[str]] = defaultdict(list)

    def read(self, frame: Frame) -> list[Event]:
        event = frame.json
        index = integer(event.get("output_index"))
        place = (index, integer(event.get("content_index")))
        if response := obj(event.get("response")):
            self._response, self.reply_id = response, string(response.get("id"))
        match event.get("type"):
            case "response.output_text.delta":
                self._lengths[place] += len(delta := string(event.get("delta")))
                return [Event(Kind.TEXT, 0, delta)]
            case "response.output_text.done":
                return [self._news(place, event)]
            case "response.content_part.added" | "response.content_part.done":
                part = obj(event.get("part"))
                return [self._news(place, part)] if part.get("type") == "output_text" else []
            case "response.output_item.added":
                return [Event(Kind.BREAK), *self._read_item(index, obj(event.get("item")))]
            case "response.output_item.done":
                return self._read_item(index, obj(event.get("item")))
            case "response.completed" | "response.incomplete":
                unseen = "" if self._lengths.total() else items.output_text(objs(response.get("output")))
                return [Event(Kind.TEXT, 0, unseen), Event(Kind.FINAL)]
            case "response.failed" | "error":
                return [Event(Kind.FAILURE)]
        return [Event(Kind.FAILURE)] if event.get("error") else []

    def _read_item(self, index: int, item: Json) -> list[Event]:
        self._ids[index] = string(item.get("id"))
        if items.is_message(item):
            parts = objs(item.get("content")) or [{}]
            return [self._news((index, position), part) for position, part in enumerate(parts)]
        return [Event(Kind.ACTION)] if items.is_action(item) else []

    def _news(self, place: tuple[int, int], holder: Json) -> Event:
        """Whatever a whole text holds beyond its deltas: some servers send none."""
        news = string(holder.get("text"))[self._lengths[place] :]
        self._lengths[place] += len(news)
        return Event(Kind.TEXT, 0, news)

    def forward(self, frame: Frame) -> bytes:
        event = frame.json
        if "sequence_number" in event:
            self._sequence = integer(event["sequence_number"])
        index = integer(event.get("output_index"))
        match event.get("type"):
            case "response.output_text.delta":
                self._deltas[len(self._parts)].append(string(event.get("delta")))
            case "response.output_item.added" if item := obj(event.get("item")):
                self._output[index] = item
                if items.is_message(item):
                    self._open_message, self._parts, self._open_part = index, [], False
                    self._deltas.clear()
            case "response.output_item.done" if item := obj(event.get("item")):
                self._output[index] = item
                if index == self._open_message:
                    self._open_message = None
            case "response.content_part.added" if index == self._open_message:
                self._open_part = obj(event.get("part")).get("type") == "output_text"
            case "response.content_part.done" if index == self._open_message:
                self._parts.append(obj(event.get("part")))
                self._open_part = False
        return frame.raw

    def replace(self, choice: int, text: str, *, refusal: bool) -> bytes:
        frames = []
        if (index := self._open_message) is None:
            index, self._parts, self._open_part = max(self._output, default=-1) + 1, [], False
            own_id = self._ids.get(index, "")
            self._output[index] = items.message_item(own_id if own_id.startswith("msg") else _OWN_ID, [], "in_progress")
            frames.append(self._event("output_item.added", output_index=index, item=self._output[index]))
        place = {"item_id": self._output[index].get("id"), "output_index": index, "content_index": len(self._parts)}
        if not self._open_part:
            frames.append(self._event("content_part.added", **place, part=items.text_part("", refusal=refusal)))
        whole = "".join(self._deltas[len(self._parts)]) + text if self._open_part else text
        part = items.text_part(whole, refusal=refusal)
        self._output[index] = self._output[index] | {"status": "completed", "content": [*self._parts, part]}
        if refusal:
            frames.append(self._event("refusal.delta", **place, delta=text))
            frames.append(self._event("refusal.done", **place, refusal=whole))
        else:
            frames.append(self._event("output_text.delta", **place, delta=text, logprobs=[]))
            frames.append(self._event("output_text.done", **place, text=whole, logprobs=[]))
        frames.append(self._event("content_part.done", **place, part=part))
        frames.append(self._event("output_item.done", output_index=index, item=self._output[index]))
        return b"".join(frames)

    def close(self) -> bytes:
        return self._event("completed", response=items.completed(self._response, self._delivered()))

    def error(self, refusal: Refusal) -> bytes:
        # The API documents the flat fields, but the SDKs raise only on `error`.
        body = refusal.body(anthropic=False)
        return encode(body["error"] | body | {"type": "error", "sequence_number": self._sequence + 1}, named=True)

    def failure(self, frame: Frame) -> bytes:
        if frame.json.get("type") != "response.failed":
            return frame.raw
        return self._event("failed", response=self._response | {"output": self._delivered()})

    def item_ids(self) -> list[str]:
        return list(filter(None, self._ids.values()))

    def _delivered(self) -> list[Json]:
        return [self._output[index] for index in sorted(self._output)]

    def _event(self, name: str, **fields: object) -> bytes:
        self._sequence += 1
        return encode({"type": f"response.{name}", "sequence_number": self._sequence, **fields}, named=True)
