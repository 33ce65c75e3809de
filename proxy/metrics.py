"""What `/metrics` shows. Every label takes its values from a closed set: never a path, a model, a tenant or a session.

Under `--workers`, prometheus-client keeps each worker's values in a shared folder, and any worker adds them all up.
"""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import product
from typing import Final, Literal, get_args, get_type_hints

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from keepword.core.verdict import LLMCall, Outcome, Reason, Source, Stage
from keepword.memory.stores import health
from keepword.policies.schema import Mode
from keepword.proxy.events import Record
from keepword.proxy.gateway import Gateway
from keepword.proxy.workers import METRICS_FOLDER

SAMPLE_SECONDS: Final = 1.0
"""How old another worker's gauges may be."""
BUCKETS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 45)
_STAGES: Final = ("store", "local", "judge", "repair")
_FAILURES: Final = (Reason.DEADLINE, Reason.OVERLOAD, Reason.ERROR, Reason.TOO_LONG, Reason.UNSUPPORTED)
_FAILED_REPAIRS: Final = (Reason.REPAIR_FAILED, Reason.REPAIR_TIMEOUT, Reason.REPAIR_CONTRADICTS)
_REASONS: Final = {
    Outcome.PASS: ("none",),
    Outcome.SUSPECTED: (Reason.NO_JUDGE, Reason.JUDGE_FAILED, Reason.JUDGE_BUDGET),
    Outcome.FLAGGED: (Reason.CONTRADICTION, Reason.OPEN_CORRECTION),
    Outcome.REPAIRED: (Reason.CONTRADICTION,),
    Outcome.BLOCKED: (Reason.CONTRADICTION, *_FAILED_REPAIRS, *_FAILURES),
    Outcome.UNCHECKED: (*_FAILURES, Reason.TOOL_CALLS_ONLY, Reason.NOT_SAMPLED),
}


class Metrics:
    def __init__(self, gateway: Gateway, policy_is_stale: Callable[[], bool]) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._gateway = gateway
        self._policy_is_stale = policy_is_stale
        self._registry = registry = CollectorRegistry()
        self._process = ProcessCollector(registry=None)
        self._totals: dict[Counter, float] = {}

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, "keepword", registry=registry)

        def histogram(name: str, text: str, *labels: str) -> Histogram:
            return Histogram(name, text, labels, "keepword", registry=registry, buckets=BUCKETS)

        def gauge(name: str, text: str, mode: Literal["livesum", "livemin", "livemax"]) -> Gauge:
            return Gauge(name, text, (), "keepword", registry=registry, multiprocess_mode=mode)

        self._verdicts = counter("verdicts", "Replies, by verdict.", "outcome", "reason")
        self._findings = counter(
            "findings", "Contradictions, by what found them and what they break.", "stage", "source"
        )
        self._responses = counter("responses", "Responses to clients on any path, by class of status.", "status")
        self._calls = counter("llm_calls", "LLM calls that checking made or wanted.", "purpose", "result")
        self._tokens = counter("llm_tokens", "Tokens of those calls.", "purpose", "direction")
        self._store_failures = counter("store_failures", "Store calls that failed, or were skipped while it was down.")
        self._cpu = counter("cpu_seconds", "CPU time of the workers.")
        self._added = histogram("added_seconds", "How long a client waited for Keepword.", "mode", "streamed")
        self._stages = histogram("stage_seconds", "A reply's time in each stage that it reached.", "stage")
        self._store_up = gauge("store_up", "1 if every worker reaches the store.", "livemin")
        self._stale = gauge("policy_stale", "1 if the policy file is bad, and an older one is in force.", "livemax")
        self._queue = gauge("queue_depth", "Local checks waiting or running.", "livesum")
        self._tasks = gauge("background_tasks", "Checks and writes that go on after their reply.", "livesum")
        self._requests = gauge("open_requests", "Requests that are open, streams included.", "livesum")
        self._streams = gauge("open_streams", "Streams that are open.", "livesum")
        self._memory = gauge("memory_bytes", "Resident memory of the largest worker.", "livemax")
        gauge("workers", "Workers that are serving.", "livesum").set(1)
        self._start_at_zero()

    def _start_at_zero(self) -> None:
        """`rate` cannot see the step with which a series first appears."""
        purposes, results = (get_args(get_type_hints(LLMCall)[field]) for field in ("purpose", "result"))
        for metric, series in (
            (self._verdicts, [(outcome, reason) for outcome, reasons in _REASONS.items() for reason in reasons]),
            (self._findings, product(get_args(Stage), Source)),
            (self._responses, product(("2xx", "4xx", "5xx"))),
            (self._calls, product(purposes, results)),
            (self._tokens, product(purposes, ("input", "output"))),
            (self._added, product(Mode, ("false", "true"))),
            (self._stages, product(_STAGES)),
        ):
            for labels in series:
                metric.labels(*labels)

    def _observe(self, record: Record) -> None:
        verdict = record.verdict
        self._verdicts.labels(verdict.outcome, verdict.reason or "none").inc()
        self._added.labels(record.mode, str(record.streamed).lower()).observe(record.added_seconds)
        for stage, seconds in verdict.seconds.items():
            self._stages.labels(stage).observe(seconds)
        for finding in verdict.findings if verdict.contradicts else ():
            self._findings.labels(finding.stage, finding.earlier.source).inc()
        for call in verdict.llm_calls:
            self._count_call(call)

    def _count_call(self, call: LLMCall) -> None:
        self._calls.labels(call.purpose, call.result).inc()
        self._tokens.labels(call.purpose, "input").inc(max(0, call.input_tokens))
        self._tokens.labels(call.purpose, "output").inc(max(0, call.output_tokens))

    def count_response(self, status: int) -> None:
        self._responses.labels(f"{status // 100}xx").inc()

    def _sample(self) -> None:
        gateway, engine = self._gateway, self._gateway.services.engine
        store = health(engine.store)
        self._store_up.set(store.up)
        self._stale.set(self._policy_is_stale())
        self._queue.set(engine.queue_depth)
        self._tasks.set(len(gateway.tasks))
        self._requests.set(gateway.load.requests)
        self._streams.set(gateway.load.streams)
        for family in self._process.collect():
            if family.name == "process_resident_memory_bytes":
                self._memory.set(family.samples[0].value)
        for counter, total in ((self._store_failures, store.failures), (self._cpu, time.process_time())):
            counter.inc(total - self._totals.get(counter, 0))
            self._totals[counter] = total

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Count the gateway's verdicts and the engine's own calls, and keep the gauges fresh."""

        async def keep_sampling() -> None:
            while True:
                self._sample()
                await asyncio.sleep(SAMPLE_SECONDS)

        engine = self._gateway.services.engine
        self._gateway.observers.append(self._observe)
        engine.call_observers.append(self._count_call)
        sampler = asyncio.create_task(keep_sampling())
        try:
            yield
        finally:
            engine.call_observers.remove(self._count_call)
            sampler.cancel()
            await asyncio.wait([sampler])

    async def handle(self, _: web.Request) -> web.Response:
        self._sample()
        registry = self._registry
        if METRICS_FOLDER in os.environ:
            MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
        return web.Response(body=generate_latest(registry), headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})
