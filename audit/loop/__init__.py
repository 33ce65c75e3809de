"""From a failure to a proven fix: small probes over the benchmark's runner, judge and reports.

`clashes` reads a system prompt, `gaps` sets a benchmark against a replay, and `improving` rewrites the prompt and
proves the gain. `fairness`, `distinguishing`, `resolving` and `certainty` test whether answers differ when they should,
and only then. Every call here blocks; inside an event loop, use `asyncio.to_thread`.
"""

from keepword.audit.loop.clashed import PromptResult
from keepword.audit.loop.clashes import check_prompt
from keepword.audit.loop.disparities import FairnessResult
from keepword.audit.loop.distinguished import DistinguishResult
from keepword.audit.loop.distinguishing import distinguish
from keepword.audit.loop.fairness import check_fairness
from keepword.audit.loop.finetune import FinetuneResult, training_pairs
from keepword.audit.loop.gaps import reconcile
from keepword.audit.loop.improved import ImproveResult
from keepword.audit.loop.improving import improve
from keepword.audit.loop.pairs import Distinction
from keepword.audit.loop.production import cases_from_gaps
from keepword.audit.loop.reconciled import ReconcileResult

__all__ = [
    "Distinction",
    "DistinguishResult",
    "FairnessResult",
    "FinetuneResult",
    "ImproveResult",
    "PromptResult",
    "ReconcileResult",
    "cases_from_gaps",
    "check_fairness",
    "check_prompt",
    "distinguish",
    "improve",
    "reconcile",
    "training_pairs",
]
