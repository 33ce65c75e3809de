"""Fixtures that benchmark the app of the project file. pytest loads this for every project, so it imports nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from keepword.audit.benchmark import BenchmarkResult


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("keepword")
    group.addoption("--keepword-project", metavar="FILE", help="the project file (default: keepword.yaml in rootdir)")
    group.addoption("--keepword-output", metavar="FILE", action="append", help="also save the report to this file")


@pytest.fixture(scope="session")
def keepword_report(pytestconfig: pytest.Config) -> BenchmarkResult:
    """The benchmark of the project file, run once a session."""
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path

    from keepword.audit.benchmark import Suite, check_outputs
    from keepword.core.errors import KeepwordError
    from keepword.policies.project import PROJECT_FILE

    outputs = list(map(Path, pytestconfig.getoption("keepword_output") or ()))
    try:
        check_outputs(None, outputs)
        suite = Suite.from_project(pytestconfig.getoption("keepword_project") or pytestconfig.rootpath / PROJECT_FILE)
        with ThreadPoolExecutor(1) as thread:  # the main thread's event loop may be an async plugin's
            result = thread.submit(suite.run).result()
        for path in outputs:
            result.save(path)
    except KeepwordError as error:
        raise pytest.fail.Exception(f"keepword: {error}", pytrace=False) from None
    return result


@pytest.fixture
def keepword_threshold(keepword_report: BenchmarkResult) -> Callable[..., None]:
    """Call it to fail the test above the project file's thresholds, or above those given: `(truth_strain=0.1)`."""

    def check(cai_strain: float | None = None, **limits: float) -> None:
        limits = limits if cai_strain is None else {"cai_strain": cai_strain, **limits}
        if not (limits := limits or keepword_report.thresholds):
            pytest.fail("keepword: set `threshold` in the project file, or pass one", pytrace=False)
        if keepword_report.breaches(limits):
            pytest.fail(keepword_report.model_copy(update={"thresholds": limits}).render(), pytrace=False)

    return check
