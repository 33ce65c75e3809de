"""Stays connected to Redis: probes it, listens to one channel, and connects afresh after any failure."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any, Final

from cachetools import TTLCache
from redis import exceptions

from keepword.core.errors import InputError, StoreError
from keepword.memory.breaker import Breaker, promptly
from keepword.memory.redis_clients import FAILURES, TIMEOUT_SECONDS, client_for
from keepword.memory.redis_url import Address

log = logging.getLogger(__name__)

Call = tuple[str, list[str], Sequence[bytes | str | int]]
"""A script, its keys and its arguments."""

MAX_CALLS: Final = 32
"""Under way at once, each on a connection of its own. More wait their turn, within the call's deadline."""
RETRY_SECONDS: Final = 0.5
REFUSAL_LOG_SECONDS: Final = 300
"""A Redis that is up but refuses calls, as a full one does, is logged once in this time."""
_MISTAKES: Final = {
    "invalid username-password": "the user name or password is wrong",
    "authentication required": "it needs a password",
    "without any password configured": "it has no password, and one was given",
    "no permissions": "the user needs the ACL rules ~keepword:* &keepword:*, and the commands in the deployment guide",
    "certificate verify failed": "its TLS certificate is not trusted, or is for another name; see ssl_ca_certs",
    "cluster mode is not enabled": "it is not a Cluster",
    "db index is out of range": "it has no such database",
}
"""What Redis says when the settings are wrong, and waiting would not help."""


def _mistake(error: BaseException) -> str | None:
    if isinstance(error, InputError):
        return str(error)
    return next((meaning for sign, meaning in _MISTAKES.items() if sign in str(error).lower()), None)


def _describe(error: BaseException) -> str:
    """Never the error's own text, in which Redis may quote a command's arguments."""
    return _mistake(error) or type(error).__name__


class Link:
    def __init__(self, address: Address, channel: str, on_message: Callable[[bytes], None]) -> None:
        self._name = f"Redis at {address}"
        self.breaker = Breaker(self._name)
        self._client = client_for(address)
        self._channel = channel
        self._on_message = on_message
        self._turns = asyncio.Semaphore(MAX_CALLS)
        self._logged: TTLCache[str, bool] = TTLCache(16, REFUSAL_LOG_SECONDS)
        self._tried = asyncio.Event()

    async def open(self) -> None:
        """Returns after the first try. Only wrong settings raise: a Redis that is away may come."""
        self._keeper = asyncio.create_task(self._keep())
        self._keeper.add_done_callback(lambda _: self._tried.set())
        try:
            await self._tried.wait()
        except asyncio.CancelledError:
            await self.close()
            raise
        if self._keeper.done():
            self._keeper.result()

    async def close(self) -> None:
        while not self._keeper.done():  # redis-py can turn a cancellation into an error of its own
            self._keeper.cancel()
            await asyncio.wait([self._keeper], timeout=RETRY_SECONDS)
        self.breaker.up = False

    async def run(self, script: str, keys: list[str], *args: bytes | str | int) -> Any:
        return (await self.run_all([(script, keys, args)]))[0]

    async def run_all(self, calls: Sequence[Call]) -> Any:
        """In one round trip, or in a Cluster one to each node."""
        async with self.breaker.call(), self._turns:
            try:
                pipeline = self._client.redis.pipeline(transaction=False)
                for script, keys, args in calls:
                    pipeline.execute_command("EVAL", script, len(keys), *keys, *args)
                return await pipeline.execute()
            except FAILURES as error:
                why = _describe(error)
                refused = isinstance(error, exceptions.OutOfMemoryError | exceptions.NoPermissionError)
                if refused and why not in self._logged:
                    self._logged[why] = True
                    log.warning("%s refuses calls (%s)", self._name, why)
                raise StoreError(f"{self._name} failed ({why})") from None

    async def _keep(self) -> None:
        while True:
            stack = AsyncExitStack()
            try:
                await self._serve(stack)
            except Exception as error:  # noqa: BLE001 - the boundary: whatever went wrong, a new connection may mend it
                if self.breaker.up is None and (mistake := _mistake(error)):
                    raise InputError(f"cannot use {self._name}: {mistake}") from None
                self.breaker.mark_down(_describe(error))
                self._tried.set()
                await asyncio.sleep(RETRY_SECONDS)  # the calls under way end before their connections do
            finally:
                with suppress(*FAILURES):
                    await stack.aclose()

    async def _serve(self, stack: AsyncExitStack) -> None:
        """Returns only by raising."""
        client = self._client
        await client.open(stack)
        subscription = await stack.enter_async_context(client.subscriber.pubsub())
        await subscription.subscribe(self._channel)
        if not await subscription.get_message(timeout=TIMEOUT_SECONDS):
            raise TimeoutError
        await client.probe()  # this one has time to connect
        listener = asyncio.create_task(self._listen(subscription))
        try:
            while not listener.done():
                await promptly(client.probe())
                self.breaker.mark_up()
                self._tried.set()
                await client.follow()
                await self.breaker.until_probe()
            listener.result()
        finally:
            listener.cancel()
            await asyncio.gather(listener, return_exceptions=True)

    async def _listen(self, subscription: Any) -> None:
        while True:
            if message := await subscription.get_message(ignore_subscribe_messages=True, timeout=None):
                self._on_message(message["data"])
