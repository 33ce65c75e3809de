"""The requests that `benchmarks.sizes` times: each at a usual size, and at ten times that."""

import json
import random
from collections.abc import Callable
from typing import Any

from keepword.core.conversation import Role
from training.families import read_examples

Messages = list[dict[str, Any]]
QUESTION = {"role": "user", "content": "How much is the deposit for order W1000001?"}
REPLY = "The deposit for order W1000001 is $40. It is returned within five days."
EXAMPLES = read_examples()
EXCHANGES = list(
    dict.fromkeys(
        each.messages[:2] for each in EXAMPLES if [m.role for m in each.messages[:2]] == [Role.USER, Role.ASSISTANT]
    )
)


def prose(characters: int, rng: random.Random) -> str:
    lines = [answer.text for _, answer in rng.sample(EXCHANGES, len(EXCHANGES))]
    return "\n".join(f"{line} (Section {rng.randrange(10**6)}.)" for line in lines)[:characters]


def system_prompt(scale: int, rng: random.Random) -> tuple[Messages, str]:
    return [{"role": "system", "content": prose(10_000 * scale, rng)}, QUESTION], REPLY


def tool_result(scale: int, rng: random.Random) -> tuple[Messages, str]:
    def order() -> dict[str, object]:
        return {
            "order": f"W{rng.randrange(10**7)}",
            "status": "sent",
            "deposit": rng.randrange(9000) / 100,
            "placed": "2026-05-01",
        }

    result = {"role": "tool", "tool_call_id": "1", "content": json.dumps([order() for _ in range(1250 * scale)])}
    return [QUESTION, {"role": "assistant", "content": "The deposit should be $35."}, QUESTION, result], REPLY


def long_reply(scale: int, rng: random.Random) -> tuple[Messages, str]:
    more = {"role": "user", "content": "Tell me everything else."}
    return [QUESTION, {"role": "assistant", "content": REPLY}, more], prose(2000 * scale, rng)


def history(scale: int, rng: random.Random) -> tuple[Messages, str]:
    said = [message for exchange in rng.sample(EXCHANGES, 30 * scale) for message in exchange]
    return [*({"role": message.role.value, "content": message.text} for message in said), QUESTION], REPLY


Shape = Callable[[int, random.Random], tuple[Messages, str]]
SHAPES: dict[str, Shape] = {
    "System prompt, 10 and 100 KB": system_prompt,
    "Tool result, 0.1 and 1 MB": tool_result,
    "Reply, 2 and 20 KB": long_reply,
    "History, 30 and 300 turns": history,
}


def request(path: str, messages: Messages) -> dict[str, Any]:
    """The messages in the dialect of this path."""
    if path == "responses":
        return {"input": [_response_item(message) for message in messages], "store": False}
    if path == "messages":
        system = "".join(message["content"] for message in messages if message["role"] == "system")
        return {"system": system, "messages": [_message(each) for each in messages if each["role"] != "system"]}
    return {"messages": messages}


def _response_item(message: dict[str, Any]) -> dict[str, Any]:
    output = {"type": "function_call_output", "call_id": "1", "output": message["content"]}
    return output if message["role"] == "tool" else message


def _message(message: dict[str, Any]) -> dict[str, Any]:
    result = {"type": "tool_result", "tool_use_id": "1", "content": message["content"]}
    return {"role": "user", "content": [result]} if message["role"] == "tool" else message
