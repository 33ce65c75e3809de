"""`keepword serve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from keepword.commands._engine import Embedder, EmbedderUrl, JudgeCallsPerMinute, JudgeUrl, ModelsDir
from keepword.commands._flags import JUDGE, MODELS, flag, switch
from keepword.core.defaults import DEFAULT_EMBEDDER, JUDGE_CALLS_PER_MINUTE
from keepword.policies.schema import Mode
from keepword.proxy.config import Config
from keepword.proxy.operator.config import LOCAL_MB, REDIS_MB, OperatorConfig
from keepword.proxy.sockets import Stopping


def _port(name: str, text: str) -> Any:
    return flag(name, "Listening", text, min=0, max=65535, metavar="PORT")


def _limit(name: str, text: str) -> Any:
    return flag(name, "Limits", text, min=1, metavar="N")


def _seconds(name: str, text: str) -> Any:
    return flag(name, "Running", text, min=0, metavar="N")


def serve(
    upstream: Annotated[
        str | None, flag("upstream", "Upstreams", "The OpenAI SDK's base_url, as in https://api.openai.com/v1.", "URL")
    ] = None,
    anthropic_upstream: Annotated[
        str | None,
        flag("anthropic-upstream", "Upstreams", "The Anthropic SDK's, as in https://api.anthropic.com.", "URL"),
    ] = None,
    mode: Annotated[
        Mode | None,
        flag(
            "mode",
            "Checking",
            "What to do about a contradiction. Wins over the policy's mode.",
            show_default="the policy's, or monitor",
        ),
    ] = None,
    policy: Annotated[
        Path | None,
        flag("policy", "Checking", "A policy file, reloaded when it changes; or a domain pack's name.", "FILE"),
    ] = None,
    judge: Annotated[
        str, flag("judge", JUDGE, "Who settles doubts: upstream, local, openai:MODEL or anthropic:MODEL.", "JUDGE")
    ] = "upstream",
    judge_url: JudgeUrl = None,
    judge_calls_per_minute: JudgeCallsPerMinute = JUDGE_CALLS_PER_MINUTE,
    llm_extraction: Annotated[
        bool, switch("llm-extraction", JUDGE, "Also have the judge extract commitments, after delivery.")
    ] = False,
    redis: Annotated[
        str | None,
        flag("redis", "Memory", "Keep memory in Redis, as in redis://HOST:6379, not in this process.", "URL"),
    ] = None,
    embedder: Embedder = DEFAULT_EMBEDDER,
    embedder_url: EmbedderUrl = None,
    models_dir: ModelsDir = None,
    threads: Annotated[
        int | None, flag("threads", MODELS, "Threads for the models.", "N", show_default="the cores, up to 4")
    ] = None,
    host: Annotated[str, flag("host", "Listening", "The address for client traffic.", "HOST")] = Config.host,
    port: Annotated[int, _port("port", "The port for client traffic.")] = Config.port,
    ops_host: Annotated[
        str, flag("ops-host", "Listening", "The address for the console and metrics.", "HOST")
    ] = Config.ops_host,
    ops_port: Annotated[int, _port("ops-port", "The port for the console, metrics and probes.")] = Config.ops_port,
    ops_token: Annotated[
        str | None,
        flag(
            "ops-token", "Operators", "The password of the console and its API.", metavar="TOKEN", show_default="random"
        ),
    ] = None,
    verdict_ttl: Annotated[
        int | None,
        flag(
            "verdict-ttl",
            "Operators",
            "Seconds that a verdict is kept.",
            min=1,
            metavar="N",
            show_default="the policy's ttl",
        ),
    ] = None,
    verdict_mb: Annotated[
        int | None,
        flag(
            "verdict-mb",
            "Operators",
            "MiB of verdicts' text to keep.",
            min=1,
            metavar="N",
            show_default=f"{LOCAL_MB}, or {REDIS_MB} in Redis",
        ),
    ] = None,
    log_text: Annotated[bool, switch("log-text", "Operators", "Also log replies, claims and session ids.")] = False,
    upstream_key: Annotated[
        str | None, flag("upstream-key", "Keys", "Send this key in place of the caller's.", "KEY")
    ] = None,
    anthropic_upstream_key: Annotated[
        str | None, flag("anthropic-upstream-key", "Keys", "The same, for --anthropic-upstream.", "KEY")
    ] = None,
    client_key: Annotated[
        list[str] | None, flag("client-key", "Keys", "Admit only callers with this key. Repeatable.", "KEY")
    ] = None,
    tenant: Annotated[
        str | None, flag("tenant", "Sessions", "One name for all callers' memory, so that it outlives a key.", "NAME")
    ] = None,
    session_header: Annotated[
        list[str] | None,
        flag("session-header", "Sessions", "Another header with a conversation's id. Repeatable.", "NAME"),
    ] = None,
    session_field: Annotated[
        list[str] | None,
        flag("session-field", "Sessions", "Likewise a body field, as in metadata.chat. Repeatable.", "NAME"),
    ] = None,
    max_body_mb: Annotated[int, _limit("max-body-mb", "MiB in a request or a plain reply.")] = Config.max_body_mb,
    max_messages: Annotated[int, _limit("max-messages", "Messages in a request.")] = Config.max_messages,
    max_held_mb: Annotated[int, _limit("max-held-mb", "MiB of a stream held for one verdict.")] = Config.max_held_mb,
    max_requests: Annotated[int, _limit("max-requests", "Requests open at once.")] = Config.max_requests,
    ping_seconds: Annotated[
        float, flag("ping-seconds", "Limits", "Silence after which a stream gets a keep-alive.", "N", min=0.01)
    ] = Config.ping_seconds,
    workers: Annotated[
        int, flag("workers", "Running", "Processes that share the ports. Needs --redis.", min=1, max=64, metavar="N")
    ] = 1,
    linger_seconds: Annotated[
        float, _seconds("linger-seconds", "After SIGTERM, how long to go on accepting while unready.")
    ] = Stopping.linger_seconds,
    drain_seconds: Annotated[
        float, _seconds("drain-seconds", "Then, how long open requests may take to finish.")
    ] = Stopping.drain_seconds,
) -> None:
    """Run the proxy. Point your SDK's base_url at it.

    Each flag is also a variable: --ops-port is KEEPWORD_OPS_PORT.
    """
    config = Config(
        upstream=upstream,
        anthropic_upstream=anthropic_upstream,
        host=host,
        port=port,
        ops_host=ops_host,
        ops_port=ops_port,
        upstream_key=upstream_key,
        anthropic_upstream_key=anthropic_upstream_key,
        client_keys=tuple(client_key or ()),
        tenant=tenant,
        session_headers=tuple(session_header or ()),
        session_fields=tuple(session_field or ()),
        max_body_mb=max_body_mb,
        max_messages=max_messages,
        max_held_mb=max_held_mb,
        max_requests=max_requests,
        ping_seconds=ping_seconds,
    )
    operating = OperatorConfig(
        chosen_token=ops_token, verdict_ttl=verdict_ttl, verdict_mb=verdict_mb, log_text=log_text
    )

    from keepword.firewall import Settings
    from keepword.policies.watcher import PolicyWatcher
    from keepword.proxy.launch import Launch

    settings = Settings(
        redis=redis,
        judge=judge,
        judge_url=judge_url,
        judge_calls_per_minute=judge_calls_per_minute,
        llm_extraction=llm_extraction,
        embedder=embedder,
        embedder_url=embedder_url,
        models_dir=models_dir,
        threads=threads,
    )
    Launch(config, settings, PolicyWatcher(policy, mode), operating, Stopping(linger_seconds, drain_seconds)).run(
        workers
    )


def register(app: typer.Typer) -> None:
    app.command()(serve)
