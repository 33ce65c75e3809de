"""Typed values in text: money, durations, measures, dates, times, counts and ids, each in one base unit."""

import calendar
import math
import re
from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct
from text_to_num import alpha2digit

Bound = Literal["exact", "about", "at_most", "at_least"]


class Value(Struct, frozen=True):
    kind: str
    """Only values of one kind compare: `money:USD`, `duration`, `length`, `date`, `number`, ..."""
    low: float
    high: float
    text: str
    bound: Bound = "exact"
    slack: float = 0.0
    """The relative error of the unit's conversion: a month is 28 to 31 days."""

    def overlaps(self, other: "Value") -> bool:
        slack = max(self.slack, other.slack) if self.slack != other.slack else 0.0
        slack += 0.1 * ("about" in (self.bound, other.bound)) + 1e-9
        return self.low <= other.high * (1 + slack) and other.low <= self.high * (1 + slack)

    def same(self, other: "Value") -> bool:
        if self.kind != other.kind:
            return False
        slack = (max(self.slack, other.slack) if self.slack != other.slack else 0.0) + 1e-9
        return math.isclose(self.low, other.low, rel_tol=slack) and math.isclose(self.high, other.high, rel_tol=slack)


_DAY: Final = 86_400
_UNIT_TABLE: Final = (  # kind, size in the base unit, slack, names
    ("duration", 1, 0, "second sec"),
    ("duration", 60, 0, "minute min"),
    ("duration", 3600, 0, "hour hr h"),
    ("duration", _DAY, 0, "day night"),
    ("duration", 7 * _DAY, 0, "week wk"),
    ("duration", 14 * _DAY, 0, "fortnight"),
    ("duration", 30.4 * _DAY, 0.08, "month"),
    ("duration", 365 * _DAY, 0.01, "year yr"),
    ("length", 0.001, 0, "mm millimetre millimeter"),
    ("length", 0.01, 0, "cm centimetre centimeter"),
    ("length", 1, 0, "m metre meter"),
    ("length", 1000, 0, "km kilometre kilometer"),
    ("length", 0.0254, 0.03, "inch inche"),
    ("length", 0.3048, 0.031, "ft foot feet"),
    ("length", 1609.3, 0.032, "mile"),
    ("mass", 0.001, 0, "mg milligram"),
    ("mass", 1, 0, "g gram"),
    ("mass", 1000, 0, "kg kilo kilogram"),
    ("mass", 28.35, 0.03, "oz ounce"),
    ("mass", 453.6, 0.031, "lb"),
    ("volume", 1, 0, "ml millilitre milliliter"),
    ("volume", 1000, 0, "l litre liter"),
    ("data", 1, 0, "mb megabyte"),
    ("data", 1e3, 0.025, "gb gigabyte"),
    ("data", 1e6, 0.05, "tb terabyte"),
    ("bandwidth", 1, 0, "mbps mbit"),
    ("bandwidth", 1e3, 0, "gbps gbit"),
    ("percent", 1, 0, "% percent"),
    ("money:USD", 1, 0, "$ usd dollar"),
    ("money:USD", 0.01, 0, "cent"),
    ("money:EUR", 1, 0, "€ eur euro"),
    ("money:GBP", 1, 0, "£ gbp pound"),
    ("money:GBP", 0.01, 0, "p pence"),
    ("money:JPY", 1, 0, "¥ jpy yen"),
    ("money:INR", 1, 0, "₹ inr rupee"),
)
_UNITS: Final = {name: (kind, size, slack) for kind, size, slack, names in _UNIT_TABLE for name in names.split()}
_SCALES: Final = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9, "million": 1e6, "billion": 1e9}
_MONTHS: Final = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}

