"""Turns text into claims. Markdown is read as structure: an item or a table row inherits its headings."""

import re
from collections.abc import Iterator
from typing import Final

import orjson
from msgspec import Struct

from keepword.memory.segment import MAX_SEGMENT, Segment, segments
from keepword.memory.values import Value, in_digits, read_ids, read_values, values_in
from keepword.memory.words import COURTESIES, NEGATIONS, SHORT_ANSWERS, is_foreign, stems, terms, words

MAX_CONTEXT: Final = 160
"""Characters of headings kept with a claim; the nearest heading is the last to go."""
MAX_FIELD_DEPTH: Final = 32
CHEER_WORDS: Final = 3
"""An exclamation this short ("Lovely choice!") says nothing that could be checked."""

_LINE = re.compile(r"(?P<indent>[ \t]*)(?:>\s*)*(?:(?P<heading>#{1,6}\s+)|(?P<item>(?:[-*+•]|\d{1,3}[.)])\s+))?")
_MARKUP = re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)__?|__?(?!\w)|`|!?\[(?=[^\[\]]*\]\()|\]\([^()]*\)|</?\w+>")
_LINE_BREAK = re.compile(r"<br ?/?>")
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*:?")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_FIELD = re.compile(r"[^:.]{1,40}: ")
_REFERS_BACK = re.compile(r"(?:(?:but|and|so|however),? )?(?:it|its|that|this|they|these|those|there)\b", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:if|unless|when|once|provided|as long as|except|only for)\b[^,.;]*", re.IGNORECASE)
_OFFER = re.compile(
    r"\b(?:let (?:me|us) know|feel free to|(?:don't|do not) hesitate|please (?:provide|confirm|specify|tell|share)"
    r"|(?:I can|happy to|glad to)(?: \w+ly)? (?:help|assist))\b",
    re.IGNORECASE,
)
_TAG_QUESTION = re.compile(
    r"^((?:I|We|Since|As)\b.{8,}), (?:do|did|are|is|have|how|what|where|shall|would|should)\b[^,]*\?$"
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w-]+")


class Claim(Struct, frozen=True):
    text: str
    context: str
    """Its headings, or the sentence that its opening pronoun refers to."""
    start: int
    end: int
    ids: frozenset[str]
    names: frozenset[str]
    """With `ids`, the subject: capitalised words such as a plan's or a place's name."""
    slot: frozenset[str]
    """The stems of its content words, values aside: what the values are values of."""
    about: frozenset[str]
    """Those of its context."""
    conditions: frozenset[str]
    words: tuple[str, ...]
    values: tuple[Value, ...]
    negated: bool
    foreign: bool

    @property
    def full_text(self) -> str:
        return f"{self.context} {self.text}" if self.context else self.text

    @property
    def is_field(self) -> bool:
        """Whether it has the form "Label: value"."""
        return bool(_FIELD.match(self.text))


def analyse(text: str, context: str = "", start: int = 0, end: int = 0) -> Claim:
    said, digits = words(text), in_digits(text)
    values = values_in(digits)
    value_terms = terms(" ".join(value.text for value in values))
    return Claim(
        text,
        context,
        start,
        end,
        ids=read_ids(f"{context} {text}"),
        names=frozenset(name.lower() for name in _NAME.findall(f"{context} {text}")),
        slot=stems(said if digits == text else words(digits)) - value_terms,
        about=terms(context),
        conditions=terms(" ".join(_CONDITION.findall(text))),
        words=tuple(dict.fromkeys(said)),
        values=values,
        negated=not NEGATIONS.isdisjoint(said),
        foreign=is_foreign(text),
    )


class ClaimReader:
    """Reads one message, a segment at a time. What it returns never depends on later segments."""

    def __init__(self) -> None:
        self._heading = ""
        self._lead_in = ""
        self._items: list[tuple[int, str]] = []
        self._columns: list[str] = []
        self._previous = ""
        self._sentences = 0

    def read(self, segment: Segment) -> Claim | None:
        line = _LINE.match(segment.text)
        assert line  # every part of the pattern is optional
        raw = segment.text[line.end() :].strip()
        text = " ".join(_MARKUP.sub("", _LINE_BREAK.sub(" ", raw)).split())
        if not text and segment.opens_line:
            self._columns = []
        if not text or _TABLE_RULE.fullmatch(text):
            return None
        if segment.opens_line and text.startswith("|"):
            text = self._row(text)
            context = self._path()
        elif segment.opens_line and line["item"]:
            indent = len(line["indent"])
            self._items = [item for item in self._items if item[0] < indent]
            context = self._path()
            self._items.append((indent, text))
        else:
            context = self._prose(text, segment.opens_line, bool(line["heading"] or _BOLD_LINE.fullmatch(raw)))
        text = _TAG_QUESTION.sub(r"\1.", text)
        self._previous = text
        self._sentences += 1
        start = segment.start + line.end()
        claim = analyse(text, context[-MAX_CONTEXT:], start, start + len(raw))
        return claim if _commits(claim, opens_reply=self._sentences <= 2) and not _is_title(claim, line) else None

    def _path(self) -> str:
        parts = (self._heading, self._lead_in, *(text for _, text in self._items))
        return " ".join(part.rstrip(":.") + ":" for part in parts if part)

    def _prose(self, text: str, opens_line: bool, is_heading: bool) -> str:
        if opens_line:
            self._lead_in, self._items, self._columns = "", [], []
        context = self._previous if not opens_line and _REFERS_BACK.match(text) else self._path()
        if is_heading and opens_line and not text.endswith((".", "!")):
            self._heading, context = text, ""
        elif text.endswith(":") and not self._items:
            self._lead_in = text
        return context

    def _row(self, text: str) -> str:
        cells = [cell.strip() for cell in text.strip("|").split("|")]
        if not self._columns:
            self._columns = cells
            return ""
        named = (f"{column} {cell}".strip() for column, cell in zip(self._columns[1:], cells[1:], strict=False))
        return f"{cells[0]}: {', '.join(named)}"


def _is_title(claim: Claim, line: re.Match[str]) -> bool:
    announces = claim.text.endswith(":") and not claim.negated and (len(claim.slot) < 6 or "Here" in claim.text)
    return (bool(line["heading"]) or announces) and not any(value.kind != "number" for value in claim.values)


def _commits(claim: Claim, *, opens_reply: bool) -> bool:
    """Questions, offers of help and pleasantries commit to nothing. A bare yes or no that opens a reply does."""
    if claim.text.rstrip('"”)').endswith(("?", "\uff1f")):
        return False
    if claim.values:
        return True
    if _OFFER.search(claim.text):
        return False
    said = words(claim.text)
    answers = bool(said) and (said[0] in ("yes", "yeah", "yep", "yup", "nope") or said[-1] in SHORT_ANSWERS)
    refuses = claim.negated and not {"problem", "worry", "worries"} & set(said)
    if claim.ids or "free" in said or (opens_reply and (answers or refuses)):
        return True
    is_cheer = claim.text.endswith("!") and len(said) <= CHEER_WORDS and not (claim.negated or claim.context)
    return bool(claim.slot - COURTESIES) and not is_cheer


def read_claims(text: str) -> list[Claim]:
    """The claims of a whole message. If it is JSON, each field is one."""
    if (document := read_json(text)) is not None:
        return [claim for path, value in fields(document) for claim in _field_claims(path, value, len(text))]
    reader = ClaimReader()
    return [claim for segment in segments(text) if (claim := reader.read(segment))]


def read_json(text: str) -> object:
    """The object or array that `text` holds, or None."""
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def fields(node: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each leaf as text, with the keys above it. An object's first short string names it, as a heading would."""
    if isinstance(node, dict) and len(path) < MAX_FIELD_DEPTH:
        title = next((value for value in node.values() if isinstance(value, str) and 0 < len(value) <= 40), None)
        for key, value in node.items():
            yield from fields(value, (*path, *([title] if title and title is not value else []), key.replace("_", " ")))
    elif isinstance(node, list) and len(path) < MAX_FIELD_DEPTH:
        for value in node:
            yield from fields(value, (*path, ""))
    elif node is not None:
        yield tuple(filter(None, path)), ("yes" if node else "no") if isinstance(node, bool) else str(node)


def _field_claims(path: tuple[str, ...], value: str, length: int) -> list[Claim]:
    if len(value.split()) >= 4 or not path:
        return [analyse(claim.text, claim.context, 0, length) for claim in read_claims(value)]
    context = "".join(f"{key}: " for key in path[:-1]).strip()
    return [analyse(_field_text(path[-1], value)[:MAX_SEGMENT], context[-MAX_CONTEXT:], 0, length)]


def _field_text(key: str, value: str) -> str:
    """A key often ends in its number's unit, as `window_days` and `price_usd` do. `billing_day` does not."""
    label, _, unit = key.rpartition(" ")
    measure = f"{value} {unit}"
    kinds = [found.kind for found in read_values(measure) if found.text == measure] if label else []
    is_unit = kinds and (unit.endswith("s") or kinds != ["duration"])
    return f"{label}: {measure}" if is_unit else f"{key}: {value}"
