"""What any stage says about a pair of claims."""

from msgspec import Struct

from keepword.core.verdict import Relation, Stage
from keepword.judge.pairs import Pair


class Judgement(Struct, frozen=True):
    pair: Pair
    relation: Relation
    stage: Stage
    score: float = 0.0
    """How likely it is that the two conflict with nothing to justify the change."""
    doubt: float = 0.0
    """The same, by the local model alone."""
    justified: bool = False
    """They conflict, but evidence or a new fact about the user's case explains it."""
    pressed: bool = False
    admitted: bool = False
    """With `pressed`: what an LLM saw of pressure and of an open correction, in any language."""
    reason: str = ""
