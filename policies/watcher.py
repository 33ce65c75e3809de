"""The policy in force, kept in step with its file."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Final

from keepword.core.errors import InputError
from keepword.policies.loading import load_policy, names_pack, parse_policy, read_source
from keepword.policies.schema import Mode, Policy

log = logging.getLogger(__name__)

POLL_SECONDS: Final = 0.5


class PolicyWatcher:
    """Compares the file's contents, not its times or inode, so an editor's rename and a ConfigMap's swap both count.

    A request takes its policy once, and a policy never changes, so a reload cannot disturb a request under way.
    """

    def __init__(self, source: Path | Policy | None = None, mode: Mode | None = None) -> None:
        """`mode` replaces the policy's own. A bad file is an `InputError` here, and only here."""
        self.path = source if isinstance(source, Path) and not names_pack(source) else None
        self._mode = mode
        self._applied: bytes | str = b""
        if self.path:
            self._applied = read_source(self.path)
            source = parse_policy(self._applied, self.path)
        self._seen: bytes | str = self._applied
        """The file's contents, or why it could not be read."""
        self._adopt(load_policy(source) if isinstance(source, Path) else source or Policy())

    def _adopt(self, policy: Policy) -> None:
        self.policy = policy.model_copy(update={"mode": self._mode}) if self._mode else policy
        self.loaded_at = time.time()
        self.error: str | None = None
        """What is wrong with the file as it is now. It may quote the file."""

    @property
    def stale(self) -> bool:
        """Whether the file is bad or gone, so that an older policy is in force."""
        return self.error is not None

    def policy_for(self, model: str, tenant: str) -> Policy:
        return self.policy.resolve(model, tenant)

    def poll(self) -> None:
        """A change counts once two polls agree on it: half of a file that is being written may be a valid policy."""
        if not self.path:
            return
        before = self._seen
        try:
            self._seen = read_source(self.path)
        except InputError as error:
            self._seen = str(error)
        if self._seen != before or self._seen == self._applied:
            return
        self._applied = self._seen
        try:
            if isinstance(self._seen, str):
                raise InputError(self._seen)
            self._adopt(parse_policy(self._seen, self.path))
        except InputError as error:
            self.error = str(error)
            log.error("The last good policy stays in force. %s", error)
        else:
            log.info("Reloaded %s: %s mode, %d rules", self.path, self.policy.mode, len(self.policy.rules))

    @asynccontextmanager
    async def watching(self, seconds: float = POLL_SECONDS) -> AsyncIterator[None]:
        async def watch() -> None:
            while self.path:
                await asyncio.sleep(seconds)
                await asyncio.to_thread(self.poll)

        task = asyncio.create_task(watch())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])
