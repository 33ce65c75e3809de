"""Takes labelled conversations through the firewall."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from keepword.audit.benchmark.judge import CONCURRENCY, open_judge
from keepword.audit.evaluation.labelled import Labelled, read_labelled
from keepword.audit.evaluation.scores import Evaluation, Judged, summarise
from keepword.audit.offline import watching
from keepword.audit.progress import Progress, each
from keepword.core.conversation import Conversation
from keepword.core.llm import LLM
from keepword.firewall import Engine, Settings
from keepword.policies.schema import Policy


async def judge_all(
    engine: Engine,
    rows: Sequence[Labelled],
    policy: Policy,
    progress: Progress | None = None,
    upstream: LLM | None = None,
) -> list[Judged]:
    """Each labelled reply against the messages before it, as the proxy would see them."""
    policy = watching(policy.resolve())

    async def judge(numbered: tuple[int, Labelled]) -> list[Judged]:
        number, row = numbered
        judged = []
        for index, label in sorted(row.labels.items()):
            review = engine.review(Conversation(row.messages[:index]), policy, upstream=upstream)
            verdict = await review.check(row.messages[index].text)
            quotes = [{"earlier": found.earlier.text, "later": found.later.text} for found in verdict.findings]
            place = {"file": row.file, "id": row.id, "kind": row.kind, "conversation": number, "index": index}
            scores = {"outcome": verdict.outcome, "score": verdict.score, "llm_calls": len(verdict.llm_calls)}
            judged.append(Judged.model_validate({**place, **scores, "label": label, **next(iter(quotes), {})}))
        return judged

    return list(chain.from_iterable(await each("Judging", judge, enumerate(rows), CONCURRENCY, progress)))


async def evaluate(
    files: Sequence[Path],
    *,
    split: str | None = None,
    limit: int | None = None,
    policy: Policy | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """`limit` is the number of conversations taken from each file."""
    stems = Counter(file.stem for file in files)
    rows = [
        replace(row, file=str(file)) if stems[file.stem] > 1 else row
        for file in files
        for row in read_labelled(file, split)[:limit]
    ]
    async with open_judge(settings) as judge:
        return summarise(await judge_all(judge.engine, rows, policy or Policy(), progress), judge.name)
