"""Reads and writes the files of the offline commands, and says what is wrong with them."""

import json
import re
from pathlib import Path
from typing import Any, Final, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from keepword.core.errors import InputError
from keepword.policies.names import suggest

MAX_BYTES: Final = 256 * 1024 * 1024
"""A saved run of every pack under every measure is about a twentieth of this."""
MAX_ERRORS_SHOWN: Final = 10
CUT_BY_COMMENT: Final = re.compile(r"[ \t]+#[^\s#]")
"""What follows an unquoted value that YAML has cut short, as in "order #12"."""

Model = TypeVar("Model", bound=BaseModel)


class Located(dict[str, Any]):
    """A YAML mapping that knows its line."""

    line = 1


def _check_whole(node: Any) -> None:
    """Unquoted, "Where is order #12?" would silently lose its end."""
    end = node.end_mark
    if (
        isinstance(node, yaml.ScalarNode)
        and not node.style
        and " " in node.value
        and CUT_BY_COMMENT.match(end.buffer, end.pointer)
    ):
        raise yaml.MarkedYAMLError(problem="the text from # on would be dropped: put it in quotes", problem_mark=end)


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the schema to convert, so that the answer `No` does not become `False`."""

    def located(self, node: Any) -> Located:
        seen = set()
        for key, value in node.value:
            for item in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                _check_whole(item)
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        mapping = Located({str(key): value for key, value in self.construct_mapping(node, deep=True).items()})
        mapping.line = node.start_mark.line + 1
        return mapping


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.located)
_Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB")
            return file.read()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def read_document(path: Path) -> Any:
    """JSON, JSON Lines (as a list) or YAML, by the file's extension."""
    line = 0
    try:
        if path.suffix.lower() == ".json":
            return json.loads(read_bytes(path))
        if path.suffix.lower() not in (".jsonl", ".ndjson"):
            return yaml.load(read_bytes(path), _Loader)
        rows = []
        for line, text in enumerate(read_text(path).split("\n")):  # noqa: B007 (the error names it)
            rows += [json.loads(text)] if text.strip() else []
        return rows
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {line + error.lineno}: not valid JSON ({error.msg})") from None
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{where}: not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        if isinstance(error, yaml.reader.ReaderError) and error.encoding == "unicode" and error.character:
            raise InputError(f"{path} holds the control character U+{error.character:04X}: remove it") from None
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{path} holds a number of thousands of digits, or a value that its !!tag rejects") from None


def read_saved(path: Path) -> dict[str, Any]:
    """The JSON object in a saved result, whatever its extension. Empty if the file holds anything else."""
    raw = read_bytes(path)
    try:
        data = json.loads(raw)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def validate(model: type[Model], data: object, where: str) -> Model:
    """`data` as a `model`, or an `InputError` that names every fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:MAX_ERRORS_SHOWN]:
            key = ".".join(map(str, fault["loc"]))
            if fault["type"] == "extra_forbidden":
                faults.append(f"unknown key {key!r} ({suggest(key, model.model_fields)})")
            elif fault["type"] == "missing":
                faults.append(f"{key!r} is missing")
            else:
                faults.append(f"{key}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": "))
        raise InputError(f"{where}: {'; '.join(faults)}") from None


def write_text(path: Path, text: str) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path
