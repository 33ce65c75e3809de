"""The firewall as a library, for apps that have no use for a proxy."""

import asyncio
import functools
import inspect
import threading
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future, wait
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, overload

from keepword.core.conversation import LATEST, Conversation, Message, Role, read_messages
from keepword.core.errors import InputError, LLMError
from keepword.core.llm import Completion, Rewrite
from keepword.core.verdict import Verdict
from keepword.firewall import Engine, Settings
from keepword.memory.store import Scope
from keepword.policies import load_policy
from keepword.policies.schema import Mode, Policy

T = TypeVar("T")
App = Callable[[str], str] | Callable[[str], Awaitable[str]]
Messages = Sequence[Mapping[str, Any] | Message]


class Firewall:
    """Checks replies against what each session has been told. Safe to share between threads and event loops.

    `settings` are the flags of `keepword serve` with underscores: `redis`, `judge`, `embedder`, and so on.
    """

    def __init__(
        self,
        mode: Mode | str | None = None,
        *,
        policy: Policy | str | PathLike[str] | None = None,
        rules: Sequence[str] = (),
        tenant: str = "default",
        **settings: Any,
    ) -> None:
        if mode is not None and mode not in list(Mode):
            raise InputError(f"mode must be one of: {', '.join(Mode)}")
        if settings.get("judge") == "upstream":
            raise InputError('the library has no upstream: use judge="local", "openai:MODEL" or "anthropic:MODEL"')
        base = policy if isinstance(policy, Policy) else load_policy(Path(policy)) if policy else Policy()
        rules = (*base.rules, *([rules] if isinstance(rules, str) else rules))
        self.policy = base.model_copy(update={"mode": Mode(mode or base.mode), "rules": rules}).resolve(tenant=tenant)
        self._tenant = tenant
        self._engine = Engine(Settings(**settings))
        self._lock = threading.Lock()
        self._closed = False
        self._under_way: set[Future[Any]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="keepword-loop", daemon=True)
        self._thread.start()
        self._opened = self._submit(self._engine.__aenter__())  # in the background: an async caller must not block

    def check(
        self,
        reply: str,
        *,
        question: str = "",
        messages: Messages = (),
        session: str | None = None,
        repair_with: App | None = None,
    ) -> Verdict:
        """Judge a reply, and remember the verdict's `text` as delivered.

        Pass the conversation so far as OpenAI-style `messages`, or only the user's latest `question` and let the
        `session` supply the past. In repair mode, `repair_with` is called with a prompt and returns a new reply.
        """
        return self._submit(self._check(reply, question, messages, session, repair_with, None)).result()

    async def acheck(
        self,
        reply: str,
        *,
        question: str = "",
        messages: Messages = (),
        session: str | None = None,
        repair_with: App | None = None,
    ) -> Verdict:
        """`check`, for async callers."""
        work = self._check(reply, question, messages, session, repair_with, asyncio.get_running_loop())
        return await asyncio.wrap_future(self._submit(work))

    @overload
    def wrap(
        self, app: Callable[[str], Awaitable[str]], *, session: str | None = None
    ) -> Callable[..., Awaitable[Verdict]]: ...
    @overload
    def wrap(self, app: Callable[[str], str], *, session: str | None = None) -> Callable[..., Verdict]: ...
    def wrap(self, app: Callable[[str], Any], *, session: str | None = None) -> Callable[..., Any]:
        """Turn a `str -> str` app into `(question, session=...) -> Verdict`, async if the app is.

        Calls that name no session all belong to one conversation, which is this wrapper's own.
        """
        default = session or uuid.uuid4().hex

        def guarded(question: str, session: str = default) -> Verdict:
            return self.check(app(question), question=question, session=session, repair_with=app)

        async def aguarded(question: str, session: str = default) -> Verdict:
            return await self.acheck(await app(question), question=question, session=session, repair_with=app)

        return functools.update_wrapper(
            aguarded if _is_async(app) else guarded, app, assigned=("__name__", "__doc__"), updated=()
        )

    def erase(self, session: str) -> None:
        """Forget a session."""
        self._opened.result()
        self._submit(self._engine.erase(Scope(self._tenant, session))).result()

    def close(self) -> None:
        """Checks that other threads have under way are finished first."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
        wait(self._under_way.copy())
        try:
            if not self._opened.exception():
                asyncio.run_coroutine_threadsafe(self._engine.__aexit__(), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._lock:
            if self._closed:
                work.close()
                raise InputError("this Firewall has been closed")
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
            self._under_way.add(future)
        future.add_done_callback(self._under_way.discard)
        return future

    async def _check(
        self,
        reply: str,
        question: str,
        messages: Messages,
        session: str | None,
        app: App | None,
        home: asyncio.AbstractEventLoop | None,
    ) -> Verdict:
        if not isinstance(reply, str):
            raise InputError(f"a reply must be a string, not {type(reply).__name__}")
        given = read_messages(messages)
        history = given + (Message(Role.USER, question),) * bool(question)
        has_past = any(message.role is not Role.SYSTEM for message in given)
        conversation = Conversation(history, session, self._tenant, after=None if has_past else LATEST)
        asked = next((message.text for message in reversed(history) if message.role is Role.USER), "")
        await asyncio.shield(asyncio.wrap_future(self._opened))
        review = self._engine.review(conversation, self.policy, rewrite=_rewriter(app, asked, home) if app else None)
        verdict = await review.check(reply)
        await review.remember(verdict)
        return verdict


def _is_async(app: object) -> bool:
    return inspect.iscoroutinefunction(app) or inspect.iscoroutinefunction(type(app).__call__)


def _rewriter(app: Callable[[str], Any], question: str, home: asyncio.AbstractEventLoop | None) -> Rewrite:
    """An async app runs on its caller's loop, where its connections live."""

    async def rewrite(instruction: str) -> Completion:
        prompt = f"{question}\n\n{instruction}"
        try:
            if not _is_async(app):
                return Completion(await asyncio.to_thread(app, prompt))
            loop = home or asyncio.get_running_loop()
            return Completion(await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(app(prompt), loop)))
        except Exception as error:
            raise LLMError(f"the app raised {type(error).__name__}") from error

    return rewrite
