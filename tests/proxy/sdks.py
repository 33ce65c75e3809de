"""Every way of asking that the official clients offer, behind one function."""

import inspect
from contextlib import AsyncExitStack
from dataclasses import dataclass

import anthropic
import openai
import pydantic

from tests.proxy.chats import HISTORY

DIALECTS = ("chat", "responses", "messages")
TEXT_METHODS = ("create", "create_streamed", "stream")
STRUCTURED_METHODS = ("parse", "stream_parse")
_SCHEMA_ARGUMENT = {"chat": "response_format", "responses": "text_format", "messages": "output_format"}
_FINAL = {"chat": "get_final_completion", "responses": "get_final_response", "messages": "get_final_message"}
_SHARED_POOL = openai.DefaultHttpxClient()  # each new one loads the certificates again


class Answer(pydantic.BaseModel):
    answer: str
    refund_days: int


@dataclass
class Got:
    """What an app would read from a reply."""

    text: str
    parsed: Answer | None = None
    refused: bool = False
    calls_tools: bool = False
    whole: object = None


def make_client(origin, dialect, is_async=False, **more):
    more = {"api_key": "key", "max_retries": 0, "http_client": None if is_async else _SHARED_POOL} | more
    if dialect == "messages":
        return (anthropic.AsyncAnthropic if is_async else anthropic.Anthropic)(base_url=origin, **more)
    return (openai.AsyncOpenAI if is_async else openai.OpenAI)(base_url=f"{origin}/v1", **more)


async def ask(origin, dialect, method, is_async=False, messages=HISTORY, **more):
    async with AsyncExitStack() as stack:
        client = make_client(origin, dialect, is_async)
        if is_async:
            stack.push_async_callback(client.close)
        api = client.chat.completions if dialect == "chat" else getattr(client, dialect)
        more |= {"model": "scripted", "input" if dialect == "responses" else "messages": messages}
        more |= {"max_tokens": 100} if dialect == "messages" else {}
        more |= {_SCHEMA_ARGUMENT[dialect]: Answer} if method in STRUCTURED_METHODS else {}
        if method in ("create", "parse"):
            return _read(dialect, await _result(getattr(api, method)(**more)))
        if method == "create_streamed":
            events = await _result(api.create(stream=True, **more))
            return Got("".join([_delta(dialect, event) async for event in _each(events)]))
        manager = api.stream(**more)
        stream = await stack.enter_async_context(manager) if is_async else stack.enter_context(manager)
        async for _ in _each(stream):
            pass
        return _read(dialect, await _result(getattr(stream, _FINAL[dialect])()))


async def _result(value):
    return await value if inspect.isawaitable(value) else value


async def _each(events):
    if hasattr(events, "__aiter__"):
        async for event in events:
            yield event
    else:
        for event in events:
            yield event


def _delta(dialect, event):
    if dialect == "chat":
        return event.choices[0].delta.content or ""
    if dialect == "responses":
        return event.delta if event.type == "response.output_text.delta" else ""
    return event.delta.text if event.type == "content_block_delta" and event.delta.type == "text_delta" else ""


def _read(dialect, whole):
    if dialect == "chat":
        [choice] = whole.choices
        message = choice.message
        assert (message.role, choice.finish_reason) == ("assistant", "tool_calls" if message.tool_calls else "stop")
        parsed = getattr(message, "parsed", None)
        return Got(message.content or "", parsed, bool(message.refusal), bool(message.tool_calls), whole)
    if dialect == "responses":
        assert whole.status == "completed"
        refused = any(
            part.type == "refusal" for item in whole.output if item.type == "message" for part in item.content
        )
        calls = any(item.type == "function_call" for item in whole.output)
        return Got(whole.output_text, getattr(whole, "output_parsed", None), refused, calls, whole)
    calls, refused = any(block.type == "tool_use" for block in whole.content), whole.stop_reason == "refusal"
    assert refused or whole.stop_reason == ("tool_use" if calls else "end_turn")
    text = "".join(block.text for block in whole.content if block.type == "text")
    return Got(text, getattr(whole, "parsed_output", None), refused, calls, whole)
