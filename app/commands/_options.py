"""The options of every command that builds an engine, one for each field of `Settings`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from keepword.core.defaults import DEFAULT_EMBEDDER, JUDGE_CALLS_PER_MINUTE

__all__ = ["DEFAULT_EMBEDDER", "JUDGE_CALLS_PER_MINUTE"]


def _option(flag: str, panel: str, text: str, metavar: str | None = None) -> Any:
    variable = "KEEPWORD_" + flag.upper().replace("-", "_")
    return typer.Option(f"--{flag}", envvar=variable, help=text, metavar=metavar, rich_help_panel=panel)


Redis = Annotated[str | None, _option("redis", "Memory", "Keep memory in Redis, not in this process.", "URL")]
Judge = Annotated[
    str, _option("judge", "Judge", "Who settles doubts: upstream, local, openai:MODEL or anthropic:MODEL.", "JUDGE")
]
JudgeUrl = Annotated[str | None, _option("judge-url", "Judge", "The base URL of the judge's server.", "URL")]
JudgeCallsPerMinute = Annotated[int, _option("judge-calls-per-minute", "Judge", "The cap for each tenant.", "N")]
LlmExtraction = Annotated[
    bool, _option("llm-extraction", "Judge", "Also have the judge extract commitments, after delivery.")
]
Embedder = Annotated[
    str, _option("embedder", "Models", "A sentence-transformers name or folder, or openai:MODEL.", "MODEL")
]
EmbedderUrl = Annotated[str | None, _option("embedder-url", "Models", "The base URL of an embeddings server.", "URL")]
ModelsDir = Annotated[
    Path | None, _option("models-dir", "Models", "Where converted models are kept, if not in the user's cache.", "DIR")
]
Threads = Annotated[
    int | None, _option("threads", "Models", "Threads for the models. Default: the cores, up to 4.", "N")
]
