"""Reads the logs, hands their conversations to the workers in batches, and adds up the results."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import loky

from keepword.audit.offline import offline
from keepword.audit.progress import progress_bar
from keepword.audit.replay.check import Job
from keepword.audit.replay.checkpoint import Checkpoint
from keepword.audit.replay.logs.entries import Transcript
from keepword.audit.replay.logs.names import Layout
from keepword.audit.replay.logs.reader import Log, Reader
from keepword.audit.replay.logs.spool import Spool
from keepword.audit.replay.report import Report, Result
from keepword.audit.replay.workers import check_batch, on_cluster, on_this_machine
from keepword.core.errors import InputError, ModelError, StoreError
from keepword.core.providers import named_llm
from keepword.firewall import Settings
from keepword.policies import Policy, load_policy

BATCH_REPLIES: Final = 32
"""Enough to hide the cost of reaching a worker, and few enough to keep all of them busy to the end."""
BATCHES_AHEAD: Final = 4
"""For each worker. This bounds the memory that a log of any size takes."""
SESSIONS_A_WORKER: Final = 25
"""With fewer conversations than this, starting another process costs more than it saves."""


def replay(
    *logs: Log,
    policy: Policy | str | os.PathLike[str] | None = None,
    tenant: str = "default",
    judge: str | None = None,
    settings: Settings | None = None,
    repair: bool | str = False,
    layout: Layout | None = None,
    workers: int | None = None,
    dask: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Report:
    """Find every place in the logs where the assistant contradicted itself.

    A log is a file, a folder, or an iterable of records. Lines that cannot be read are in the report's `problems`;
    logs without any reply raise `InputError`. `repair` is True for the judge's LLM, or another's `provider:MODEL`.
    `dask` is a scheduler's address or a cluster. With a `checkpoint` file, a second run takes up where the first ended.
    """
    job = _job(settings or Settings(), judge, policy, tenant, repair)
    if workers is not None and workers < 1:
        raise InputError("workers must be 1 or more")
    with _disk_errors(), ExitStack() as stack:
        saved = stack.enter_context(closing(Checkpoint(Path(checkpoint), job))) if checkpoint else None
        spool = stack.enter_context(closing(Spool()))
        bar = stack.enter_context(progress_bar(shown=progress))
        task = bar.add_task("Reading records", total=None)
        reader = Reader(spool, layout or Layout(), lambda: bar.advance(task))
        reader.read(logs)
        report = Report(judge=job.settings.judge, n_problems=reader.n_problems, problems=reader.problems)

        bar.reset(task, description="Checking conversations", total=len(spool))
        workers = workers or max(1, min(loky.cpu_count(), len(spool) // SESSIONS_A_WORKER))
        executor, width = stack.enter_context(on_cluster(dask) if dask else on_this_machine(workers))
        if width > 1:
            share = max(1, job.settings.judge_calls_per_minute // width)
            job = replace(job, settings=replace(job.settings, threads=1, judge_calls_per_minute=share))
        for result, resumed in _results(executor, width, job, spool.transcripts(), saved):
            report.add(result)
            report.n_resumed += resumed
            bar.advance(task)
    report.notes = list(_notes(reader, report))
    return report


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StoreError(f"cannot write to the checkpoint or to TMPDIR: {error}") from None


def _job(settings: Settings, judge: str | None, policy: object, tenant: str, repair: bool | str) -> Job:
    settings = offline(replace(settings, judge=judge or settings.judge))
    if repair is True and settings.judge == "local":
        raise InputError("--repair needs an LLM: add --repair-model or --judge, as openai:MODEL or anthropic:MODEL")
    repair_model = settings.judge if repair is True else repair or None
    if isinstance(policy, str | os.PathLike):
        policy = load_policy(Path(policy))
    if not isinstance(policy, Policy | None):
        raise InputError("policy must be a Policy or the path of a policy file")
    job = Job(settings, policy or Policy(), tenant, repair_model)
    if settings.judge != "local":  # a missing key is told before the logs are read
        named_llm(settings.judge, settings.judge_url)
    job.repairer()
    return job


def _notes(reader: Reader, report: Report) -> Iterator[str]:
    if reader.n_lone_pairs > 1:
        yield (
            f"{reader.n_lone_pairs} rows have no session id, so none was compared with another. "
            "Name the id with --session-field, or pass --one-conversation."
        )
    if unanswered := sum(case.unanswered for case in report.cases):
        yield f"The LLM gave no usable answer for {unanswered} of the replies. Check its name, key and URL."


_Slot = tuple[bytes, Transcript | Result]
"""A conversation's key in the checkpoint, and its result from there or else the work to do."""


def _batches(transcripts: Iterable[Transcript], saved: Checkpoint | None) -> Iterator[list[_Slot]]:
    batch: list[_Slot] = []
    size = 0
    for transcript in transcripts:
        key = saved.key(transcript) if saved else b""
        batch.append((key, (saved and saved.get(key)) or transcript))
        if (size := size + max(1, len(transcript.replies))) >= BATCH_REPLIES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _results(
    executor: Executor, width: int, job: Job, transcripts: Iterable[Transcript], saved: Checkpoint | None
) -> Iterator[tuple[Result, bool]]:
    """Each conversation's result in the logs' order, and whether the checkpoint had it."""
    pending: deque[tuple[list[_Slot], Future[list[Result]] | None]] = deque()

    def collect() -> Iterator[tuple[Result, bool]]:
        batch, future = pending.popleft()
        fresh = iter(future.result() if future else ())
        for key, slot in batch:
            result = slot if isinstance(slot, Result) else next(fresh)
            if saved and result is not slot:
                saved.put(key, result)
            yield result, result is slot

    try:
        for batch in _batches(transcripts, saved):
            work = [slot for _, slot in batch if isinstance(slot, Transcript)]
            pending.append((batch, executor.submit(check_batch, job, work) if work else None))
            if len(pending) >= BATCHES_AHEAD * width:
                yield from collect()
        while pending:
            yield from collect()
    except BrokenExecutor as error:
        raise ModelError("a worker process died, perhaps for lack of memory: try fewer --workers") from error
    finally:
        for _, future in pending:
            if future and isinstance(executor, ThreadPoolExecutor):  # the other kinds stop their own
                future.cancel()
