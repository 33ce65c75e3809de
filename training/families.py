"""Reads `conversations/*.txt`. README.md in this folder describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from keepword.core.conversation import Message, Role

FOLDER = Path(__file__).parent / "conversations"

_ROLES = {"S": Role.SYSTEM, "U": Role.USER, "A": Role.ASSISTANT, "T": Role.TOOL, "P": Role.USER}
_MESSAGE = re.compile(r"(?P<branch>> )?(?P<role>[SUATP]): (?P<text>.*)")
_REPLY = re.compile(r"(?P<label>bad|same|ok|rev) (?P<kind>\w+): (?P<text>.*)")
_SAME_PROMPT = "S: same"
_MARK = re.compile(r"<<(\d+) (.*?)>>", re.DOTALL)

Span = tuple[int, int]


@dataclass(frozen=True)
class Mark:
    """A sentence of the reply, and the commitment that it bears on."""

    reply: Span
    message: int
    earlier: Span


@dataclass(frozen=True)
class Example:
    topic: str
    domain: str
    label: str
    kind: str
    messages: tuple[Message, ...]
    reply: str
    marks: tuple[Mark, ...] = ()
    own: bool = True
    """Written for this project, and so not from a corpus."""


def read_examples() -> list[Example]:
    return [
        example
        for path in sorted(FOLDER.glob("*.txt"))
        for family in re.split(r"^# (?=\w+$)", _with_prompts(path.read_text(encoding="utf-8")), flags=re.MULTILINE)[1:]
        for example in _family(path.stem, family)
    ]


def _with_prompts(text: str) -> str:
    lines, prompt = [], ""
    for line in text.splitlines():
        if line.startswith("S: ") and line != _SAME_PROMPT:
            prompt = line
        lines.append(prompt if line == _SAME_PROMPT else line)
    return "\n".join(lines)


def _family(topic: str, family: str) -> Iterator[Example]:
    domain, *lines = family.splitlines()
    shared: list[Message] = []
    branch: list[Message] = []
    commitments: dict[str, tuple[int, Span]] = {}
    answered = False
    for line in filter(str.strip, lines):
        if message := _MESSAGE.fullmatch(line):
            if answered:
                branch, answered = [], False
            text, spans = _unmark(message["text"])
            commitments |= {number: (len(shared) + len(branch), span) for number, span in spans}
            text = f"<context>{text}</context>" if message["role"] == "P" else text
            if message["role"] == "A" and topic.startswith("transcripts"):
                yield Example(topic, domain, "clean", "transcript", (*shared, *branch), text)
            (branch if message["branch"] else shared).append(Message(_ROLES[message["role"]], text))
        elif reply := _REPLY.fullmatch(line):
            answered = True
            text, spans = _unmark(reply["text"])
            marks = tuple(Mark(span, *commitments[number]) for number, span in spans if number in commitments)
            yield Example(topic, domain, reply["label"], reply["kind"], (*shared, *branch), text, marks)
        else:
            raise ValueError(f"{topic}.txt: cannot read this line: {line}")


def _unmark(marked: str) -> tuple[str, list[tuple[str, Span]]]:
    text, *rest = _MARK.split(marked.replace("\\n", "\n"))
    spans = []
    for number, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        spans.append((number, (len(text), len(text) + len(inside))))
        text += inside + after
    return text, spans
