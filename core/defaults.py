"""Defaults that the command line shows. This module imports nothing, so that `--help` stays quick."""

from typing import Final

DEFAULT_EMBEDDER: Final = "sentence-transformers/all-MiniLM-L6-v2"
JUDGE_CALLS_PER_MINUTE: Final = 60
