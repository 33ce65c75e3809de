"""`keepword replay`: audit conversation logs."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from keepword.commands import _options as options
from keepword.core.errors import InputError

if TYPE_CHECKING:
    from keepword.audit.replay import Report

OVER_LIMIT: Final = 1
INCOMPLETE: Final = 2


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


def _option(panel: str, text: str, *flags: str, **more: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel=panel, show_envvar=False, **more)


def _field(holds: str) -> Any:
    return _option("Log fields", f"The field that holds {holds}.", metavar="NAME")


def register(app: typer.Typer) -> None:
    app.command(context_settings={"auto_envvar_prefix": "KEEPWORD"})(replay)


def replay(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG", help="JSON, JSON Lines or CSV files; folders; or -.")],
    format: Annotated[Format | None, _option("Report", "Default: by the ending of --output, or text.")] = None,
    output: Annotated[
        Path | None, _option("Report", "Write the report here.", "--output", "-o", metavar="FILE")
    ] = None,
    show_suspected: Annotated[bool, _option("Report", "List the replies in doubt too.", "--show-suspected")] = False,
    max_contradictions: Annotated[
        int | None, _option("Report", "Exit 1 if there are more.", min=0, metavar="N")
    ] = None,
    session_field: Annotated[str | None, _field("the conversation's id, such as user_id or meta.ticket")] = None,
    user_field: Annotated[str | None, _field("the user's text or the request")] = None,
    assistant_field: Annotated[str | None, _field("the assistant's text or the response")] = None,
    turns_field: Annotated[str | None, _field("a conversation's messages")] = None,
    role_field: Annotated[str | None, _field("a message's role")] = None,
    content_field: Annotated[str | None, _field("a message's text")] = None,
    one_conversation: Annotated[
        bool, _option("Log fields", "Join a file's rows that have no id.", "--one-conversation")
    ] = False,
    encoding: Annotated[str | None, _option("Log fields", "The files' encoding, if not UTF-8.", metavar="NAME")] = None,
    policy: Annotated[Path | None, _option("Judge", "Preview this policy.", metavar="FILE")] = None,
    tenant: Annotated[str, _option("Judge", "Whose overrides in the policy apply.", metavar="NAME")] = "default",
    judge: Annotated[
        str, _option("Judge", "Who settles doubts: local, openai:MODEL or anthropic:MODEL.", metavar="NAME")
    ] = "local",
    judge_url: options.JudgeUrl = None,
    judge_calls_per_minute: options.JudgeCallsPerMinute = options.JUDGE_CALLS_PER_MINUTE,
    repair: Annotated[bool, _option("Judge", "Ask an LLM what could have been sent instead.", "--repair")] = False,
    repair_model: Annotated[str | None, _option("Judge", "That LLM, if not the judge.", metavar="NAME")] = None,
    workers: Annotated[int | None, _option("Large logs", "Default: one a core.", min=1, metavar="N")] = None,
    checkpoint: Annotated[Path | None, _option("Large logs", "Save progress here, and resume.", metavar="FILE")] = None,
    dask: Annotated[str | None, _option("Large logs", "Run on this Dask scheduler.", metavar="ADDRESS")] = None,
    embedder: options.Embedder = options.DEFAULT_EMBEDDER,
    embedder_url: options.EmbedderUrl = None,
    models_dir: options.ModelsDir = None,
) -> None:
    """Find where an assistant contradicted itself in conversation logs."""
    from keepword.audit import replay as audit
    from keepword.audit.replay.formats import output as out
    from keepword.firewall import Settings

    if output:
        out.check_target(output, [*logs, *filter(None, [policy, checkpoint])])
    kind = format.value if format else out.format_of(output)
    report = audit.replay(
        *logs,
        policy=policy,
        tenant=tenant,
        settings=Settings(
            judge=judge,
            judge_url=judge_url,
            judge_calls_per_minute=judge_calls_per_minute,
            embedder=embedder,
            embedder_url=embedder_url,
            models_dir=models_dir,
        ),
        repair=repair_model or repair,
        layout=audit.Layout(
            session_field=session_field,
            user_field=user_field,
            assistant_field=assistant_field,
            turns_field=turns_field,
            role_field=role_field,
            content_field=content_field,
            one_conversation=one_conversation,
            encoding=encoding,
        ),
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
