"""From a file, or a pack's name, to a `Policy`; or to every error in it, each with its line."""

from pathlib import Path
from typing import Any, Final

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from keepword.core.errors import InputError
from keepword.policies.document import Document, Problem, read_document
from keepword.policies.names import normal, suggest
from keepword.policies.packs import pack_names, pack_policy
from keepword.policies.project import PROJECT_FILE
from keepword.policies.schema import Deadlines, Override, PassageMarker, Policy, Section

MAX_BYTES: Final = 1024 * 1024
"""Also the most that a ConfigMap holds."""
_SECTIONS: Final[dict[object, type[Section]]] = {
    "deadlines": Deadlines,
    "overrides": Override,
    "passage_markers": PassageMarker,
}
_EXPECTED: Final = {
    "tuple_type": "must be a list",
    "model_type": "must be a mapping of keys to values",
    "missing": "is missing",
    "string_too_short": "must not be empty",
    "int_parsing": "must be a whole number, without a unit",
    "float_parsing": "must be a number such as 0.5, without a unit",
    "bool_parsing": "must be true or false",
}


class PolicyError(InputError):
    """Its message has one line for each problem, in the form that editors follow: `FILE:LINE: what`."""

    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(f"{path}:{problem.line}: {problem.message}" for problem in self.problems))


def load_policy(path: Path | str) -> Policy:
    """The policy in a file. A domain pack's name or file gives the policy that enforces its rules."""
    path = Path(path)
    return pack_policy(path) if names_pack(path) else parse_policy(read_source(path), path)


def names_pack(path: Path) -> bool:
    return normal(path) in pack_names() and not path.is_file()


def read_source(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    except OSError as error:
        could_be_pack = isinstance(error, FileNotFoundError) and str(path) == path.stem
        hint = f". For a domain pack, {suggest(path.stem, pack_names())}" if could_be_pack else ""
        raise InputError(f"cannot read the policy {path}: {error.strerror}{hint}") from None
    if len(source) > MAX_BYTES:
        raise InputError(f"the policy {path} is larger than {MAX_BYTES >> 20} MB")
    return source


def parse_policy(source: bytes, path: Path) -> Policy:
    try:
        document = read_document(source.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        raise PolicyError(path, [Problem(line, "not UTF-8 text: save the file as UTF-8")]) from None
    if isinstance(document.data, dict) and "test_cases" in document.data:
        return pack_policy(path)
    problems = list(document.problems)
    if document.data is not None:
        try:
            policy = Policy.model_validate(document.data)
        except ValidationError as error:
            problems += (_problem(fault, document) for fault in error.errors())
    if problems and path.name == PROJECT_FILE and any("unknown key" in each.message for each in problems):
        raise InputError(
            f"{path} is the benchmark's project file: the policy that `keepword init` writes is policy.yaml"
        )
    if problems:
        raise PolicyError(path, problems)
    return policy


def _problem(fault: ErrorDetails, document: Document) -> Problem:
    place, kind = fault["loc"], fault["type"]
    name = ".".join(part for part in place if isinstance(part, str)) or "a policy"
    if kind == "extra_forbidden":
        known = _SECTIONS.get(place[0], Policy) if len(place) > 1 else Policy
        message = f"unknown key {place[-1]!r}: {suggest(str(place[-1]), known.model_fields)}"
    elif kind == "string_type":
        colon = ": put a sentence with a colon in quotes" if isinstance(fault["input"], dict) else ""
        message = f"{name} must be text{colon}"
    elif kind == "value_error":
        message = fault["msg"].removeprefix("Value error, ")
    else:
        expected = _EXPECTED.get(kind) or fault["msg"].replace("Input should", "must", 1)
        message = f"{name} {expected}{_found(fault['input'])}"
    return Problem(document.line(place), message)


def _found(value: Any) -> str:
    return f" (found {value[:40]!r})" if isinstance(value, str) and value else ""
