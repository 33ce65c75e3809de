"""What `keepword serve` does: bind the ports, and serve on them in this process or in several."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import uvloop

from keepword.core.errors import InputError
from keepword.firewall import Settings
from keepword.firewall.engine import MAX_DEFAULT_THREADS
from keepword.policies.watcher import PolicyWatcher
from keepword.proxy import logs, server
from keepword.proxy.config import Config
from keepword.proxy.operator.config import OperatorConfig
from keepword.proxy.routes import Routes
from keepword.proxy.sockets import Sockets, Stopping, bound, url_of
from keepword.proxy.workers import Supervisor

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    config: Config
    settings: Settings
    policies: PolicyWatcher
    operating: OperatorConfig
    stopping: Stopping

    def run(self, workers: int) -> None:
        """Serve until SIGINT or SIGTERM."""
        Routes(self.config)  # a bad URL is reported before the models load
        if workers > 1 and not self.settings.redis:
            raise InputError(
                "--workers needs --redis: workers cannot share an in-process store, so each would hold only part of "
                "a session, and an erase would miss the rest"
            )
        logs.configure()
        with bound(self.config) as sockets:
            announce = partial(
                self._announce, url_of(sockets.clients, self.config.host), url_of(sockets.ops, self.config.ops_host)
            )
            if workers == 1:
                self._serve(sockets, announce)
            else:
                Supervisor(replace(self, settings=self._share(workers))._work, sockets).run(workers, announce)

    def _share(self, workers: int) -> Settings:
        return replace(
            self.settings,
            threads=self.settings.threads or max(1, min(MAX_DEFAULT_THREADS, (os.cpu_count() or 1) // workers)),
            judge_calls_per_minute=max(1, self.settings.judge_calls_per_minute // workers),
        )

    def _work(self, sockets: Sockets, on_ready: Callable[[], None]) -> None:
        logs.configure()
        for _ in range(2):  # a worker that replaces another must not start on the policy of the day before
            self.policies.poll()
        self._serve(sockets, on_ready)

    def _serve(self, sockets: Sockets, on_ready: Callable[[], None]) -> None:
        uvloop.run(
            server.serve(self.config, self.settings, self.policies, self.operating, self.stopping, sockets, on_ready)
        )

    def _announce(self, url: str, ops_url: str) -> None:
        log.info("Keepword is in %s mode. Probes and metrics are at %s", self.policies.policy_for("", "").mode, ops_url)
        if self.config.upstream:
            log.info("OpenAI clients: base_url=%s/v1", url)
        if self.config.anthropic_upstream:
            log.info("Anthropic clients: base_url=%s", url)
        if self.settings.judge == "upstream":
            log.info(
                "Doubtful replies are judged by the upstream, with the caller's model and key: up to %d extra calls a "
                "minute for each tenant. --judge local makes none.",
                self.settings.judge_calls_per_minute,
            )
        self.operating.announce(ops_url)
