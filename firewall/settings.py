"""What an engine is built from. Unlike a policy, it cannot change while running."""

import re
from dataclasses import dataclass
from pathlib import Path

from keepword.core.defaults import DEFAULT_EMBEDDER, JUDGE_CALLS_PER_MINUTE
from keepword.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Settings:
    redis: str | None = None
    judge: str = "local"
    judge_url: str | None = None
    judge_calls_per_minute: int = JUDGE_CALLS_PER_MINUTE
    llm_extraction: bool = False
    embedder: str = DEFAULT_EMBEDDER
    embedder_url: str | None = None
    models_dir: Path | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        checks = {
            "--judge must be upstream, local, openai:MODEL or anthropic:MODEL": re.fullmatch(
                r"upstream|local|(openai|anthropic):\S+", self.judge
            ),
            "--judge-url needs --judge openai:MODEL or anthropic:MODEL": not self.judge_url or ":" in self.judge,
            "--judge-calls-per-minute must be 1 or more": self.judge_calls_per_minute >= 1,
            "--llm-extraction needs a --judge other than local": not self.llm_extraction or self.judge != "local",
            "--embedder-url needs --embedder openai:MODEL": not self.embedder_url
            or self.embedder.startswith("openai:"),
            "--threads must be 1 or more": self.threads is None or self.threads >= 1,
        }
        if problems := [problem for problem, fine in checks.items() if not fine]:
            raise InputError("; ".join(problems))
