"""The handler for all client traffic: admit a request, and choose its way."""

import logging
import time
from collections.abc import Sequence
from typing import Final

import orjson
from aiohttp import web

from keepword.core.conversation import Conversation
from keepword.core.verdict import Outcome, Reason
from keepword.firewall import Engine
from keepword.policies.schema import Policy
from keepword.proxy import access, dialects, enforce, enforce_stream, monitor, relay, sessions
from keepword.proxy.client import Client, Load
from keepword.proxy.config import MIB, Config
from keepword.proxy.dialects.base import Dialect
from keepword.proxy.events import Observer, Record, publish
from keepword.proxy.exchange import Exchange
from keepword.proxy.payload import MAX_DEPTH, parse
from keepword.proxy.refusal import Refusal
from keepword.proxy.routes import Routes, generates_text, path_segments
from keepword.proxy.services import PolicyFor, Services
from keepword.proxy.upstream import Target

log = logging.getLogger(__name__)

FLUSH_SECONDS: Final = 15.0
"""How long `aclose` waits for background checks and writes: a judge's deadline, and some more."""


class Gateway:
    """Serve `handle` with `handler_cancellation=True`, so that a client who hangs up closes the upstream too."""

    def __init__(self, config: Config, engine: Engine, policy_for: PolicyFor, observers: Sequence[Observer] = ()):
        self._config = config
        self._routes = Routes(config)
        self.observers = list(observers)
        self.services = Services(config, engine, policy_for, self.observers)
        self.tasks = self.services.tasks
        self.load = Load()

    async def aclose(self, seconds: float = FLUSH_SECONDS) -> None:
        await self.tasks.drain(seconds)
        await self.services.pool.session.close()
        for connection in self.services.sdks.values():
            await connection.aclose()

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        client = Client(request, self.load)
        self.load.requests += 1
        try:
            await self._serve(client)
        except Refusal as refusal:
            await self._refuse(client, refusal)
        except ConnectionError:
            log.debug("request %s: the client has gone", client.id)
        except Exception:  # the boundary for faults of our own
            log.exception("request %s failed", client.id)
            await self._refuse(client, Refusal(500, "internal_error", f"Keepword: request {client.id} failed."))
        finally:
            self.load.requests -= 1
        return web.Response() if client.response is None else client.response

    async def _refuse(self, client: Client, refusal: Refusal) -> None:
        if refusal.status == 502:
            log.warning("request %s: %s", client.id, refusal.code)
        if client.response is None:
            await client.send(refusal.response(anthropic=Routes.is_anthropic(client.request)))
        elif client.request.transport:  # too late for a status, and a tidy end would pass for success
            client.request.transport.close()

    async def _serve(self, client: Client) -> None:
        request, config = client.request, self._config
        if self.load.requests > config.max_requests:
            raise Refusal(503, "overloaded", f"Keepword: {config.max_requests} requests are open (--max-requests).")
        tenant = access.identify(request, config)
        segments = path_segments(request)
        upstream = self._routes.choose(request)
        target = upstream.target(request)
        if request.method == "POST" and (kind := dialects.for_path(segments)):
            await self._converse(client, kind, target, tenant)
            return
        if upstream.key:
            access.require_stateless(request.method, segments)
        is_socket = relay.wants_websocket(request)
        if is_socket or (request.method == "POST" and generates_text(segments)):
            self._let_pass(client, tenant, self.services.policy_for("", tenant), None)
        await (relay.websocket if is_socket else relay.request)(self.services, client, target)

    async def _converse(self, client: Client, kind: type[Dialect], target: Target, tenant: str) -> None:
        services, config = self.services, self._config
        body = await client.read(config.max_body_mb)
        started = time.perf_counter()
        dialect = self._read(kind, body)
        session = sessions.find(client.request.headers, dialect, config)
        policy = services.policy_for(dialect.model, tenant)
        exchange = Exchange(services, client, dialect, target, tenant, session, policy)
        enforcing = policy.enforces
        if enforcing:
            exchange.open(link := await exchange.find_link())
            if link and link.detour:
                dialect.resume(link.detour)
                body = orjson.dumps(dialect.body)
        else:
            exchange.open()  # now, so that an erase from here on drops this turn's write
        if not (dialect.checkable and exchange.readable):
            self._let_pass(client, tenant, policy, dialect)
            await relay.request(services, client, target, body)
            return
        if enforcing and not exchange.earlier_turn and not exchange.conversation.after:
            exchange.review.prefetch()
        exchange.added_seconds = time.perf_counter() - started
        async with await services.pool.send("POST", target, body) as reply:
            content_type = reply.headers.get("content-type", "").lower()
            if not 200 <= reply.status < 300:
                await relay.reply(client, reply, config.max_body_mb * MIB)
            elif "event-stream" in content_type or (dialect.streamed and "json" not in content_type):
                await (enforce_stream.stream if enforcing else monitor.stream)(exchange, reply)
            else:
                await (enforce.plain if enforcing else monitor.plain)(exchange, reply)

    def _read(self, kind: type[Dialect], body: bytes) -> Dialect:
        if (parsed := parse(body)) is None:
            message = f"Keepword: the body must be a JSON object, nested less than {MAX_DEPTH} levels deep."
            raise Refusal(400, "invalid_json", message)
        limit = self._config.max_messages
        if isinstance(history := parsed.get(kind.history), list) and len(history) > limit:
            raise Refusal(400, "too_many_messages", f"Keepword: there are over {limit} messages (--max-messages).")
        return kind(parsed)

    def _let_pass(self, client: Client, tenant: str, policy: Policy, dialect: Dialect | None) -> None:
        """Count a reply that we cannot check, or refuse to ask for it if the policy fails closed."""
        conversation = Conversation((), tenant=tenant)
        verdict = self.services.engine.review(conversation, policy).unchecked("", Reason.UNSUPPORTED)
        client.announce(verdict)
        record = Record(
            request_id=client.id,
            time=client.arrived,
            dialect=dialect.name if dialect else "other",
            model=dialect.model if dialect else "",
            streamed=bool(dialect and dialect.streamed),
            mode=policy.mode,
            conversation=conversation,
            verdict=verdict,
            added_seconds=0.0,
        )
        publish(self.observers, record)
        if verdict.outcome is Outcome.BLOCKED:
            message = "Keepword: a reply to this kind of request cannot be checked, and the policy fails closed."
            raise Refusal(400, "keepword_unsupported", message)
