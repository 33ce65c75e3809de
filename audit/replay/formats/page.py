"""The report as one HTML page that needs nothing else. It holds the findings as data, and `page.js` shows them."""

import base64
import hashlib
from importlib.resources import files

import msgspec

from keepword.audit.rendering import fill
from keepword.audit.replay.formats import summary
from keepword.audit.replay.report import MAX_HISTORIES, Report
from keepword.core.web import asset


def render(report: Report) -> str:
    script = asset("conversation.js") + files(__package__).joinpath("page.js").read_text("utf-8")
    cases = [
        msgspec.to_builtins(case) | {"topic": found.topic, "action": summary.ACTIONS.get(case.action)}
        for case in report.cases
        if (found := max(case.contradictions(), key=lambda each: each.score, default=None))
    ]
    warnings = summary.warnings(report)
    if max(report.n_flagged, report.n_suspected) > MAX_HISTORIES:
        warnings.append(f"Only the first {MAX_HISTORIES} replies of each kind come with their conversation.")
    return fill(
        __package__,
        "page.html",
        report=report,
        headline=summary.headline(report),
        details=summary.details(report),
        warnings=warnings,
        cases=cases,
        style=asset("style.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
