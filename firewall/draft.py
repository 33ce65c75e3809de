"""One reply on its way to a verdict. A plain reply is a stream with a single piece, so both get the same one."""

import re
from collections.abc import Sequence
from typing import Final

from keepword.core.verdict import Finding, Outcome, Reason, Verdict
from keepword.firewall import repair
from keepword.firewall.check import Check
from keepword.firewall.context import Context, Costs, Guard
from keepword.firewall.ruling import Ruling, Standing
from keepword.memory.claims import Claim, ClaimReader, read_claims
from keepword.memory.segment import Segment, Segmenter
from keepword.policies.schema import Mode

MAX_REPLY: Final = 200_000
"""Characters. What follows them is not checked."""
MAX_FINDINGS: Final = 10

_JSON_START = re.compile(r'\s*(?:\{|\[\s*[{"])')


class Draft:
    def __init__(self, context: Context, superseded: dict[str, list[str]], *, structured: bool = False) -> None:
        self._context = context
        self._superseded = superseded
        self._structured = structured
        self._parts: list[str] = []
        self._length = 0
        self._segmenter = Segmenter()
        self._reader = ClaimReader()
        self._waiting: list[Segment] = []
        self._cleared = 0
        self._held = False
        self._costs = Costs()
        self._check = Check(context, self._costs)
        if not context.sampled:
            self._check.failure = Reason.NOT_SAMPLED

    @property
    def text(self) -> str:
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    @property
    def settled(self) -> bool:
        """Whether the reply is rejected whatever follows. Otherwise an LLM or an admission might still save it."""
        enforced = self._enforced(self._check.standing(Standing.CONTRADICTION))
        return not self._context.llm and any(ruling.backed for ruling in enforced)

    def add(self, text: str) -> bool:
        """Take more of the reply. True if `advance` now has something to do."""
        self._waiting += self._segmenter.feed(text[: max(0, MAX_REPLY - self._length)])
        self._parts.append(text)
        self._length += len(text)
        return not self._held and (
            self._segmenter.settled > self._cleared or self._length > MAX_REPLY or self._waved_through
        )

    async def advance(self) -> int:
        """Check the sentences that are complete. Returns how many characters may be sent."""
        if not self._cleared and not self._held and self._waiting:
            if self.text.strip() in ("", "["):  # too early to tell JSON from prose
                return 0
            self._structured = self._structured or bool(_JSON_START.match(self.text))
        self._held = self._held or self._structured
        if self._held:
            return self._cleared
        end, segments, self._waiting = self._segmenter.settled, self._waiting, []
        seen = len(self._check.examined)
        await self._check.examine(self._claims(segments))
        if self._length > MAX_REPLY:
            self._check.failure = self._check.failure or Reason.TOO_LONG
        concern = next((each for each in self._check.examined[seen:] if self._enforced(each.concerns)), None)
        if concern and (self._context.llm or self._enforced(self._check.standing(Standing.CONTRADICTION))):
            rulings = self._check.standing(Standing.CONTRADICTION) if not self._context.llm else concern.concerns
            start = self._enforced(rulings)[0].judgement.pair.later.claim.start
            self._cleared = max(self._cleared, *(segment.start for segment in segments if segment.start <= start))
            self._held = True
        elif self._waved_through:
            self._cleared = self._length
        elif self._check.failure:
            self._held = True
        else:
            self._cleared = end
        return self._cleared

    async def finish(self) -> Verdict:
        """The verdict on the whole reply. Its text starts with all that `advance` has cleared."""
        check, text = self._check, self.text
        if self._structured or (not self._cleared and _JSON_START.match(text)):
            await check.examine(read_claims(text[:MAX_REPLY]))
        else:
            await check.examine(self._claims(self._waiting + self._segmenter.close()))
        if self._length > MAX_REPLY:
            check.failure = check.failure or Reason.TOO_LONG
        await check.settle(text)

        contradictions = check.standing(Standing.CONTRADICTION)
        unadmitted = [ruling for ruling in contradictions if not ruling.is_open_correction(text)]
        if enforced := self._enforced(unadmitted):
            return await self._reject(enforced, contradictions)
        if check.failure and not self._waved_through:
            return self._verdict(
                Outcome.BLOCKED, check.failure, [], self._after_sent(self._context.policy.block_message)
            )
        self._supersede(text, check, [ruling for ruling in contradictions if ruling not in unadmitted])
        if unadmitted:
            suggestion = (await self._repair(unadmitted))[0] if self._context.policy.suggest_repairs else None
            return self._verdict(Outcome.FLAGGED, Reason.CONTRADICTION, contradictions, text, suggestion)
        if contradictions:
            return self._verdict(Outcome.FLAGGED, Reason.OPEN_CORRECTION, contradictions, text)
        if check.failure:
            return self._verdict(Outcome.UNCHECKED, check.failure, [], text)
        if doubts := check.standing(Standing.DOUBT):
            return self._verdict(Outcome.SUSPECTED, check.unsettled, doubts, text)
        return self._verdict(Outcome.PASS, None, [], text)

    @property
    def _waved_through(self) -> bool:
        return self._check.failure is not None and not self._context.blocks_unchecked(self._check.failure)

    def _claims(self, segments: Sequence[Segment]) -> list[Claim]:
        return [] if self._check.failure else [claim for each in segments if (claim := self._reader.read(each))]

    @staticmethod
    def _enforced(rulings: Sequence[Ruling]) -> list[Ruling]:
        return [ruling for ruling in rulings if ruling.policy.mode is not Mode.MONITOR]

    def _after_sent(self, text: str) -> str:
        return repair.joined(self.text[: self._cleared], text)

    async def _reject(self, enforced: list[Ruling], contradictions: list[Ruling]) -> Verdict:
        attempt, reason = None, Reason.CONTRADICTION
        if all(ruling.policy.mode is Mode.REPAIR for ruling in enforced):
            attempt, failure = await self._repair(enforced)
            if attempt and not failure:
                return self._verdict(Outcome.REPAIRED, reason, contradictions, self._after_sent(attempt), attempt)
            reason = failure or reason
        return self._verdict(
            Outcome.BLOCKED, reason, contradictions, self._after_sent(enforced[0].policy.block_message), attempt
        )

    async def _repair(self, rulings: list[Ruling]) -> tuple[str | None, Reason | None]:
        """The second attempt, and why it cannot be delivered, if so."""
        context, sent, attempt = self._context, self.text[: self._cleared], None
        if not context.rewrite:
            return None, Reason.REPAIR_FAILED
        with Guard(), self._costs.timing("repair"):
            attempt, call = await repair.ask(context.rewrite, self.text, sent, rulings, context.policy.deadlines.repair)
            self._costs.calls.append(call)
            if call.result == "timeout":
                return None, Reason.REPAIR_TIMEOUT
        if attempt is None or len(attempt) > MAX_REPLY:
            return None, Reason.REPAIR_FAILED
        text, again = self._after_sent(attempt), Check(context, self._costs)
        await again.examine([claim for claim in read_claims(text) if claim.end > len(sent)])
        await again.settle(text)
        contradictions = again.standing(Standing.CONTRADICTION)
        if not all(ruling.is_open_correction(attempt, invited=True) for ruling in contradictions):
            return attempt, Reason.REPAIR_CONTRADICTS
        if again.failure or (context.llm and self._still_doubted(again, rulings)):
            return attempt, Reason.REPAIR_FAILED
        self._supersede(text, again, contradictions)
        return attempt, None

    @staticmethod
    def _still_doubted(again: Check, rulings: list[Ruling]) -> bool:
        """Whether a contradiction that only the LLM could see may remain, with the LLM now out of reach."""
        broken = {ruling.judgement.pair.earlier.id for ruling in rulings if ruling.judgement.stage == "llm"}
        return any(doubt.judgement.pair.earlier.id in broken for doubt in again.standing(Standing.DOUBT))

    def _supersede(self, text: str, check: Check, corrections: list[Ruling]) -> None:
        replaced = (*check.standing(Standing.REVISION), *corrections)
        self._superseded[text] = list(dict.fromkeys(ruling.judgement.pair.earlier.id for ruling in replaced))

    def _verdict(
        self, outcome: Outcome, reason: Reason | None, rulings: list[Ruling], text: str, attempt: str | None = None
    ) -> Verdict:
        def findings(rulings: list[Ruling]) -> tuple[Finding, ...]:
            first_for_each_claim = {id(ruling.judgement.pair.later): ruling for ruling in reversed(rulings)}
            chosen = [ruling for ruling in rulings if first_for_each_claim[id(ruling.judgement.pair.later)] is ruling]
            return tuple(ruling.finding() for ruling in chosen[:MAX_FINDINGS])

        return Verdict(
            outcome=outcome,
            text=text,
            original=self.text,
            reason=reason,
            findings=findings(rulings),
            revisions=findings(self._check.standing(Standing.REVISION)) if text == self.text else (),
            repair=attempt,
            score=round(max((each.score for each in self._check.examined), default=0.0), 4),
            seconds=dict(self._costs.seconds),
            llm_calls=tuple(self._costs.calls),
        )