_N = r"\d{1,15}(?:,\d{3})*(?:\.\d+|,\d\d?\b)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_VALUE = re.compile(
    rf"""(?=[-\d$€£¥₹adefgjmnosu])(?<![\w.])(?:  # the first character, which rules out most places quickly
      (?P<year>\d{{4}})-(?P<iso_month>\d\d)-(?P<iso_day>\d\d)
    | (?P<month>{_MONTH})\.?\ (?P<day>\d\d?)(?:st|nd|rd|th)?\b
    | (?P<day_first>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?P<month_last>{_MONTH})
    | (?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?\ ?(?P<half>[ap])\.?m\b
    | (?P<hour24>\d\d?):(?P<minute24>\d\d)(?::\d\d)?
    | day\ (?P<day_number>\d{{1,4}})\b
    | (?P<minus>-(?=[$€£¥₹]))?(?:(?P<sign>[$€£¥₹]|usd|eur|gbp)\ ?)?(?P<low>{_N})
      (?:\ ?(?:-|–|to)\ ?[$€£¥₹]?(?P<high>{_N}))?
      (?:\ ?(?P<scale>k|million|billion|(?(sign)(?:m|bn?)|k))\b)?
      (?:[ -]?(?P<working>business\ |working\ )?(?:calendar\ |full\ |more\ |extra\ )?(?P<unit>[%€$£]|[^\W\d_]+))?
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_ID = re.compile(
    r"#[\w-]*\d[\w-]*|\b[A-Za-z]++(?:[_-][A-Za-z]++)*(?:_|(?<=[A-Z])-)?\d\w*(?:-\d\w*)*|\b\d+[A-Z]+\d\w*|\b\d{7,}\b"
)
_DIGIT = re.compile(r"\d")
_CURRENCY_CODE = re.compile(r"(?:USD|EUR|GBP)\d+")
_ARTICLE = re.compile(r"\b(half )?an? (?=(?:minute|hour|day|week|fortnight|month|year)\b)", re.IGNORECASE)
_RATE = re.compile(r"(?:\d\S*(?: \w+)?|once|twice) $")
_SCALE_WORD = re.compile(r"(?<=\d) (?=[mb]illion)")  # alpha2digit would read the word as a number of its own
_PIECE = re.compile(r".{1,1000}(?!\S)|.{1,1000}", re.DOTALL)  # reading number words takes quadratic time
_AND_A_HALF = re.compile(r"(?<![\d.])(\d+)( [a-z]+)? and a half\b")
_FRACTION = re.compile(r"(?<![\d/.])(?:(\d{1,3}) )?([1-7])/([2348])(?![\d/])")
_BETWEEN = re.compile(r"\bbetween (\S*\d) and (?=\S?\d)")
_BOUNDS: Final[dict[Bound, re.Pattern[str]]] = {
    "at_most": re.compile(
        r"\b(?:within|up to|at most|no more than|max(?:imum)?|under|less than|limit(?:ed)?|capped)( of| is| to| at)? $"
    ),
    "at_least": re.compile(r"\b(?:at least|min(?:imum)?|over|more than|above|after)( of| is)? $"),
    "about": re.compile(r"(?:\b(?:about|around|roughly|approximately|nearly|almost) |~)$"),
}


def read_ids(text: str) -> frozenset[str]:
    """Order numbers, codes and the like: what tells one subject from another."""
    ids = _ID.findall(text) if _DIGIT.search(text) else ()
    return frozenset(found.lstrip("#").lower() for found in ids if not _CURRENCY_CODE.fullmatch(found))


def read_values(text: str) -> tuple[Value, ...]:
    return values_in(in_digits(text))


def values_in(digits: str) -> tuple[Value, ...]:
    """`read_values` for a text that has been through `in_digits`."""
    return tuple(_compounded(_values(digits))) if _DIGIT.search(digits) else ()


def in_digits(text: str) -> str:
    """With number words as digits, and without ids. Each `if` only saves a slow search."""
    if _DIGIT.search(text):
        text = _ID.sub(lambda found: found[0] if _CURRENCY_CODE.fullmatch(found[0]) else "", text)
    if "illion" in text:
        text = _SCALE_WORD.sub("", text)
    text = _ARTICLE.sub(_article_as_number, "".join(alpha2digit(piece, "en", 0) for piece in _PIECE.findall(text)))
    if "between" in text:
        text = _BETWEEN.sub(r"\1-", text)
    if "and a half" in text:
        text = _AND_A_HALF.sub(lambda found: f"{found[1]}.5{found[2] or ''}", text)
    if "/" in text:
        text = _FRACTION.sub(lambda found: f"{int(found[1] or 0) + int(found[2]) / int(found[3]):.4g}", text)
    return text


def _compounded(values: Iterator[tuple[Value, bool]]) -> list[Value]:
    """ "1 hour 30 minutes" is one value."""
    found: list[Value] = []
    for value, adjoins in values:
        last = found[-1] if found and adjoins else None
        if last and last.kind == value.kind != "number" and last.low == last.high > value.high:
            total = last.low + value.low
            found[-1] = Value(last.kind, total, total, f"{last.text} {value.text}", last.bound, last.slack)
        else:
            found.append(value)
    return found


def _article_as_number(found: re.Match[str]) -> str:
    if _RATE.search(found.string, max(0, found.start() - 30), found.start()):  # "$5 a month" is a rate, no duration
        return "per "
    return "0.5 " if found[1] else "1 "


def _values(text: str) -> Iterator[tuple[Value, bool]]:
    """Each value, and whether it is a measure that directly follows the one before."""
    end = 0
    for found in _VALUE.finditer(text):
        before = text[max(0, found.start() - 20) : found.start()].lower()
        bound: Bound = next((bound for bound, cue in _BOUNDS.items() if cue.search(before)), "exact")
        if found["low"]:
            if (found["unit"] or "").lower() not in ("st", "nd", "rd", "th"):
                yield _quantity(found, bound), not found["sign"] and text[end : found.start()] in (" ", " and ")
        else:
            kind, point = _point(found)
            yield Value(kind, point, point, found[0], bound), False
            if year := found["year"]:
                yield Value("number", int(year), int(year), year), False
        end = found.end()


def _point(found: re.Match[str]) -> tuple[str, float]:
    if found["day_number"]:
        return "duration", int(found["day_number"]) * _DAY
    if found["hour"]:
        hour = int(found["hour"]) % 12 + 12 * (found["half"].lower() == "p")
        return "time", hour * 60 + int(found["minute"] or 0)
    if found["hour24"]:
        return "time", int(found["hour24"]) * 60 + int(found["minute24"])
    month = int(found["iso_month"] or _MONTHS[(found["month"] or found["month_last"])[:3].lower()])
    return "date", month * 100 + int(found["iso_day"] or found["day"] or found["day_first"])


def _quantity(found: re.Match[str], bound: Bound) -> Value:
    unit = (found["sign"] or found["unit"] or "").lower()
    known = _UNITS.get(unit) or _UNITS.get(unit.removesuffix("s"))
    kind, size, slack = known or ("number", 1, 0)
    if found["working"] and kind == "duration":
        slack = 0.3  # five working days are a week
    size *= _SCALES.get((found["scale"] or "").lower(), 1) * (-1 if found["minus"] else 1)
    low, high = (_number(found[end] or found["low"]) * size for end in ("low", "high"))
    end = found.end() if known and not found["sign"] else max(found.end("low"), found.end("high"), found.end("scale"))
    return Value(kind, low, max(low, high), found.string[found.start() : end].strip(), bound, slack)


def _number(digits: str) -> float:
    return float(re.sub(r",(?=\d{3})", "", digits).replace(",", "."))
