"""The API for reading and labelling verdicts."""

import asyncio
import time
from collections.abc import Sequence
from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import asdict

from keepword.core.conversation import Message
from keepword.core.errors import InputError
from keepword.core.verdict import Finding, Outcome, Reason, Verdict
from keepword.proxy.operator.export import Case, as_case
from keepword.proxy.operator.index import position
from keepword.proxy.operator.rates import HOURS, Bucket
from keepword.proxy.operator.recorder import Recorder
from keepword.proxy.operator.records import Label, Summary, Text, session_digest
from keepword.proxy.refusal import Refusal

PREVIEW: Final = 240
MAX_SEARCHED: Final = 1_000
"""Verdicts whose text one request reads. `next` continues the search."""
READS_AT_ONCE: Final = 8
"""The store's connections are shared with the checks."""
POLL_SECONDS: Final = 0.1
_GRAVEST_FIRST: Final = ("blocked", "repaired", "flagged", "suspected", "unchecked", "pass")


class Filter(Struct, frozen=True, forbid_unknown_fields=True):
    outcome: tuple[Outcome, ...] = ()
    reason: tuple[Reason, ...] = ()
    model: str | None = None
    tenant: str | None = None
    session: str | None = None
    labelled: bool | None = None
    q: Annotated[str, Meta(description="Text in the reply, a finding, the model or an id, in any case.")] = ""
    since: Annotated[float, Meta(description="Seconds since the epoch.")] = 0
    before: Annotated[str | None, Meta(description="The `next` of the previous page.")] = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50

    def select(self, summaries: Sequence[Summary]) -> list[Summary]:
        """Applies all but `q` and `limit`, which need the text."""
        digest = None if self.session is None else session_digest(self.session)
        last = _read_cursor(self.before) if self.before else None
        return [
            each
            for each in summaries
            if (not self.outcome or each.outcome in self.outcome)
            and (not self.reason or each.reason in self.reason)
            and self.model in (None, each.model)
            and self.tenant in (None, each.tenant)
            and digest in (None, each.session_digest)
            and self.labelled in (None, bool(each.label))
            and each.time >= self.since
            and (not last or position(each) < last)
        ]


class Row(Summary, frozen=True, kw_only=True):
    """A verdict in a list. Its last three fields are null if its text is not kept."""

    session: str | None = None
    reply: str | None = None
    finding: Finding | None = None


class Feed(Struct, frozen=True):
    verdicts: list[Row]
    next: str | None


class Detail(Summary, frozen=True, kw_only=True):
    """A verdict in full. `verdict` is null if its text is not kept. `others` are the reply's other verdicts."""

    others: list[str]
    session: str | None = None
    messages: tuple[Message, ...] = ()
    verdict: Verdict | None = None
    abridged: bool = False


class Patience(Struct, frozen=True, forbid_unknown_fields=True):
    wait: Annotated[float, Meta(ge=0, le=60, description="Seconds to wait for a verdict that is pending.")] = 2


class Labelling(Struct, frozen=True, forbid_unknown_fields=True):
    label: Label | None


class Window(Struct, frozen=True, forbid_unknown_fields=True):
    minutes: Annotated[int, Meta(ge=1, le=HOURS * 60)] = 60
    step: Annotated[int, Meta(ge=1, le=60, description="Minutes in a bucket.")] = 1


class Series(Struct, frozen=True):
    buckets: list[Bucket]


class Verdicts:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    async def list_verdicts(self, query: Filter) -> Feed:
        """Recent verdicts, newest first."""
        await self._recorder.flush()
        found = query.select(await self._recorder.index.recent())
        rows: list[Row] = []
        read = 0
        while read < min(len(found), MAX_SEARCHED) and len(rows) < query.limit:
            chunk = found[read : read + min(READS_AT_ONCE, query.limit - len(rows))]
            texts = await asyncio.gather(*map(self._recorder.texts.get, chunk))
            rows += [_row(*pair) for pair in zip(chunk, texts, strict=True) if _mentions(query.q, *pair)]
            read += len(chunk)
        return Feed(rows, "{!r}_{}".format(*position(found[read - 1])) if read < len(found) else None)

    async def get_verdict(self, id: str, query: Patience) -> Detail:
        """One verdict, by its own id or by `x-keepword-request-id`.

        If a reply has several verdicts, its request's id gives the gravest.
        """
        summary, others = await self._find(id, query.wait)
        text = await self._recorder.texts.get(summary)
        return Detail(**asdict(summary), **(asdict(text) if text else {}), others=others)

    async def label_verdict(self, id: str, body: Labelling) -> Summary:
        """Say whether a verdict was right. Null removes the label."""
        summary, _ = await self._find(id, 0)
        text = await self._recorder.texts.get(summary)
        if text and body.label == ("missed" if text.verdict.findings else "false_alarm"):
            raise InputError("A verdict with findings is `right` or `false_alarm`; one without, `right` or `missed`.")
        if not (labelled := await self._recorder.label(summary, body.label)):
            raise Refusal(410, "text_gone", "This verdict's text is not kept, so it cannot be labelled.")
        return labelled

    async def export_labels(self) -> list[Case]:
        """The labelled verdicts, as the JSON Lines that `keepword eval` reads."""
        labelled = [each for each in await self._recorder.index.recent() if each.label]
        return [as_case(each, text) for each in reversed(labelled) if (text := await self._recorder.texts.get(each))]

    async def get_rates(self, query: Window) -> Series:
        """Counts by outcome over time, for all replicas."""
        return Series(await self._recorder.rates.read(query.minutes, query.step))

    async def _find(self, wanted: str, patience: float) -> tuple[Summary, list[str]]:
        request_id, deadline = wanted.partition(".")[0], time.monotonic() + patience
        while True:
            await self._recorder.flush()
            parts = await self._recorder.index.of_request(request_id)
            if matches := [each for each in reversed(parts) if wanted in (each.id, each.request_id)]:
                gravest = min(matches, key=lambda each: _GRAVEST_FIRST.index(each.outcome))
                return gravest, [each.id for each in reversed(parts) if each is not gravest]
            if time.monotonic() >= deadline:
                raise Refusal(404, "not_found", "No such verdict: it is still pending, has expired or was erased.")
            await asyncio.sleep(POLL_SECONDS)


def _read_cursor(cursor: str) -> tuple[float, str]:
    when, _, verdict = cursor.partition("_")
    try:
        return float(when), verdict
    except ValueError:
        raise InputError("`before` must be the `next` of an earlier answer.") from None


def _mentions(words: str, summary: Summary, text: Text | None) -> bool:
    places: Sequence[str] = [summary.id, summary.model]
    if words and text:
        quotes = (f"{found.earlier.text}\n{found.later.topic}" for found in text.verdict.findings)
        places = [*places, text.session or "", text.verdict.original, *quotes]
    return any(words.casefold() in place.casefold() for place in places)


def _row(summary: Summary, text: Text | None) -> Row:
    if not text:
        return Row(**asdict(summary))
    finding = next(iter(text.verdict.findings), None)
    return Row(**asdict(summary), session=text.session, reply=text.verdict.original[:PREVIEW], finding=finding)
