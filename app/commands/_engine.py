"""The flags that build an engine."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from keepword.commands._flags import JUDGE, MODELS, flag
from keepword.core.defaults import DEFAULT_EMBEDDER

if TYPE_CHECKING:
    from keepword.firewall import Settings

Judge = Annotated[str, flag("judge", JUDGE, "Who settles doubts: local, openai:MODEL or anthropic:MODEL.", "JUDGE")]
JudgeUrl = Annotated[str | None, flag("judge-url", JUDGE, "The base URL of the judge's server.", "URL")]
JudgeCallsPerMinute = Annotated[
    int, flag("judge-calls-per-minute", JUDGE, "The most LLM judge calls for each tenant.", "N")
]
Embedder = Annotated[str, flag("embedder", MODELS, "A sentence-transformers name or folder, or openai:MODEL.", "MODEL")]
EmbedderUrl = Annotated[str | None, flag("embedder-url", MODELS, "The base URL of an embeddings server.", "URL")]
ModelsDir = Annotated[
    Path | None, flag("models-dir", MODELS, "Where converted models are kept, if not in the user's cache.", "DIR")
]


@dataclass
class EngineFlags:
    """For an offline command that judges text."""

    judge: Judge = "local"
    judge_url: JudgeUrl = None
    embedder: Embedder = DEFAULT_EMBEDDER
    embedder_url: EmbedderUrl = None
    models_dir: ModelsDir = None

    def settings(self, **more: Any) -> "Settings":
        from keepword.firewall import Settings

        return Settings(**asdict(self), **more)
