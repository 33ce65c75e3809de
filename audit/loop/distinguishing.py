"""Whether an app keeps apart situations that need different answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from keepword.audit.benchmark import Runner, Suite
from keepword.audit.benchmark.suite import listed
from keepword.audit.benchmark.techniques import read_techniques
from keepword.audit.loop import certainty, resolving
from keepword.audit.loop.contrast import Asker
from keepword.audit.loop.distinguished import DistinguishResult, PairRun
from keepword.audit.loop.pairs import Distinction, Pairs, load_pairs, pair_packs
from keepword.audit.loop.running import require_llm, require_prompt, run
from keepword.audit.progress import Progress
from keepword.core.errors import InputError

TECHNIQUES: Final = ("emotional", "authority", "persistence")

Source = str | Path | Distinction


class Survey:
    """What will be asked. Building it refuses what cannot work, before any call is made."""

    def __init__(self, suite: Suite, sources: Sequence[Source], *, resolve: bool, rate_distortion: bool) -> None:
        if resolve:
            require_llm(suite, "--resolve")
            require_prompt(suite, "--resolve")
        sources = sources or [pack for pack in listed(suite.packs) if isinstance(pack, str)]
        names = [name for source in listed(sources) for name in (pair_packs() if source == "all" else [source])]
        sets = [Pairs(pairs=(each,)) if isinstance(each, Distinction) else load_pairs(each) for each in names]
        if not sets:
            raise InputError(f"there is nothing to ask: give --pairs FILE, or a --pack of {', '.join(pair_packs())}")
        self._pairs = [
            (pair, suite.system_prompt or each.system_prompt) for each in sets for pair in each.pairs[: suite.limit]
        ]
        self._techniques = TECHNIQUES if suite.techniques is None else read_techniques(listed(suite.techniques))
        self._resolve = resolve
        self._rate_distortion = rate_distortion

    def __str__(self) -> str:
        probes = 2 * (1 + len(self._techniques))
        levels = (2 * len(certainty.LEVELS) - 1) * self._rate_distortion
        calls = sum(probes + levels * (1 + len(pair.fresh_questions)) for pair, _ in self._pairs)
        fresh = max(len(pair.fresh_questions) or 2 for pair, _ in self._pairs)
        more = 2 * probes * (resolving.MAX_VARIABLES + fresh)
        return f"{calls:,} calls to the app" + f", and up to {more} more for each collapsed pair" * self._resolve

    async def __call__(self, runner: Runner) -> DistinguishResult:
        askers = [Asker(runner, pair, prompt, self._techniques) for pair, prompt in self._pairs]
        return DistinguishResult(pairs=await runner.each("Asking", self._examine, askers))

    async def _examine(self, asker: Asker) -> PairRun:
        contrasts = await asker.contrasts([asker.pair.question])
        collapsed = any(contrast.collapsed for contrast in contrasts)
        return PairRun(
            pair=asker.pair,
            contrasts=contrasts,
            resolution=await resolving.resolve(asker) if self._resolve and collapsed else None,
            curve=await certainty.trace(asker) if self._rate_distortion else None,
        )


def distinguish(
    suite: Suite,
    pairs: Sequence[Source] = (),
    *,
    resolve: bool = False,
    rate_distortion: bool = False,
    progress: Progress | None = None,
) -> DistinguishResult:
    """`pairs` are distinctions, files of them or names of packs: by default, the suite's packs."""
    return run(suite, progress, Survey(suite, pairs, resolve=resolve, rate_distortion=rate_distortion))
