"""The API for people who keep their own gateway: a check with no proxying, and the policy in force."""

import os
import time
from typing import Annotated, Any, Final

from msgspec import Meta, Struct
from msgspec.structs import asdict

from keepword.core.conversation import Conversation, Role, read_messages
from keepword.core.errors import InputError
from keepword.core.verdict import Verdict
from keepword.policies.schema import Mode, Policy
from keepword.policies.watcher import PolicyWatcher
from keepword.proxy.events import Record, publish
from keepword.proxy.services import Services
from keepword.proxy.sessions import MAX_LENGTH

DEFAULT_TENANT: Final = "default"

Name = Annotated[str, Meta(min_length=1, max_length=MAX_LENGTH, pattern=r"^[^\x00-\x1f]*$")]


class CheckRequest(Struct, frozen=True, forbid_unknown_fields=True):
    messages: Annotated[list[Any], Meta(description="As in Chat Completions.")]
    reply: Annotated[str | None, Meta(description="Without it, the last message is the reply.")] = None
    session: Name | None = None
    tenant: Name | None = None
    model: Annotated[str, Meta(description="For the policy's overrides.")] = ""
    structured: Annotated[bool, Meta(description="The reply is JSON, and its fields are the claims.")] = False
    remember: Annotated[bool, Meta(description="Take the verdict's `text` as delivered in the session.")] = True


class Checked(Verdict, frozen=True, kw_only=True):
    request_id: str


class PolicyState(Struct, frozen=True):
    """`error` says what is wrong with the file, if the last good policy is in force in its place."""

    policy: dict[str, Any]
    file: str | None
    loaded_at: float
    error: str | None


class Checks:
    def __init__(self, services: Services, policies: PolicyWatcher) -> None:
        self._services = services
        self._policies = policies

    async def check_reply(self, body: CheckRequest) -> Checked:
        """Check a reply under the policy in force, and return its verdict.

        Deliver the verdict's `text`. There is no upstream to ask for a repair, so repair mode blocks.
        """
        services, arrived = self._services, time.time()
        if len(body.messages) > (limit := services.config.max_messages):
            raise InputError(f"There are over {limit} messages (--max-messages).")
        messages, reply = read_messages(body.messages), body.reply
        if reply is None:
            if not messages or messages[-1].role is not Role.ASSISTANT:
                raise InputError("Give `reply`, or end `messages` with the assistant's reply.")
            messages, reply = messages[:-1], messages[-1].text
        conversation = Conversation(messages, body.session, body.tenant or services.config.tenant or DEFAULT_TENANT)
        policy = _without_repairs(services.policy_for(body.model, conversation.tenant))
        review = services.engine.review(conversation, policy)
        verdict = await review.check(reply, structured=body.structured)
        if body.remember:
            await review.remember(verdict)
        record = Record(
            request_id=f"kw_{os.urandom(12).hex()}",
            time=arrived,
            dialect="check",
            model=body.model,
            streamed=False,
            mode=policy.mode,
            conversation=conversation,
            verdict=verdict,
            added_seconds=time.time() - arrived,
        )
        publish(services.observers, record)
        return Checked(**asdict(verdict), request_id=record.request_id)

    async def get_policy(self) -> PolicyState:
        """The policy in force on this replica."""
        watcher = self._policies
        file = str(watcher.path) if watcher.path else None
        return PolicyState(watcher.policy.model_dump(mode="json"), file, watcher.loaded_at, watcher.error)


def _without_repairs(policy: Policy) -> Policy:
    def block(mode: Mode | None) -> dict[str, Any]:
        return {"mode": Mode.BLOCK if mode is Mode.REPAIR else mode}

    overrides = tuple(override.model_copy(update=block(override.mode)) for override in policy.overrides)
    return policy.model_copy(update=block(policy.mode) | {"overrides": overrides})
