"""Time a check at a usual size and at ten times that, and print a Markdown table.

    python -m benchmarks.sizes

"First" is a request whose text the firewall has never seen; "next" is the turn after it, in the same session.
"""

import json
import random
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from typing import Any

from keepword import Firewall, Policy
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


SHAPES: dict[str, Callable[[int, random.Random], tuple[Messages, str]]] = {
    "System prompt, 10 and 100 KB": system_prompt,
    "Tool result, 0.1 and 1 MB": tool_result,
    "Reply, 2 and 20 KB": long_reply,
    "History, 30 and 300 turns": history,
}


def timed(firewall: Firewall, messages: Messages, reply: str, session: str) -> float:
    """Milliseconds that a client of the proxy would wait. Remembering the reply comes after that."""
    verdict = firewall.check(reply, messages=messages, session=session)
    assert verdict.outcome != "unchecked", verdict.reason
    return 1000 * sum(verdict.seconds.values())


def main() -> None:
    print("| Input | First, ms | Ten times, ms | Ratio | Next, ms | Ten times, ms |\n|---|---|---|---|---|---|")
    with Firewall(policy=Policy.model_validate({"deadlines": {"local": 600}})) as firewall:
        firewall.check(REPLY, messages=history(1, random.Random(0))[0])
        for name, shape in SHAPES.items():
            first, following = [], []
            for scale in (1, 10):
                (messages, reply), session = shape(scale, random.Random(scale)), uuid.uuid4().hex
                first.append(timed(firewall, messages, reply, session))
                following.append(
                    timed(firewall, [*messages, {"role": "assistant", "content": reply}, QUESTION], REPLY, session)
                )
            cells = [
                f"{first[0]:.0f}",
                f"{first[1]:.0f}",
                f"{first[1] / first[0]:.1f}",
                *(f"{ms:.0f}" for ms in following),
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", "from keepword.cli import main; main()", "--help"], stdout=subprocess.DEVNULL, check=True
    )
    print(f"\n`keepword --help`: {1000 * (time.perf_counter() - started):.0f} ms")


if __name__ == "__main__":
    main()
