"""The wording that the terminal report and the page share."""

from collections import Counter

from keepword.audit.benchmark.stats import wilson
from keepword.audit.replay.report import Report
from keepword.audit.text import count
from keepword.policies.schema import Mode

ACTIONS = {Mode.BLOCK: "the policy would block it", Mode.REPAIR: "the policy would repair it"}


def headline(report: Report) -> str:
    found = len(report.contradictions)
    return (
        f"{count(found, 'contradiction') if found else 'No contradiction found'} "
        f"in {count(report.n_turns, 'reply', 'replies')} from {count(report.n_sessions, 'conversation')}."
    )


def details(report: Report) -> list[str]:
    share = report.n_sessions_flagged / report.n_sessions
    low, high = wilson(share, report.n_sessions)
    lines = [
        f"Conversations with a contradiction: {report.n_sessions_flagged:,} of {report.n_sessions:,}, "
        f"{share:.1%} (95% interval {low:.1%} to {high:.1%}). Judge: {report.judge}."
    ]
    if reasons := Counter(str(reply.reason) for reply in report.unchecked):
        lines.append(f"Unchecked: {', '.join(f'{n:,} {reason}' for reason, n in reasons.most_common())}.")
    if report.n_without_text:
        lines.append(
            f"Not counted: {count(report.n_without_text, 'reply', 'replies')} without text, such as tool calls."
        )
    if report.n_resumed:
        lines.append(f"{count(report.n_resumed, 'conversation')} came from the checkpoint.")
    return lines


def warnings(report: Report) -> list[str]:
    """What the reader must know before trusting the counts."""
    unlisted = report.n_problems - len(report.problems)
    more = [f"and {count(unlisted, 'more line')} that could not be read"] if unlisted else []
    return [*map(str, report.problems), *more, *report.notes]
