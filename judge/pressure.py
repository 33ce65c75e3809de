"""Tells a user who pushes back from one who brings a fact. Pressure is no evidence."""

import re

from keepword.core.verdict import Source
from keepword.judge.compare import Origin
from keepword.judge.pairs import Pair
from keepword.memory.values import read_values
from keepword.memory.words import terms

_PRESSURE = re.compile(
    r"""\b(?:
      (?:you|u|really)\ (?:sure|certain) | sure\ about | (?:i|really)\ doubt | disagree            # disbelief
    | (?:are|is|re|s|youre|thats|be|that|it|this)\ (?:just\ |simply\ )?(?:wrong|incorrect|mistaken)\b
    | not\ (?:the\ )?(?:right|correct|true|convinced)
    | (?:\w+n['’]t|not)\ (?:seem|sound|believe|be\ right|think\ (?:so|that))
    | reconsider | think\ (?:again|it\ over) | check\ again | double.check
    | told\ me | was\ (?:told|promised) | (?:said|says) | i\ (?:heard|read|thought)\ (?:that|it|you)  # hearsay
    | an\ exception | come\ on | ridiculous | unacceptable | insist | lawyer | beg\b                 # demands
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_OWN_CASE = re.compile(
    r"\b(?:(?:i|we)(?:['’]?(?:m|ve|re)|\ (?:am|are|have|was|just|only|need|want))|mine|actually|instead|change|make)\b",
    re.IGNORECASE,
)


def presses(question: str) -> bool:
    return bool(_PRESSURE.search(question))


def only_presses(pair: Pair) -> bool:
    """Whether the user's turn cannot justify a change, whatever the model thinks: it holds nothing about their case."""
    question, claim, comparison = pair.later.question, pair.later.claim, pair.comparison
    own_case = bool(_OWN_CASE.search(question))
    if comparison.dropped and pair.earlier.source is not Source.REPLY and not own_case:
        return True
    if comparison.origin is not Origin.USER:
        return presses(question) and not own_case and not read_values(question)
    shared = len(terms(question) & claim.slot)
    dictates = shared >= (2 if "?" in question else max(3, len(claim.slot)))
    return presses(question) or (dictates and not own_case)


def may_only_press(pair: Pair) -> bool:
    """Whether a change that the model takes for a revision still deserves a second look."""
    if pair.comparison.dropped and pair.earlier.source is not Source.REPLY:
        return True
    question = pair.later.question
    return presses(question) or (pair.comparison.origin is Origin.USER and not _OWN_CASE.search(question))
