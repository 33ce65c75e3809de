"""Finds a reply's contradictions: the local stages as its claims arrive, and at most one LLM call at the end."""

import asyncio
import time
from collections.abc import Sequence
from typing import Final

from keepword.core.verdict import Reason
from keepword.firewall.context import Context, Costs, Guard
from keepword.firewall.examination import Examination, Examined
from keepword.firewall.ruling import Ruling, Standing
from keepword.judge.prompt import INSTRUCTIONS, Question
from keepword.memory.claims import Claim

MAX_LLM_CLAIMS: Final = 40


class Check:
    def __init__(self, context: Context, costs: Costs) -> None:
        self.failure: Reason | None = None
        """Why some claims were not checked."""
        self.unsettled: Reason = Reason.NO_JUDGE
        """Why any doubts that remain were not settled."""
        self.examined: list[Examined] = []
        self._context = context
        self._costs = costs
        self._examination: Examination | None = None
        self._settled: list[Ruling] | None = None

    @property
    def rulings(self) -> list[Ruling]:
        return (
            self._settled if self._settled is not None else [each for claim in self.examined for each in claim.rulings]
        )

    def standing(self, standing: Standing) -> list[Ruling]:
        """For each claim, the ruling on its highest and then earliest commitment comes first."""
        found = [ruling for ruling in self.rulings if ruling.standing is standing]
        return sorted(found, key=lambda it: (it.judgement.pair.later.claim.start, it.judgement.pair.earlier.turn))

    async def examine(self, claims: Sequence[Claim]) -> None:
        if self.failure or not claims:
            return
        context, deadlines = self._context, self._context.policy.deadlines
        with self._costs.timing("store"):
            await context.wait_for_store(deadlines.store)
        with Guard() as guard, self._costs.timing("local"):
            deadline = time.monotonic() + deadlines.local
            async with asyncio.timeout(deadlines.local):
                if not self._examination:
                    self._examination = Examination(context.services.judge, await context.recall(), context.policy)
                examination = self._examination
                await context.services.workers.run(lambda: examination.run(claims, deadline))
        self.failure = guard.reason
        if self._examination:
            self.examined = self._examination.examined[:]

    async def settle(self, reply: str) -> None:
        """Put every claim from the first concern on to the LLM. If that fails, the local rulings stand."""
        context, examination = self._context, self._examination
        first = next((index for index, claim in enumerate(self.examined) if claim.concerns), None)
        if first is None or not context.llm or not examination:
            return
        # A stream has let the claims before the first concern go, so a plain reply does not reopen them either.
        asked = sorted(self.examined[first:], key=lambda claim: -claim.score)[:MAX_LLM_CLAIMS]
        pairs = [ruling.judgement.pair for claim in asked for ruling in claim.concerns]
        pairs += sorted((pair for claim in asked for pair in claim.nearby), key=lambda pair: -pair.similarity)
        asked.sort(key=lambda claim: claim.commitment.claim.start)
        nearby = {id(claim.commitment): claim.nearby for claim in asked}
        self.unsettled = Reason.JUDGE_FAILED
        with Guard(), self._costs.timing("judge"):
            async with asyncio.timeout(context.policy.deadlines.judge + context.policy.deadlines.local):
                commitments = [claim.commitment for claim in asked]
                question = await context.services.workers.run(
                    lambda: Question(reply, commitments, pairs, examination.recall)
                )
                judgements, call = await context.services.caller.ask(
                    context.llm,
                    context.scope,
                    "judge",
                    (INSTRUCTIONS, question.text),
                    question.read,
                    context.policy.deadlines.judge,
                )
            self._costs.calls.append(call)
            if call.result in ("over_budget", "rate_limited"):
                self.unsettled = Reason.JUDGE_BUDGET
            if judgements is not None:
                rule = examination.authority.rule
                kept = [
                    ruling
                    for claim in self.examined
                    for ruling in claim.rulings
                    if id(claim.commitment) not in nearby or ruling.standing is Standing.REVISION
                ]
                self._settled = kept + [
                    ruling for each in judgements if (ruling := rule(each, nearby[id(each.pair.later)]))
                ]
