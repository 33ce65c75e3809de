"""Replies as the three providers write them, plain and streamed."""

import json
import re
from itertools import count

_serial = count(100_000)  # ids of one length
USAGE = {"input_tokens": 11, "output_tokens": 7}
ARGUMENTS = '{"order":"A1"}'


def tokens(text):
    """Roughly as a model cuts it: a space belongs to the next word."""
    return re.findall(r"\s*\w+|\s*[^\w\s]|\s+", text)


def frame(data, named=False):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def chunk(delta, finish=None, index=0, **more):
    choice = {"index": index, "delta": delta, "finish_reason": finish}
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    return frame(head | {"choices": [choice]} | more)


class Chat:
    USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}  # noqa: RUF012
    DONE = b"data: [DONE]\n\n"

    @staticmethod
    def call(arguments=ARGUMENTS):
        return {"id": "call_1", "type": "function", "function": {"name": "look_up", "arguments": arguments}}

    @classmethod
    def plain(cls, text, tool=False, thinking=None):
        message = {"role": "assistant", "content": text or None}
        message |= {"tool_calls": [cls.call()]} if tool else {}
        message |= {"reasoning_content": thinking} if thinking else {}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if tool else "stop"}
        head = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted"}
        return head | {"choices": [choice], "usage": cls.USAGE, "unknown_field": 1.10}

    @classmethod
    def stream(cls, text, tool=False, thinking=None, usage=False, cut=tokens):
        frames = [chunk({"role": "assistant", "content": "" if text else None})]
        frames += [chunk({"reasoning_content": piece}) for piece in cut(thinking or "")]
        frames += [chunk({"content": piece}) for piece in cut(text)]
        if tool:
            frames.append(chunk({"content": None, "tool_calls": [{"index": 0} | cls.call("")]}))
            frames += [chunk({"tool_calls": [{"index": 0, "function": {"arguments": p}}]}) for p in tokens(ARGUMENTS)]
        frames.append(chunk({}, "tool_calls" if tool else "stop"))
        return [*frames, *([chunk({}, choices=[], usage=cls.USAGE)] if usage else []), cls.DONE]


class Messages:
    @staticmethod
    def plain(text, tool=False, thinking=None):
        content = [{"type": "thinking", "thinking": thinking, "signature": "c2ln"}] if thinking else []
        content += [{"type": "text", "text": text}] if text else []
        if tool:
            content.append({"type": "tool_use", "id": "toolu_1", "name": "look_up", "input": json.loads(ARGUMENTS)})
        head = {"id": f"msg_{next(_serial)}", "type": "message", "role": "assistant", "model": "scripted"}
        stop = {"stop_reason": "tool_use" if tool else "end_turn", "stop_sequence": None}
        return head | stop | {"content": content, "usage": USAGE}

    @classmethod
    def stream(cls, text, tool=False, thinking=None, usage=False, cut=tokens):
        whole = cls.plain(text, tool, thinking)
        start = whole | {"content": [], "stop_reason": None, "usage": USAGE | {"output_tokens": 1}}
        events = [{"type": "message_start", "message": start}]
        for index, block in enumerate(whole["content"]):
            if block["type"] == "text":
                empty, deltas = {"text": ""}, [{"type": "text_delta", "text": piece} for piece in cut(text)]
            elif block["type"] == "thinking":
                empty = {"thinking": "", "signature": ""}
                deltas = [{"type": "thinking_delta", "thinking": piece} for piece in cut(thinking)]
                deltas.append({"type": "signature_delta", "signature": block["signature"]})
            else:
                empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": ARGUMENTS}]
            events += [
                {"type": "content_block_start", "index": index, "content_block": block | empty},
                {"type": "ping"},
            ]
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        stop = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
        events += [{"type": "message_delta", "delta": stop, "usage": {"output_tokens": 7}}, {"type": "message_stop"}]
        return [frame(event, named=True) for event in events]


class Responses:
    @staticmethod
    def plain(text, tool=False, thinking=None):
        serial, output = next(_serial), []
        if thinking:
            summary = [{"type": "summary_text", "text": thinking}]
            output.append({"id": f"rs_{serial}", "type": "reasoning", "summary": summary})
        if text:
            content = [{"type": "output_text", "text": text, "annotations": []}]
            head = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "status": "completed"}
            output.append(head | {"content": content})
        if tool:
            call = {"call_id": f"call_{serial}", "name": "look_up", "arguments": ARGUMENTS, "status": "completed"}
            output.append({"id": f"fc_{serial}", "type": "function_call"} | call)
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        head = {"id": f"resp_{serial}", "object": "response", "created_at": 1, "model": "scripted"}
        tools = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        return head | tools | {"status": "completed", "output": output, "usage": USAGE | details | {"total_tokens": 18}}

    @classmethod
    def stream(cls, text, tool=False, thinking=None, usage=False, cut=tokens):
        whole = cls.plain(text, tool, thinking)
        start = whole | {"status": "in_progress", "output": [], "usage": None}
        events = [("created", {"response": start}), ("in_progress", {"response": start})]
        for index, item in enumerate(whole["output"]):
            at = {"output_index": index}
            place = at | {"item_id": item["id"], "content_index": 0}
            if item["type"] == "message":
                [part] = item["content"]
                events.append(("output_item.added", at | {"item": item | {"content": [], "status": "in_progress"}}))
                events.append(("content_part.added", place | {"part": part | {"text": ""}}))
                events += [("output_text.delta", place | {"delta": piece, "logprobs": []}) for piece in cut(text)]
                events.append(("output_text.done", place | {"text": text, "logprobs": []}))
                events.append(("content_part.done", place | {"part": part}))
            elif item["type"] == "function_call":
                events.append(("output_item.added", at | {"item": item | {"arguments": ""}}))
                events.append(("function_call_arguments.delta", at | {"item_id": item["id"], "delta": ARGUMENTS}))
            else:
                events.append(("output_item.added", at | {"item": item | {"summary": []}}))
            events.append(("output_item.done", at | {"item": item}))
        events.append(("completed", {"response": whole}))
        numbered = ({"type": f"response.{name}", "sequence_number": n} | rest for n, (name, rest) in enumerate(events))
        return [frame(event, named=True) for event in numbered]


WIRES = {"chat": Chat, "responses": Responses, "messages": Messages}
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}


def for_path(path):
    return WIRES.get(path.rstrip("/").rpartition("/")[2], Chat)
