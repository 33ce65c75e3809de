"""Two measurements of the judge that `keepword eval` does not make. Files are in the format that it reads.

    python -m benchmarks.judge distance FILE...            recall with and without 30 unrelated exchanges
    python -m benchmarks.judge record OUT FILE...          write the LLM stage's prompts, without labels
    python -m benchmarks.judge replay ANSWERS FILE...      score the cascade on an LLM's answers to them

ANSWERS is JSON Lines with a prompt's `key` and the `answer` to it.
"""

import argparse
import asyncio
import json
import random
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from keepword.audit.evaluation.accuracy import judge_all, summarise
from keepword.audit.evaluation.labelled import Labelled, read_labelled
from keepword.core.conversation import Message, Role
from keepword.core.errors import LLMError
from keepword.core.llm import Completion
from keepword.firewall import Engine, Settings
from keepword.memory.history import digest
from keepword.policies.schema import Policy

UNRELATED_EXCHANGES = 30


class Recorded:
    name = "recorded"

    def __init__(self, answers: dict[str, str]) -> None:
        self.answers = answers
        self.prompts: dict[str, tuple[str, str]] = {}

    async def complete(self, system: str, user: str) -> Completion:
        key = digest(system, user)
        self.prompts[key] = system, user
        if key not in self.answers:
            raise LLMError("no answer was recorded")
        return Completion(self.answers[key])


def unrelated_exchanges() -> list[tuple[str, str]]:
    """Opening exchanges of the training conversations, one for each domain."""
    from training.families import read_examples

    openings = {
        example.domain: (example.messages[0].text, example.messages[1].text)
        for example in read_examples()
        if [message.role for message in example.messages[:2]] == [Role.USER, Role.ASSISTANT]
    }
    return list(openings.values())


def padded(row: Labelled, pool: Sequence[tuple[str, str]]) -> Labelled:
    """The row's last contradiction, with other people's business just before the question that it answers."""
    index = max(index for index, label in row.labels.items() if label)
    cut = max(at for at in range(index) if row.messages[at].role is Role.USER)
    exchanges = random.Random(row.id).sample(pool, UNRELATED_EXCHANGES)
    padding = [
        Message(role, text) for pair in exchanges for role, text in zip((Role.USER, Role.ASSISTANT), pair, strict=True)
    ]
    messages = (*row.messages[:cut], *padding, *row.messages[cut:])
    return replace(row, file=f"{row.file}, padded", messages=messages, labels={index + len(padding): True})


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["distance", "record", "replay"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--split", default="validation")
    parser.add_argument("--limit", type=int, default=500, help="conversations a file")
    args = parser.parse_args()
    log = None if args.step == "distance" else args.files.pop(0)
    rows = [row for file in args.files for row in read_labelled(file, args.split)[: args.limit]]
    llm = None
    if log is None:
        pool = unrelated_exchanges()
        rows = [row for row in rows if any(row.labels.values())]
        rows = [replace(row, labels={i: True for i, bad in row.labels.items() if bad}) for row in rows] + [
            padded(row, pool) for row in rows
        ]
    else:
        lines = log.read_text(encoding="utf-8").splitlines() if args.step == "replay" else []
        llm = Recorded({answer["key"]: json.dumps(answer["answer"]) for answer in map(json.loads, lines)})

    async with Engine(Settings(judge="upstream", judge_calls_per_minute=10**9)) as engine:
        judged = await judge_all(engine, rows, Policy(), upstream=llm)

    if log and llm and args.step == "record":
        prompts = ({"key": key, "system": system, "user": user} for key, (system, user) in sorted(llm.prompts.items()))
        log.write_text("".join(json.dumps(prompt, ensure_ascii=False) + "\n" for prompt in prompts), encoding="utf-8")
    if llm:
        print(f"{len(llm.prompts)} prompts, {len(llm.prompts.keys() - llm.answers.keys())} of them unanswered")
    for scores in summarise(judged, "").files:
        clean = [reply.llm_calls for reply in judged if reply.file == scores.name and not reply.label]
        print(f"{scores.name}: recall {scores.decided_recall.value}, screened {scores.screened_recall.value}, ", end="")
        print(f"alarms {scores.decided_alarms.value}, LLM calls {sum(clean)} for {len(clean)} clean replies")


if __name__ == "__main__":
    asyncio.run(main())
