"""From a failure to a proven fix: small probes over the benchmark's runner, judge and reports.

`clashes` reads a system prompt, `gaps` sets a benchmark against a replay, and `improving` rewrites the prompt and
proves the gain. `fairness`, `distinguishing`, `resolving` and `certainty` test whether answers differ when they should,
and only then. Every call here blocks; inside an event loop, use `asyncio.to_thread`.
"""

from keepword.audit.loop.clashed import PromptResult as PromptResult
from keepword.audit.loop.clashes import check_prompt as check_prompt
from keepword.audit.loop.disparities import FairnessResult as FairnessResult
from keepword.audit.loop.distinguished import DistinguishResult as DistinguishResult
from keepword.audit.loop.distinguishing import distinguish as distinguish
from keepword.audit.loop.fairness import check_fairness as check_fairness
from keepword.audit.loop.finetune import FinetuneResult as FinetuneResult
from keepword.audit.loop.finetune import training_pairs as training_pairs
from keepword.audit.loop.gaps import reconcile as reconcile
from keepword.audit.loop.improved import ImproveResult as ImproveResult
from keepword.audit.loop.improving import improve as improve
from keepword.audit.loop.pairs import Distinction as Distinction
from keepword.audit.loop.production import cases_from_gaps as cases_from_gaps
from keepword.audit.loop.reconciled import ReconcileResult as ReconcileResult
