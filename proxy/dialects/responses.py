"""OpenAI Responses."""

from itertools import takewhile

from keepword.core.conversation import Message, Role
from keepword.core.providers import OpenAIResponses
from keepword.proxy.dialects import response_items as items
from keepword.proxy.dialects.base import Choice, Codec, Dialect, format_schema
from keepword.proxy.dialects.response_stream import ResponsesCodec
from keepword.proxy.payload import Json, obj, objs, string, without


class Responses(Dialect):
    name = "responses"
    llm = OpenAIResponses
    history = "input"
    system = "instructions"

    @property
    def checkable(self) -> bool:
        return not self.body.get("background")

    @property
    def stored(self) -> bool:
        return self.body.get("store") is not False or bool(self.thread)

    @property
    def previous(self) -> str:
        return string(self.body.get("previous_response_id"))

    @property
    def thread(self) -> str:
        conversation = self.body.get("conversation")
        return string(conversation) or string(obj(conversation).get("id"))

    @property
    def schema(self) -> Json | None:
        return format_schema(obj(obj(self.body.get("text")).get("format")))

    @property
    def _input(self) -> list[Json]:
        given = self.body.get("input")
        return [{"role": "user", "content": given}] if isinstance(given, str) else objs(given)

    def messages(self) -> tuple[Message, ...]:
        return tuple(items.read_items(self._input))

    def choices(self, answer: Json) -> list[Choice]:
        if not isinstance(answer.get("output"), list):
            return []
        output = objs(answer["output"])
        truncated = answer.get("status") == "incomplete"
        return [Choice(items.output_text(output), any(map(items.is_action, output)), truncated)]

    def replace(self, answer: Json, choice: int, text: str, *, refusal: bool) -> None:
        output = objs(answer["output"])
        kept = takewhile(lambda item: not items.is_message(item) and not items.is_action(item), output)
        # The provider accepts a reasoning item back only with the id of the message that followed it.
        item_id = string(next(filter(items.is_message, output), {}).get("id")) or "msg_keepword"
        said = items.message_item(item_id, [items.text_part(text, refusal=refusal)])
        answer.update(items.completed(answer, [*kept, said]))

    def repair_request(self, instruction: str) -> Json:
        request = without(self.body, "stream", "stream_options", "conversation")
        given = self._input
        if self.thread:
            # Inside the conversation, our instruction would stay for good. Outside it, results lack their calls.
            texts = (message for message in items.read_items(given) if message.text)
            given = [{"role": "user" if m.role is Role.TOOL else m.role.value, "content": m.text} for m in texts]
        request.update(input=[*given, {"role": "user", "content": instruction}], store=False)
        if request.get("tools") or request.get("prompt"):
            request["tool_choice"] = "none"
        return request

    def codec(self) -> Codec:
        return ResponsesCodec()

    def detour(self, delivered: str) -> Json | None:
        turn = [*self._input, {"role": "assistant", "content": delivered}]
        return None if self.thread else {"previous_response_id": self.previous, "input": turn}

    def resume(self, detour: Json) -> None:
        self.body = self.body | detour | {"input": [*detour["input"], *self._input]}
        if not self.previous:
            del self.body["previous_response_id"]
