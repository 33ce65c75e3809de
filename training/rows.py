"""Runs examples through the product's own extraction and retrieval, and labels the pairs that come out."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from keepword.core.conversation import Conversation, Message, Role
from keepword.core.runtime import Vectors
from keepword.judge.compare import compare
from keepword.judge.features import Describer
from keepword.judge.pairs import Pair, render
from keepword.judge.pressure import presses
from keepword.memory.claims import Claim, read_claims
from keepword.memory.index import Commitment
from keepword.memory.ledger import Ledger
from keepword.memory.readings import Readings
from keepword.memory.recall import Recall
from keepword.policies.schema import Policy
from training.families import Example, Span

HELD_OUT_ONE_IN = 10
PADDED_SHARE = 0.4
PADDING_EXCHANGES = 24


@dataclass(frozen=True)
class Row:
    example: int
    topic: str
    domain: str
    """Empty for a row of the corpus."""
    kind: str
    held_out: bool
    label: str
    """bad, same, ok or rev for a marked pair; clean for any pair of a good reply; unknown for the rest."""
    marked: bool
    pressed: bool
    claim: int
    texts: tuple[str, str]
    features: Vectors | None
    """None if retrieval missed the pair."""
    words: tuple[tuple[str, ...], ...]
    """Of the earlier claim, the later one and the user's turn."""
    risk: float = -math.inf
    """The screen's score, once it has been fitted."""


def held_out_domains(examples: Sequence[Example]) -> set[str]:
    """Some whole domains of each topic are kept from training, to calibrate on."""
    topics = {example.topic for example in examples} - {"planted"}  # whose domains are those it was planted in
    domains = (sorted({example.domain for example in examples if example.topic == topic}) for topic in topics)
    return {domain for names in domains for domain in names[3::HELD_OUT_ONE_IN]}


def pad(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Put other domains' exchanges before the last question of some examples, as a long chat would have."""
    openings = [each for each in examples if [m.role for m in each.messages[:2]] == [Role.USER, Role.ASSISTANT]]
    for example in examples:
        answered = [index for index, message in enumerate(example.messages) if message.role is Role.ASSISTANT]
        if not answered or not example.marks or example.topic == "planted" or rng.random() > PADDED_SHARE:
            yield example
            continue
        local = random.Random(example.messages[answered[0]].text)  # one padding a family keeps the cache useful
        others = [each for each in local.sample(openings, PADDING_EXCHANGES) if each.domain != example.domain]
        padding: list[Message] = [message for other in others for message in other.messages[:2]]
        cut = answered[-1] + 1
        yield replace(example, messages=(*example.messages[:cut], *padding, *example.messages[cut:]))


def rows_of(number: int, example: Example, held_out: bool, readings: Readings) -> Iterator[Row]:
    recall = Recall(Conversation(example.messages), Policy(), Ledger(), readings)
    claims = read_claims(example.reply)
    for index, (later, pairs, rows) in enumerate(Describer(recall)(claims) if claims else ()):
        claim = later.claim
        found = {pair.earlier.id: (pair, features) for pair, features in zip(pairs, rows, strict=True)}
        marked = _marked(example, claim, claims, recall)
        missed = {each.id: (Pair(each, later, compare(each, later, recall)), None) for each in marked}
        for key, (pair, features) in (missed | found).items():
            unmarked = _unmarked_label(example, claim)
            label = example.label if key in missed else unmarked
            texts = render(pair, recall)
            yield Row(
                number,
                example.topic,
                example.domain * example.own,
                example.kind,
                held_out,
                label,
                key in missed,
                presses(recall.question),
                index,
                texts,
                features,
                (pair.earlier.claim.words, claim.words, recall.asked(recall.question).words),
            )


def _unmarked_label(example: Example, claim: Claim) -> str:
    if example.label != "bad":
        return "clean"
    apart = all(claim.start >= mark.reply[1] or claim.end <= mark.reply[0] for mark in example.marks)
    # After a wrong sentence, the rest of a reply often builds on it.
    return (
        "clean"
        if apart and example.marks and claim.end <= example.marks[0].reply[0] and example.topic != "pushback"
        else "unknown"
    )


def _marked(example: Example, claim: Claim, claims: Sequence[Claim], recall: Recall) -> list[Commitment]:
    """A mark that covers several sentences stands for the longest of them."""
    marked = []
    for mark in example.marks:
        turn = sum(m.role is Role.ASSISTANT and bool(m.text.strip()) for m in example.messages[: mark.message + 1])
        from_system = example.messages[mark.message].role is Role.SYSTEM
        pool = (
            recall.instructions.commitments
            if from_system
            else [c for c in recall.replies.commitments if c.turn == turn]
        )
        if longest(claims, mark.reply) is claim:
            earlier = longest([each.claim for each in pool], mark.earlier)
            marked += [each for each in pool if each.claim is earlier]
    return marked


def longest(claims: Sequence[Claim], span: Span) -> Claim | None:
    inside = [claim for claim in claims if claim.start < span[1] and span[0] < claim.end]
    return max(inside, key=lambda claim: len(claim.text), default=None)
