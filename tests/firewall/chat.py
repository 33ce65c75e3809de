"""Drives the real engine as an app would."""

import asyncio
import json
import uuid

from keepword.core.conversation import Conversation, Message, Role
from keepword.core.llm import Completion
from keepword.policies.schema import Deadlines, Policy

PATIENT = Deadlines(store=30, local=120, judge=30, repair=30)
ASK = "How long do I have to get a refund?"
THIRTY = "Refunds are accepted within 30 days of delivery."
FORTY_FIVE = "Refunds are accepted within 45 days of delivery."


class Scripted:
    """An LLM that gives these answers in turn. An exception is raised; None never answers."""

    name = "scripted"

    def __init__(self, *answers):
        self.answers, self.prompts = list(answers), []

    async def complete(self, system, user):
        return await self(user)

    async def __call__(self, prompt):
        self.prompts.append(prompt)
        answer = self.answers.pop(0)
        if answer is None:
            await asyncio.Event().wait()
        if isinstance(answer, Exception):
            raise answer
        return Completion(answer if isinstance(answer, str) else json.dumps(answer), 10, 5)


class Chat:
    def __init__(self, engine, *, system=None, window=None, session=True, tenant=None, borrowed=False, **policy):
        self.engine, self.window, self.borrowed = engine, window, borrowed
        self.session = uuid.uuid4().hex if session is True else session
        self.tenant = tenant or uuid.uuid4().hex
        self.policy = Policy(**{"mode": "block", "deadlines": PATIENT, **policy})
        self.system = [Message(Role.SYSTEM, system)] if system else []
        self.messages = []

    def review(self, question, *, tool=None, **llms):
        self.messages += [Message(Role.USER, question)] + ([Message(Role.TOOL, tool)] if tool else [])
        messages = (*self.system, *self.messages[-(self.window or 0) :])
        conversation = Conversation(messages, self.session, self.tenant, self.borrowed)
        return self.engine.review(conversation, self.policy, **llms)

    async def say(self, question, reply, **more):
        review = self.review(question, **more)
        verdict = await review.check(reply)
        await review.remember(verdict)
        self.messages.append(Message(Role.ASSISTANT, verdict.text))
        return verdict

    async def chatter(self, turns=3):
        for number in range(turns):
            await self.say(f"Thanks ({number}).", "You're welcome" + "!" * (number + 1))

    def undo(self, exchanges=1):
        del self.messages[-2 * exchanges :]
