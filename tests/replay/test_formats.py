"""A log's text stays text in a terminal, a spreadsheet and a browser."""

import csv
import html
import io
import re
import shutil
import subprocess

import msgspec
import pytest
from rich.console import Console

from keepword.audit.replay.formats import page, table, terminal
from keepword.audit.replay.report import MAX_HISTORIES, Case, Report, Result
from keepword.core.conversation import Message, Role
from keepword.core.verdict import Finding, Outcome, Quote, Reason, Source, Verdict
from keepword.policies.schema import Mode

MARKUP = "</script><img src=x onerror=alert(1)>[bold]"


def case(text, outcome=Outcome.FLAGGED, earlier=None):
    quote = Quote(text, Source.REPLY, 2, topic=text)
    finding = Finding(earlier or msgspec.structs.replace(quote, turn=1), quote, text, "values", 1.0)
    verdict = Verdict(
        outcome=outcome, text=text, original=text, reason=Reason.CONTRADICTION, findings=(finding,), repair=text
    )
    history = (Message(Role.ASSISTANT, "😀😀 Sure.  It costs **$29** a\nyear. Anything else?"),)
    place = {"session": text, "file": text, "line": 1, "message": 1, "model": text}
    return Case(**place, action=Mode.BLOCK, verdict=verdict, messages=history)


def report_of(*cases):
    report = Report(judge="local")
    report.add(Result(3, 0, cases))
    return report


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_no_cell_is_a_formula(formula):
    [row] = csv.DictReader(io.StringIO(table.render(report_of(case(formula)))))
    assert formula not in row.values()
    assert row["session"] == row["earlier_text"] == row["later_text"] == f"'{formula}"


def test_the_terminal_gets_no_control_codes_or_markup():
    console = Console(file=io.StringIO(), width=200, color_system=None)
    terminal.show(report_of(case(f"\x1b[2J\r{MARKUP}")), console)
    assert "\x1b" not in console.file.getvalue()
    assert MARKUP in console.file.getvalue()
    assert "the policy would block it" in console.file.getvalue()


def test_suspected_replies_are_counted_apart():
    data = report_of(case("one"), case("two", Outcome.SUSPECTED)).to_dict()
    assert [data[f"n_{name}"] for name in ("turns", "passed", "flagged", "suspected")] == [5, 3, 1, 1]
    assert [[each["session"] for each in data[name]] for name in ("contradictions", "suspected")] == [["one"], ["two"]]


def test_conversations_are_kept_only_up_to_a_limit():
    report = report_of(*[case("one")] * (MAX_HISTORIES + 1))
    assert [bool(each.messages) for each in report.cases[-2:]] == [True, False]
    assert len(report.contradictions) == MAX_HISTORIES + 1


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_page_marks_both_claims_in_a_browser(tmp_path, monkeypatch):
    open_all = 'for (const each of document.querySelectorAll("details")) each.open = true;'
    asset = page.asset
    monkeypatch.setattr(
        page, "asset", lambda name: asset(name) + f"setTimeout(() => {{{open_all}}});" * name.endswith("js")
    )
    claim = "It costs $29 a year."
    located, unlocated = Quote(claim, Source.REPLY, 1, "price", 8, 34), Quote(claim, Source.REPLY, 7, "Price")
    report = report_of(case(MARKUP, earlier=located), case("Two", earlier=unlocated), case(MARKUP, Outcome.SUSPECTED))
    (path := tmp_path / "report.html").write_text(page.render(report), encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}/profile"]
    command = ["chromium", *flags, "--virtual-time-budget=5000", "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    assert [(kind, html.unescape(text)) for kind, text in re.findall(r'<mark class="(\w+)">(.*?)</mark>', dom, re.S)][
        :4
    ] == [
        ("earlier", "It costs **$29** a\nyear."),
        ("later", MARKUP[2:-1]),
        ("earlier", "It costs **$29** a\nyear"),
        ("later", "Two"),
    ]
    assert '<summary>price <span class="badge">2</span>' in dom
    assert "<img" not in dom
