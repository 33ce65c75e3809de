"""Reads a policy's YAML into plain data, and keeps the line of every value."""

from dataclasses import dataclass, field
from typing import Any, Final

import yaml

from keepword.policies.packs.files import CUT_BY_COMMENT

MAX_VALUES: Final = 100_000
"""Counted with aliases expanded, so that a small file cannot unfold into a huge one."""
MAX_DEPTH: Final = 16
"""A policy nests four deep."""

Place = tuple[str | int, ...]
_SENTENCES: Final = frozenset({"rules", "block_message"})
_COLLECTIONS: Final = frozenset(
    {"rules", "ignore", "changeable", "synonyms", "overrides", "passage_markers", "deadlines"}
)
"""These may be left empty. An empty `mode`, as from a template's unset variable, must not mean the default."""


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    message: str


@dataclass
class Document:
    """Scalars stay text for the schema to convert, so that the topic `No` does not become `False`."""

    text: str
    data: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def line(self, place: Place) -> int:
        """The line of a value, or of the nearest one around it."""
        return next((self.lines[place[:n]] for n in range(len(place), -1, -1) if place[:n] in self.lines), 1)

    def _build(self, node: yaml.Node, place: Place, line: int) -> Any:
        self.lines[place] = line
        if len(self.lines) > MAX_VALUES or len(place) > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            if place[-1:] == ("rules",) and node.flow_style and len(node.value) > 1 and any(map(_bare, node.value)):
                self._note(node, "between [ and ] every comma starts a new rule: put each rule in quotes")
            items = [item for item in node.value if not _empty(item)]
            return [self._build(item, (*place, n), item.start_mark.line + 1) for n, item in enumerate(items)]
        if _SENTENCES.intersection(place) and _bare(node) and CUT_BY_COMMENT.match(self.text, node.end_mark.index):
            self._note(node, "YAML drops the rest of this sentence from the #: put it in quotes, or a space after #")
        return None if _empty(node) else node.value.strip()

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key.value, str):
                raise yaml.MarkedYAMLError(problem="a key must be a word", problem_mark=key.start_mark)
            if key.value in seen:
                self._note(key, f"{key.value!r} is given twice")
            seen.add(key.value)
        mapping = {}
        for key, value in node.value:
            built = self._build(value, (*place, key.value), key.start_mark.line + 1)
            if built is not None:
                mapping[key.value] = built
            elif not value.value and key.value not in _COLLECTIONS:
                self._note(key, f"{key.value!r} has no value: give it one, or remove the key")
        return mapping

    def _note(self, node: yaml.Node, message: str) -> None:
        self.problems.append(Problem(node.start_mark.line + 1, message))


def _bare(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _empty(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


def read_document(text: str) -> Document:
    """`data` is None if there is nothing to validate, and `problems` then says why."""
    document = Document(text)
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        if root is None or _empty(root):
            document.problems.append(Problem(1, "the file is empty: write `version: 1` for the default policy"))
        else:
            document.data = document._build(root, (), root.start_mark.line + 1)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        opened = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        document.problems.append(Problem(line, f"not valid YAML: {error.problem}{opened}"))
    except yaml.reader.ReaderError as error:
        document.problems.append(Problem(text.count("\n", 0, error.position) + 1, "holds a control character"))
    except RecursionError:
        document.problems.append(Problem(1, f"nests more than {MAX_DEPTH} deep or holds over {MAX_VALUES:,} values"))
    return document
