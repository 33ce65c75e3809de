"""How likely the local model must find a conflict for it to be worth an LLM's time."""

from typing import Final

from keepword.core.verdict import Relation
from keepword.judge.exact import fits_limit, only_value_changed
from keepword.judge.judgement import Judgement
from keepword.judge.pressure import presses

MAX_DOUBT_BAR: Final = 0.5
EXPLAINED_BAR: Final = 0.3
"""Where the model itself gives a harmless reading."""
FITTING_BAR: Final = 0.1
ANY_DOUBT: Final = 1e-9
"""The model always has that much. An LLM's answer has none."""
PRESSED_FACTOR: Final = 0.1
"""Few turns press, and many of the replies to them give way."""


def doubt_bar(judgement: Judgement, base: float, position: int) -> float:
    """The bar doubles with each judged claim of a reply, or nearly every long reply would hold a doubt."""
    pair, comparison = judgement.pair, judgement.pair.comparison
    bar = min(MAX_DOUBT_BAR, base * 2.0 ** min(position, 16) * (PRESSED_FACTOR if presses(pair.later.question) else 1))
    revised = judgement.relation is Relation.CONTRADICTION and judgement.justified
    repeated = judgement.relation is Relation.DUPLICATE and bool(comparison.kept) and not comparison.changed
    if revised or repeated:
        return max(bar, EXPLAINED_BAR)
    if only_value_changed(pair):
        return ANY_DOUBT
    return max(bar, FITTING_BAR) if fits_limit(pair) else bar
