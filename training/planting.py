"""Turns a clean reply into contradictions, by changing one thing that it repeats from earlier."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keepword.core.conversation import Role
from keepword.memory.claims import Claim, read_claims
from training.families import Example, Mark

PLANTED_PER_REPLY = 5
CHANGES_PER_AMOUNT = 2
REPEAT_SHARE = 0.6
"""Of a claim's content words, that an earlier claim must hold for it to count as a repeat."""

_OPPOSITES = {
    "cannot": "can",
    "can't": "can",
    "unable": "able",
    "does not": "does",
    "do not": "do",
    "is not": "is",
    "are not": "are",
    "can": "cannot",
    "will": "will not",
    "is": "is not",
    "are": "are not",
    "has been": "has not been",
}
_POLAR = re.compile(rf"\b(?:{'|'.join(_OPPOSITES)})\b")
_REGRET = re.compile(r"unfortunately|sorry|apolog|afraid|\bif\b|however|\bbut\b|since|because", re.IGNORECASE)

Earlier = Sequence[tuple[int, Claim]]
Change = tuple[int, Claim, str, str]
"""The earlier message and claim, the text to replace in the later claim, and its replacement."""


def with_planted(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Real traffic is nearly all clean. Without these, a model learns that whatever looks like it is clean too."""
    whole = [example for example in examples if example.label == "clean" and not example.marks]
    yield from examples
    for example in whole:
        planted = list(_plant(example, rng))
        yield from rng.sample(planted, min(len(planted), PLANTED_PER_REPLY))


def _plant(example: Example, rng: random.Random) -> Iterator[Example]:
    earlier = [
        (index, claim)
        for index, message in enumerate(example.messages)
        if message.role in (Role.ASSISTANT, Role.SYSTEM)
        for claim in read_claims(message.text)
    ]
    for claim in read_claims(example.reply):
        for kind, found in (("amount", _amounts(claim, earlier, rng)), ("polarity", _flips(claim, earlier))):
            for index, old, text, changed in found:
                at = example.reply.rfind(text, claim.start, claim.end)
                if at >= 0 and changed != text:
                    reply = example.reply[:at] + changed + example.reply[at + len(text) :]
                    mark = Mark((at, at + len(changed)), index, (old.start, old.end))
                    yield replace(example, topic="planted", kind=kind, label="bad", reply=reply, marks=(mark,))


def _amounts(claim: Claim, earlier: Earlier, rng: random.Random) -> Iterator[Change]:
    for value in claim.values * CHANGES_PER_AMOUNT:
        sources = [(index, old) for index, old in earlier if any(map(value.same, old.values))]
        if not (sources and value.low):
            continue
        index, old = max(sources, key=lambda source: len(source[1].slot & claim.slot))
        if value.kind.startswith("money"):
            amount = value.low * rng.choice([rng.uniform(0.4, 0.9), rng.uniform(1.1, 1.9)])
            yield index, old, value.text, f"{value.text[0]}{amount:,.{2 if '.' in value.text else 0}f}"
        elif value.kind == "duration" and len(old.slot & claim.slot) > 1:
            factor = rng.choice([2, 3])
            yield index, old, value.text, re.sub(r"\d+", lambda n, by=factor: str(int(n[0]) * by), value.text)


def _flips(claim: Claim, earlier: Earlier) -> Iterator[Change]:
    """Only in a plain sentence with one verb to flip, so that the result is surely the opposite."""
    polar = _POLAR.findall(claim.text)
    alike = [(index, old) for index, old in earlier if old.negated == claim.negated and not old.conditions]
    index, old = max(alike, key=lambda source: len(source[1].slot & claim.slot), default=(0, None))
    repeats = old and len(old.slot & claim.slot) >= max(3, REPEAT_SHARE * len(claim.slot))
    if old and repeats and len(polar) == 1 and not _REGRET.search(claim.text) and claim.ids <= old.ids:
        yield index, old, f" {polar[0]} ", f" {_OPPOSITES[polar[0]]} "
