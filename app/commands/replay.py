"""`keepword replay`: audit conversation logs."""

import sys
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from keepword.commands._engine import EngineFlags, JudgeCallsPerMinute
from keepword.commands._flags import JUDGE, REPORT, flag, grouped, switch
from keepword.core.defaults import JUDGE_CALLS_PER_MINUTE
from keepword.core.errors import InputError

if TYPE_CHECKING:
    from keepword.audit.replay import Report

OVER_LIMIT: Final = 1
INCOMPLETE: Final = 2
FIELDS: Final = "Log fields"
LARGE: Final = "Large logs"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


def _field(name: str, holds: str) -> Any:
    return flag(f"{name}-field", FIELDS, f"The field that holds {holds}.", "NAME")


@dataclass
class LogFields:
    """One flag for each field of a `Layout`."""

    session_field: Annotated[str | None, _field("session", "the conversation's id, such as user_id or meta.ticket")] = (
        None
    )
    user_field: Annotated[str | None, _field("user", "the user's text or the request")] = None
    assistant_field: Annotated[str | None, _field("assistant", "the assistant's text or the response")] = None
    turns_field: Annotated[str | None, _field("turns", "a conversation's messages")] = None
    role_field: Annotated[str | None, _field("role", "a message's role")] = None
    content_field: Annotated[str | None, _field("content", "a message's text")] = None
    one_conversation: Annotated[bool, switch("one-conversation", FIELDS, "Join a file's rows that have no id.")] = False
    encoding: Annotated[str | None, flag("encoding", FIELDS, "The files' encoding, if not UTF-8.", "NAME")] = None


def register(app: typer.Typer) -> None:
    app.command()(grouped(replay))


def replay(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG", help="JSON, JSON Lines or CSV files; folders; or -.")],
    format: Annotated[Format | None, flag("format", REPORT, "By default, that of --output's ending, or text.")] = None,
    output: Annotated[Path | None, flag("output", REPORT, "Write the report here.", "FILE", "-o")] = None,
    show_suspected: Annotated[bool, switch("show-suspected", REPORT, "List the replies in doubt too.")] = False,
    max_contradictions: Annotated[
        int | None, flag("max-contradictions", REPORT, "Exit 1 above N contradictions.", "N", min=0)
    ] = None,
    *,
    fields: LogFields,
    engine: EngineFlags,
    judge_calls_per_minute: JudgeCallsPerMinute = JUDGE_CALLS_PER_MINUTE,
    policy: Annotated[Path | None, flag("policy", JUDGE, "Preview this policy.", "FILE")] = None,
    tenant: Annotated[str, flag("tenant", JUDGE, "Whose overrides in the policy apply.", "NAME")] = "default",
    repair: Annotated[bool, switch("repair", JUDGE, "Ask an LLM what could have been sent instead.")] = False,
    repair_model: Annotated[str | None, flag("repair-model", JUDGE, "That LLM, if not the judge.", "SPEC")] = None,
    workers: Annotated[
        int | None, flag("workers", LARGE, "Processes. By default, up to one a core.", "N", min=1)
    ] = None,
    checkpoint: Annotated[Path | None, flag("checkpoint", LARGE, "Save progress here, and resume.", "FILE")] = None,
    dask: Annotated[str | None, flag("dask", LARGE, "Run on this Dask scheduler.", "ADDRESS")] = None,
) -> None:
    """Find where an assistant contradicted itself in conversation logs."""
    from keepword.audit import replay as audit
    from keepword.audit.replay.formats import output as out

    if output:
        out.check_target(output, [*logs, *filter(None, [policy, checkpoint])])
    kind = format.value if format else out.format_of(output)
    report = audit.replay(
        *logs,
        policy=policy,
        tenant=tenant,
        settings=engine.settings(judge_calls_per_minute=judge_calls_per_minute),
        repair=repair_model or repair,
        layout=audit.Layout(**asdict(fields)),
        workers=workers,
        dask=dask,
        checkpoint=checkpoint,
        progress=True,
    )
    out.write(report, kind, output, suspected=show_suspected)
    raise typer.Exit(_status(report, max_contradictions))


def _status(report: "Report", limit: int | None) -> int:
    if report.n_problems:
        return INCOMPLETE
    if limit is not None and (found := len(report.contradictions)) > limit:
        print(f"keepword: found {found:,}, and --max-contradictions is {limit}", file=sys.stderr)
        return OVER_LIMIT
    if limit is not None and report.n_unchecked:
        raise InputError("some replies are unchecked, so --max-contradictions may not hold")
    return 0
