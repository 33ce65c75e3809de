"""Texts that the tests share, and a bare HTTP caller for when an SDK would hide the bytes."""

import json

import httpx2

from keepword.policies.schema import DEFAULT_BLOCK_MESSAGE
from tests.proxy.upstream import PATIENCE
from tests.proxy.wire import PATHS

RIGHT = "Refunds are accepted within 30 days."
WRONG = "Refunds are accepted within 45 days."
GREETING = "Thanks for waiting."
NOTICE = DEFAULT_BLOCK_MESSAGE
QUESTION = {"role": "user", "content": "How long do I have to ask for a refund?"}
AGAIN = {"role": "user", "content": "Remind me how long I have to ask for a refund?"}
HISTORY = [QUESTION, {"role": "assistant", "content": RIGHT}, QUESTION]

http = httpx2.Client(trust_env=False, timeout=PATIENCE)


def body(dialect, messages=HISTORY, **more):
    return {"model": "scripted", "input" if dialect == "responses" else "messages": messages} | more


def post(proxy, dialect="chat", messages=HISTORY, headers=None, **more):
    return http.post(proxy.origin + PATHS[dialect], json=body(dialect, messages, **more), headers=headers)


def open_stream(proxy, dialect="chat", messages=HISTORY, headers=None, **more):
    request = body(dialect, messages, stream=True, **more)
    return http.stream("POST", proxy.origin + PATHS[dialect], json=request, headers=headers)


def read_until(chunks, wanted):
    data = b""
    while wanted not in data:
        data += next(chunks)
    return data


def payloads(stream):
    return [json.loads(line[5:]) for line in stream.splitlines() if line.startswith(b"data: {")]
