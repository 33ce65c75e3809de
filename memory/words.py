"""The English vocabulary that extraction relies on, and the test for text that is not English."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

import pycld2
import snowballstemmer

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_TEX_COMMAND = re.compile(r"\\[a-z]+")
_FUNCTION_WORDS = """
    a about actually also am an and any are as at be because been being but by can could did do does for from had has
    have he her here him his how however i if in indeed into is it its just may me might must my now of on or our
    really shall she should so some still such than that the their them then there these they this those to too us
    very was we well were what when where which while who why will with would you your"""
_NEGATIONS = "no not never none nope neither nor cannot without unable non"
_COURTESIES = """
    ah ahead alright anything apologies apologise apologize appreciate ask assist assistance awesome bye cheers choice
    clarify concern confirm confirmation confusion cool correct day delighted else enjoy error excellent feel
    free frustration further glad good goodbye got great haha happy hear hello help helpful hesitate hey hi hope
    inconvenience information know let lol luck mistake moment more need nice oh ok okay other out oversight patience
    perfect please pleasure point problem proceed provide question reach right safe sorry sound thank thanks today
    travels understand understood welcome wonderful worries worry wow"""
_VERBS_THAT_ANSWER = "is are was were do does did can could may must will would has have indeed right correct yes"
_ASSENTS = "yes yeah yep yup sure course absolutely certainly definitely"

FUNCTION_WORDS: Final = frozenset(_FUNCTION_WORDS.split())
ENGLISH_MARKERS: Final = FUNCTION_WORDS - {
    "a",
    "also",
    "am",
    "an",
    "as",
    "do",
    "he",
    "i",
    "in",
    "me",
    "on",
    "so",
    "was",
}
"""Function words that the other common languages do not have."""
NEGATIONS: Final = frozenset(_NEGATIONS.split())
ASSENTS: Final = frozenset(_ASSENTS.split())
_MEANINGLESS: Final = FUNCTION_WORDS | NEGATIONS | ASSENTS
SHORT_ANSWERS: Final = frozenset(_VERBS_THAT_ANSWER.split())
"""The last words of "They are", "You may" and "That's right"."""


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer cannot be shared between threads


COURTESIES: Final = frozenset(map(stem, _COURTESIES.split()))


def words(text: str) -> list[str]:
    """Lower-case words, with "n't" read as "not" and other contractions dropped."""
    found = _WORD.findall(text.lower().replace("’", "'"))
    return [word if "'" not in word else "not" if word.endswith("n't") else word.partition("'")[0] for word in found]


def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    return stems(words(text))


def stems(said: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, set(said) - _MEANINGLESS))


def is_foreign(text: str) -> bool:
    """Whether the text is in a language other than English. Text too short to tell counts as English."""
    found = _WORD.findall(_TEX_COMMAND.sub("", text))
    letters = "".join(found)
    if len(letters) > 1 and not letters.isascii() and sum(char > "\u03ff" for char in letters) > len(letters) / 2:
        return True
    common = [word for word in found[1:] if not word[0].isupper() and len(word) > 1]  # names belong to no language
    if len(common) < 2 or len(ENGLISH_MARKERS.intersection(common)) > 1:
        return False
    reliable, _, languages = pycld2.detect(" ".join(filter(str.isalpha, found)), isPlainText=True)
    return bool(reliable) and languages[0][1] not in ("en", "un")
