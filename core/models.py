"""Finds a model in the cache, and converts it first if it is not there."""

import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Final

from filelock import FileLock
from platformdirs import user_cache_path

from keepword.core.defaults import DEFAULT_EMBEDDER
from keepword.core.embedders import TUNING_FILE, Embedder, EndpointEmbedder, Vocabulary, WordVectors
from keepword.core.errors import InputError, ModelError
from keepword.core.runtime import MODEL_FILE, SentenceModel

FORMAT: Final = 2
"""Part of each cached folder's name. Raise it when the export changes."""
_EXPORT_NEEDS: Final = ("torch", "sentence_transformers", "peft", "onnx", "onnx_ir")


def converted(model: str, cache: Path | None, adapter: Path | None = None) -> Path:
    """The folder of the converted model. It appears whole or not at all, however many processes ask at once."""
    source = Path(model)
    if (source / MODEL_FILE).is_file() and not (source / "config.json").exists():
        return source
    digest = hashlib.sha256(model.encode())
    for path in sorted(source.rglob("*")) if source.is_dir() else ():
        digest.update(f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}".encode())
    if adapter:
        digest.update((adapter / "adapter_model.safetensors").read_bytes())
    name = re.sub(r"[^\w.-]", "-", source.name)
    folder = (cache or user_cache_path("keepword")) / f"{name}-v{FORMAT}-{digest.hexdigest()[:12]}"
    if not folder.is_dir():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    _convert(folder, model, adapter)
        except OSError as error:
            raise ModelError(
                f"cannot write to {folder.parent} ({error.strerror}): choose another --models-dir"
            ) from error
    return folder


def _convert(folder: Path, model: str, adapter: Path | None) -> None:
    from rich.console import Console

    if not all(map(importlib.util.find_spec, _EXPORT_NEEDS)):
        raise ModelError(
            f"{model} is not in {folder.parent} yet, and converting it needs the `export` extra: "
            "install Keepword with [export], or point --models-dir at the output of `keepword models`"
        )
    console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    console.print(f"Fetching {model} and converting it to int8. This happens once.")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        command = [
            sys.executable,
            "-P",
            "-m",
            "keepword.core.export",
            str(draft),
            model,
            *map(str, filter(None, [adapter])),
        ]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
            raise ModelError(f"could not convert {model}: check the name or folder, and the message above")
        for path in draft.iterdir():
            path.chmod(0o644)  # an image is often built by one user and run by another
        draft.rename(folder)
    console.print(f"Saved in {folder}")


def load_words(adapter: Path, cache: Path | None) -> WordVectors:
    return WordVectors(Vocabulary(converted(DEFAULT_EMBEDDER, cache)), adapter / TUNING_FILE)


def load_embedder(spec: str, url: str | None, cache: Path | None, threads: int) -> Embedder:
    """`spec` is a sentence-transformers name or folder, or `openai:MODEL`."""
    if not spec.startswith("openai:"):
        return SentenceModel(spec, converted(spec, cache), threads)
    key = os.environ.get("KEEPWORD_EMBEDDER_KEY") or (None if url else os.environ.get("OPENAI_API_KEY"))
    if not key and not url:
        raise InputError(f"--embedder {spec} needs OPENAI_API_KEY, or --embedder-url for another server")
    return EndpointEmbedder(spec.removeprefix("openai:"), url, key or "none")
