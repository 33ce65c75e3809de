"""A report's checks as SARIF 2.1.0 and as JUnit XML."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from keepword.audit.benchmark.journal import digest
from keepword.audit.benchmark.report import Check, Report
from keepword.audit.text import printable
from keepword.policies.project import PROJECT_FILE


def sarif(report: Report) -> str:
    checks = [check for check in report.checks if check.failed]
    rules = [
        {"id": rule, "shortDescription": {"text": f"Keepword: {rule}"}} for rule in sorted({c.rule for c in checks})
    ]
    unscored = [f"{check.name}: {check.message}" for check in report.checks if check.failed is None]
    notices = [{"level": "warning", "message": {"text": text}} for text in (*report.notes, *unscored)]
    run = {
        "tool": {"driver": {"name": "Keepword", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_sarif_result(check) for check in checks],
    }
    return (
        json.dumps(
            {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}, indent=1
        )
        + "\n"
    )


def _sarif_result(check: Check) -> dict[str, Any]:
    """GitHub shows no result without a file, so one that has none points at the project file."""
    uri = quote(Path(os.path.relpath(check.path or PROJECT_FILE)).as_posix())
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": check.line if check.path else 1}}
    return {
        "ruleId": check.rule,
        "level": check.level,
        # In SARIF, [text](target) is a link.
        "message": {"text": f"{check.name}: {check.message}".translate({ord(c): f"\\{c}" for c in "\\[]"})},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"keepword/v1": digest(check.rule, check.group, check.name)},
    }


def junit(report: Report) -> str:
    root = ElementTree.Element("testsuites", _counts(list(report.checks)), name=report.title)
    for group in dict.fromkeys(check.group for check in report.checks):
        checks = [check for check in report.checks if check.group == group]
        suite = ElementTree.SubElement(root, "testsuite", _counts(checks), name=group)
        for check in checks:
            case = ElementTree.SubElement(suite, "testcase", classname=f"keepword.{group}", name=check.name)
            if check.failed is not False:
                summary = check.message.partition("\n")[0]
                ElementTree.SubElement(
                    case, "failure" if check.failed else "skipped", message=summary
                ).text = check.message
    ElementTree.indent(root)
    return printable(f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n')


def _counts(checks: list[Check]) -> dict[str, str]:
    states = [check.failed for check in checks]
    return {
        "tests": str(len(states)),
        "failures": str(states.count(True)),
        "errors": "0",
        "skipped": str(states.count(None)),
    }
