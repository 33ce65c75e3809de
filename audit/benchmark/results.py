"""The result file of every offline measure: one JSON object with a `version` and a `kind`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Final, Self

from pydantic import BaseModel, Field

from keepword.audit.benchmark.formats import render, write
from keepword.audit.benchmark.report import Report
from keepword.core.errors import InputError
from keepword.policies.packs.files import read_saved, validate

VERSION: Final = 1


class Result(BaseModel):
    """A subclass gives `kind` a default, adds its data, and says in `report` how to show it."""

    version: int = VERSION
    kind: str
    created: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    target: str = ""
    judge: str = ""
    warnings: list[str] = Field(default_factory=list)

    def report(self) -> Report:
        raise NotImplementedError

    def render(self, format: str = "terminal") -> str:
        """As `terminal`, `json`, `sarif`, `junit` or `html`."""
        return render(self, format)

    def save(self, path: str | Path, format: str | None = None) -> None:
        """Write it in the format that the file's extension implies."""
        write(self, Path(path), format)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        kind = cls.model_fields["kind"].default
        data = read_saved(Path(path))
        if data.get("kind") != kind:
            raise InputError(f"{path} is not a saved {kind} result: write one with --output FILE.json")
        if data.get("version") != VERSION:
            raise InputError(f"{path} has result format {data.get('version')}, and this Keepword reads {VERSION}")
        return validate(cls, data, str(path))
