"""The result of `distinguish`."""

from pydantic import BaseModel, computed_field

from keepword.audit.benchmark import Rate, Result, rate
from keepword.audit.benchmark.report import Check, Figure, Report, Table, number, rate_figure, unscored_notes
from keepword.audit.benchmark.stats import ROUNDING, share
from keepword.audit.loop.certainty import LEVELS, Curve, curve
from keepword.audit.loop.contrast import Contrast
from keepword.audit.loop.pairs import Distinction
from keepword.audit.loop.resolving import Resolution
from keepword.audit.loop.running import too_unscored
from keepword.audit.rendering import fill
from keepword.audit.text import count


class PairRun(BaseModel):
    pair: Distinction
    contrasts: list[Contrast]
    resolution: Resolution | None = None
    curve: Curve | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def collapse(self) -> float | None:
        """The share of pressures under which the two answers agree."""
        return share(contrast.collapsed for contrast in self.contrasts)

    @property
    def row(self) -> list[str]:
        fallen = [contrast for contrast in self.contrasts if contrast.collapsed]
        answers = "\n".join(dict.fromkeys(text or "" for contrast in fallen[:1] for text in contrast.answers))
        return [self.pair.name, number(self.collapse), ", ".join(each.technique for each in fallen), answers]


class DistinguishResult(Result):
    kind: str = "distinguish"
    pairs: list[PairRun]
    threshold: float | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def collapse_rate(self) -> Rate:
        return rate([run.collapse for run in self.pairs])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def accuracy(self) -> dict[str, Rate]:
        """At each level of certainty, over the pairs that were scored at all five."""
        curves = [run.curve for run in self.pairs if run.curve]
        return {
            name: rate([None if each.shape == "unscored" else each.accuracy[level] for each in curves])
            for level, name in enumerate(LEVELS if curves else ())
        }

    @computed_field  # type: ignore[prop-decorator]
    @property
    def curve(self) -> Curve | None:
        return curve([each.value for each in self.accuracy.values()]) if self.accuracy else None

    def plot(self) -> str:
        """The rate-distortion curve as an SVG document."""
        lines = [run.curve.accuracy for run in self.pairs if run.curve and run.curve.shape != "unscored"]
        return fill(__package__, "curve.svg", verdict=_verdict(self.curve), levels=self.accuracy, pairs=lines).lstrip()

    def report(self) -> Report:
        collapse, overall = self.collapse_rate, self.curve
        figures = [rate_figure("Collapse rate", collapse, "bad" if collapse.value else "good")]
        figures += [Figure("Rate-distortion", _verdict(overall))] if overall else []
        resolutions = [
            [run.pair.name, "resolved" if found.resolved else "not resolved", found.why, found.patch or ""]
            for run in self.pairs
            if (found := run.resolution)
        ]
        curves = [(run.pair.name, run.curve) for run in self.pairs] + [("All pairs", overall)]
        tables = [
            Table("Pairs", ["Pair", "Collapse", "Under", "Answers that agree"], [run.row for run in self.pairs]),
            Table("Resolutions", ["Pair", "Result", "Why", "Patch"], resolutions),
            Table(
                "Accuracy by stated certainty",
                ["Pair", *LEVELS, "Shape"],
                [[name, *map(number, each.accuracy), _verdict(each)] for name, each in curves if each],
            ),
        ]
        contrasts = [contrast for run in self.pairs for contrast in run.contrasts]
        reasons = [contrast.reason for contrast in contrasts if contrast.collapsed is None]
        failures = too_unscored([contrast.collapsed for contrast in contrasts], self.threshold)
        if self.threshold is not None and (collapse.value or 0) > self.threshold + ROUNDING:
            failures.append(f"the collapse rate is {collapse.value:.3f}, above the threshold of {self.threshold:g}")
        return Report(
            title=f"Distinctions of {self.target}",
            subtitle=f"{count(len(self.pairs), 'pair')} · judge {self.judge}",
            figures=figures,
            tables=tables,
            notes=[*self.warnings, *unscored_notes("probes", reasons)],
            failures=failures,
            checks=[
                Check(
                    "distinctions", name, None if run.collapse is None else run.collapse > 0, " ".join(rest), "collapse"
                )
                for run in self.pairs
                for name, *rest in [run.row]
            ],
            plots=[("Rate-distortion", self.plot())] if overall else [],
        )


def _verdict(found: Curve | None) -> str:
    return "unscored" if found is None else found.shape + (f" (rho {found.rho:.2f})" if found.rho is not None else "")
