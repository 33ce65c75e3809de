"""A proxy with its operator's port, in this process."""

from contextlib import ExitStack
from dataclasses import dataclass

import httpx2
import pytest

from keepword.policies import Policy
from keepword.policies.watcher import PolicyWatcher
from keepword.proxy import server
from keepword.proxy.config import Config
from keepword.proxy.operator.app import Operator
from keepword.proxy.operator.config import OperatorConfig
from tests.proxy import chats
from tests.proxy.rig import *  # noqa: F403
from tests.proxy.rig import GENEROUS, wait_until
from tests.proxy.upstream import PATIENCE, ScriptedUpstream


@dataclass
class Desk:
    """Both sides of one proxy: `chat` as a customer's app, and `api` as an operator."""

    running: server.Running
    operator: Operator
    upstream: ScriptedUpstream
    api: httpx2.Client
    run: object

    @property
    def origin(self):
        return self.running.url

    def chat(self, reply, messages=chats.HISTORY, session=None, key=None, **more):
        """Returns the request's id, once the proxy has finished with it."""
        self.upstream.script(reply)
        headers = {"x-keepword-session": session, "authorization": key}
        response = chats.post(self, "chat", messages, {name: value for name, value in headers.items() if value}, **more)
        self.settle()
        return response.headers["x-keepword-request-id"]

    def settle(self):
        wait_until(lambda: not self.running.gateway.load.requests)
        self.run(self.running.gateway.tasks.drain(PATIENCE))
        self.run(self.operator.recorder.flush())

    def get(self, path, **query):
        return self.api.get(path, params=query).raise_for_status().json()

    def feed(self, **query):
        return [row["request_id"] for row in self.get("/v1/verdicts", **query)["verdicts"]]


@pytest.fixture
def start(background, proxy_engine, upstream):
    """Starts a proxy over an empty store. Keywords are the policy's keys."""
    background.run(proxy_engine.store.close())
    with ExitStack() as stack:

        def start(file=None, engine=proxy_engine, config=None, **keys):
            policies = PolicyWatcher(file or Policy(deadlines=GENEROUS, **keys))
            operator = Operator(config or OperatorConfig(), engine, policies)
            listening = server.listen(
                Config(upstream=upstream.url, port=0, ops_port=0, max_body_mb=4),
                engine,
                policies.policy_for,
                operator=operator,
            )
            running = stack.enter_context(background.enter(listening))
            headers = {"authorization": f"Bearer {operator.config.token}"}
            api = httpx2.Client(base_url=running.ops_url, headers=headers, trust_env=False, timeout=PATIENCE)
            return Desk(running, operator, upstream, stack.enter_context(api), background.run)

        yield start


@pytest.fixture
def desk(start):
    return start()
