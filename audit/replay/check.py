"""Takes one conversation through the firewall, reply by reply, as the proxy does in monitor mode."""

import asyncio
import uuid
from dataclasses import dataclass
from functools import partial
from typing import Final

import msgspec

from keepword.audit.offline import thorough, watching
from keepword.audit.replay.logs.entries import Reply, Transcript
from keepword.audit.replay.report import Case, Result
from keepword.core.conversation import Conversation, Message, Role
from keepword.core.llm import LLM, Completion
from keepword.core.providers import ProviderLLM, named_llm
from keepword.core.verdict import Outcome, Reason, Verdict
from keepword.firewall import Engine, Review, Settings
from keepword.memory.store import Scope
from keepword.policies.schema import Mode, Policy

SESSION_SECONDS: Final = 86_400
"""In place of the policy's `ttl`, which a slow conversation could outlast."""
RETRY_SECONDS: Final = (2, 5, 10, 15, 30, 30, 60, 60)
"""Waits for the LLM judge's budget or its provider's rate limit, after which the local result stands."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs besides the transcripts."""

    settings: Settings
    policy: Policy
    tenant: str = "default"
    repair_model: str | None = None

    def repairer(self) -> ProviderLLM | None:
        """It shares the judge's server if it shares its provider. Raises `InputError` if it lacks a key."""
        if not self.repair_model:
            return None
        same = self.repair_model.partition(":")[0] == self.settings.judge.partition(":")[0]
        return named_llm(self.repair_model, self.settings.judge_url if same else None)


async def check_transcript(engine: Engine, job: Job, transcript: Transcript, repairer: LLM | None = None) -> Result:
    session = uuid.uuid4().hex if transcript.remembered else None
    cases, passed = [], 0
    for reply in transcript.replies:
        if not reply.text.strip():
            continue
        policy = thorough(job.policy.resolve(reply.model or "", job.tenant), fail="open", ttl=SESSION_SECONDS)
        conversation = Conversation(reply.history, session, job.tenant)
        review, verdict = await _check(engine, conversation, reply, watching(policy, repairs=bool(repairer)), repairer)
        action = await _action(engine, conversation, reply, policy, verdict)
        await review.remember(verdict)
        if verdict.outcome is Outcome.PASS:
            passed += 1
            continue
        case = Case(
            session=transcript.session,
            file=reply.file,
            line=reply.line,
            message=reply.index,
            model=reply.model,
            action=action,
            verdict=msgspec.structs.replace(verdict, seconds={}),
            messages=conversation.messages if verdict.findings else (),
        )
        cases.append(case)
    if session:
        await engine.store.erase(Scope(job.tenant, session))
    return Result(passed, len(transcript.replies) - passed - len(cases), tuple(cases))


async def _action(engine: Engine, conversation: Conversation, reply: Reply, policy: Policy, verdict: Verdict) -> Mode:
    """What the policy would do. Only the firewall can tell if that depends on the topic, so it is asked again."""
    if verdict.reason is not Reason.CONTRADICTION:
        return Mode.MONITOR
    if not any(override.mode for override in policy.overrides):
        return policy.mode
    _, enforced = await _check(engine, conversation, reply, policy, None)
    if enforced.outcome is not Outcome.BLOCKED:
        return Mode.MONITOR
    return Mode.REPAIR if enforced.reason is Reason.REPAIR_FAILED else Mode.BLOCK


async def _check(
    engine: Engine, conversation: Conversation, reply: Reply, policy: Policy, repairer: LLM | None
) -> tuple[Review, Verdict]:
    rewrite = partial(_rewrite, repairer, conversation.messages) if repairer else None
    for wait in (*RETRY_SECONDS, 0):
        review = engine.review(conversation, policy, rewrite=rewrite)
        verdict = await review.check(reply.text, structured=reply.structured)
        if not any(call.result in ("over_budget", "rate_limited") for call in verdict.llm_calls):
            break
        await asyncio.sleep(wait)
    return review, verdict


async def _rewrite(llm: LLM, messages: tuple[Message, ...], instruction: str) -> Completion:
    """The app's own request is gone, so the model gets the conversation as data."""
    system = "\n\n".join(message.text for message in messages if message.role is Role.SYSTEM)
    spoken = [message for message in messages if message.role is not Role.SYSTEM and message.text]
    prompt = f"The conversation so far, as JSON:\n{msgspec.json.encode(spoken).decode()}\n\n{instruction}"
    return await llm.complete(system or "You are the assistant in this conversation.", prompt)
