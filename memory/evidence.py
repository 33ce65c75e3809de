"""Tool results and retrieved passages: they back or revise commitments, and are none themselves."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Final

from msgspec import Struct

from keepword.memory.claims import Claim, fields, read_json
from keepword.memory.segment import MAX_SEGMENT, segments
from keepword.memory.values import Value, read_ids, read_values
from keepword.memory.words import stems, terms

EXCERPT_WORDS: Final = 40
BACKING_SHARE: Final = 0.75
_NUMBER = re.compile(r"\d{1,15}(?:,\d{3})*(?:\.\d+)?")
_TAG = re.compile(r"</?\w[^<>]{0,200}>|-{3,}|[*#>]+ ?")
_TITLE_WORDS: Final = 9


def numbers(text: str) -> frozenset[float]:
    return frozenset(float(found.replace(",", "")) for found in _NUMBER.findall(text))


class Excerpt(Struct, frozen=True):
    text: str
    keys: frozenset[str | float]


class Evidence:
    """One message's worth. It may be large, so each view of it is built when first needed."""

    def __init__(self, text: str, from_tool: bool) -> None:
        self.text = text
        self.from_tool = from_tool

    @cached_property
    def numbers(self) -> frozenset[float]:
        return numbers(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        escaped = "\\" in self.text  # as JSON is, whose excerpts are decoded
        return terms(" ".join(excerpt.text for excerpt in self.excerpts) if escaped else self.text)

    @cached_property
    def _values(self) -> frozenset[tuple[str, float]]:
        text = re.sub(r"(?<=\d)T(?=\d\d:)", " ", self.text)
        return frozenset((value.kind, end) for value in read_values(text) for end in (value.low, value.high))

    def states(self, value: Value) -> bool:
        """Whether the value is here, with its unit or, as in JSON, without."""
        if value.kind not in ("date", "time") and (written := numbers(value.text)) and written <= self.numbers:
            return True
        return {(value.kind, value.low), (value.kind, value.high)} <= self._values

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        document = read_json(self.text)
        texts = _sentences(self.text) if document is None else _records(document)
        if self.from_tool and texts and sum(len(text.split()) for text in texts) <= EXCERPT_WORDS:
            texts = [", ".join(texts)]
        texts = [text[:MAX_SEGMENT] for text in texts]
        return [Excerpt(text, terms(text) | numbers(text) | read_ids(text)) for text in texts]


def is_backed(claim: Claim, evidence: Sequence[Evidence]) -> bool:
    """Whether one piece has all of the claim's values, and an excerpt with most of its words."""
    wanted = stems(claim.words) | numbers(claim.text)
    needed = max(2, len(wanted) * (BACKING_SHARE / 2 if claim.values else BACKING_SHARE))
    return any(
        len(wanted & each.terms) + len(wanted & each.numbers) >= needed  # far quicker than cutting it into excerpts
        and all(map(each.states, claim.values))
        and any(len(wanted & excerpt.keys) >= needed for excerpt in each.excerpts)
        for each in evidence
    )


def keys(claim: Claim) -> frozenset[str | float]:
    """What an excerpt may have in common with the claim."""
    return terms(claim.full_text) | numbers(" ".join(value.text for value in claim.values)) | claim.ids


def _sentences(text: str) -> list[str]:
    """Each sentence, led by its passage's title, which often is all that says what it is about."""
    found, title = [], ""
    for segment in segments(_TAG.sub("", text)):
        sentence = " ".join(segment.text.split())
        if not sentence:
            continue
        head = re.split(r": | - ", sentence, maxsplit=1)
        if segment.opens_line and len(sentence.split()) <= _TITLE_WORDS and sentence[-1] not in ".!?":
            title = sentence.rstrip(":")
        elif segment.opens_line and len(head) == 2 and len(head[0].split()) <= _TITLE_WORDS:
            title = head[0]
            found.append(sentence)
        else:
            found.append(f"{title}: {sentence}" if title else sentence)
    return found or [title] * bool(title)


def _records(document: object) -> list[str]:
    """The fields of each object, in runs short enough to quote."""
    found = []
    for parent, leaves in groupby(fields(document), key=lambda leaf: leaf[0][:-1]):
        run = head = " ".join(dict.fromkeys(parent[-2:]))
        for path, value in leaves:
            if len(value.split()) > EXCERPT_WORDS // 2:
                found += [f"{head} {sentence}".strip() for sentence in _sentences(value)]
                continue
            run += f" {' '.join(path[-1:])}: {value},"
            if len(run.split()) >= EXCERPT_WORDS // 2:
                found.append(run.strip(" ,"))
                run = head
        if run != head:
            found.append(run.strip(" ,"))
    return found
