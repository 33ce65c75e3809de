"""Puts the operator's parts together, and gives the ops port its routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Final

import orjson
from aiohttp import web

from keepword.core.web import asset
from keepword.firewall import Engine
from keepword.policies.watcher import PolicyWatcher
from keepword.proxy.config import MIB
from keepword.proxy.operator.checks import Checks
from keepword.proxy.operator.config import LOCAL_MB, REDIS_MB, OperatorConfig
from keepword.proxy.operator.endpoints import PRIVATE, Endpoint
from keepword.proxy.operator.openapi import describe
from keepword.proxy.operator.recorder import Recorder
from keepword.proxy.operator.sessions import Sessions
from keepword.proxy.operator.verdicts import Verdicts
from keepword.proxy.services import Services

_OWN_ASSETS: Final = ("console.css", "api.js", "rates.js", "detail.js", "console.js")
_TYPES: Final = {"css": "text/css", "js": "text/javascript", "json": "application/json", "": "text/html"}
_PAGE_HEADERS: Final = PRIVATE | {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "referrer-policy": "no-referrer",
}


class Operator:
    def __init__(self, config: OperatorConfig, engine: Engine, policies: PolicyWatcher) -> None:
        self.config = config
        self.policies = policies
        megabytes = config.verdict_mb or (REDIS_MB if engine.settings.redis else LOCAL_MB)
        self.recorder = Recorder(engine, megabytes * MIB, lambda: config.verdict_ttl or policies.policy.ttl)

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Operator"]:
        """Watch the policy's file and store verdicts."""
        async with self.policies.watching(), self.recorder.running():
            yield self

    def routes(self, services: Services) -> list[web.RouteDef]:
        verdicts, checks = Verdicts(self.recorder), Checks(services, self.policies)
        sessions = Sessions(services.engine.store, self.recorder, services.config.tenant)
        endpoints = [
            Endpoint("GET", "/v1/verdicts", verdicts.list_verdicts),
            Endpoint("GET", "/v1/verdicts/{id}", verdicts.get_verdict),
            Endpoint("PUT", "/v1/verdicts/{id}/label", verdicts.label_verdict),
            Endpoint("GET", "/v1/labels", verdicts.export_labels),
            Endpoint("GET", "/v1/rates", verdicts.get_rates),
            Endpoint("GET", "/v1/sessions/{session}", sessions.get_session),
            Endpoint("DELETE", "/v1/sessions/{session}", sessions.erase_session),
            Endpoint("POST", "/v1/check", checks.check_reply),
            Endpoint("GET", "/v1/policy", checks.get_policy),
        ]
        public = {
            "": _own("console.html"),
            "openapi.json": orjson.dumps(describe(endpoints)).decode(),
            "assets/style.css": asset("style.css"),
            "assets/conversation.js": asset("conversation.js"),
        } | {f"assets/{name}": _own(name) for name in _OWN_ASSETS}
        return [
            *(endpoint.route(self.config.token, services.config.max_body_mb) for endpoint in endpoints),
            *(_fixed(path, text) for path, text in public.items()),
        ]


def _own(name: str) -> str:
    return files("keepword.proxy.operator").joinpath(name).read_text(encoding="utf-8")


def _fixed(path: str, text: str) -> web.RouteDef:
    """A file that is the same for everybody, and so needs no token."""

    async def handle(_: web.Request) -> web.Response:
        return web.Response(text=text, content_type=_TYPES[path.rpartition(".")[2]], headers=_PAGE_HEADERS)

    return web.get(f"/{path}", handle)
