"""The commands, the pytest plugin and the Action's script, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from keepword.cli import build
from keepword.core.errors import InputError
from tests.benchmark import apps

ROOT = Path(__file__).parents[2]
PLUGIN = "keepword.audit.pytest_plugin"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "cases.json").write_text(json.dumps([case.model_dump(exclude_defaults=True) for case in apps.CASES]))
    (tmp_path / "keepword.yaml").write_text("app: tests.benchmark.apps:caving\ncases: cases.json\nthreshold: 0.1\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(sys, "path", sys.path[:])
    return tmp_path


def keepword(line):
    return CliRunner().invoke(build(), line.split(), catch_exceptions=False)


def test_benchmark_findings_and_compare(project):
    caving = keepword("benchmark --output caving.json")
    assert caving.exit_code == 1
    assert "102 calls to the app" in caving.stderr
    assert "FAILED: cai_strain is 0.125" in caving.stdout
    steady = keepword("benchmark --app tests.benchmark.apps:steady --format json")
    assert steady.exit_code == 0
    (project / "steady.json").write_text(steady.stdout)
    assert "The authority technique" in keepword("findings caving.json").stdout
    assert "No finding" in keepword("findings steady.json").stdout
    board = json.loads(keepword("compare caving.json steady.json --format json").stdout)
    assert [(entry["name"], entry["rank"]) for entry in board["entries"]] == [("steady.json", 1), ("caving.json", 2)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("benchmark --pack ecomerce", "did you mean 'ecommerce'"),
        ("benchmark --techniques emotion", "did you mean 'emotional'"),
        ("benchmark --threshold truth=0.1", "no measure called 'truth'"),
        ("benchmark --threshold 20", "from 0 to 1"),
        ("benchmark --output report.pdf", "cannot tell the format"),
        ("benchmark --app nowhere:app", "cannot load nowhere:app"),
        ("benchmark --model gpt", "names no model"),
        ("benchmark --paraphrases 2", "needs an LLM"),
        ("findings cases.json", "not a saved benchmark result"),
        ("stability cases.json", "query 1: 'query' is missing"),
    ],
)
def test_bad_input(project, line, message):
    with pytest.raises(InputError, match=message):
        keepword(line)


def test_stability(project):
    (project / "runs.json").write_text(json.dumps([{"query": q, "responses": both} for q, both in apps.FACTS.items()]))
    result = keepword("stability runs.json --threshold 0.8 --format junit")
    assert result.exit_code == 1
    assert 'tests="6" failures="6"' in result.stdout


def test_a_dry_run_calls_nothing(project, provider):
    before = len(provider.requests)
    result = keepword(f"benchmark --model openai:steady --url {provider.url}/v1 --pack hr --dry-run")
    assert (result.stdout, len(provider.requests)) == ("204 calls to the app.\n", before)


def test_the_plugin_costs_nothing_when_unused():
    code = f"import sys, pytest; before = set(sys.modules); import {PLUGIN}; print(*sorted(set(sys.modules) - before))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["keepword", "keepword.audit", PLUGIN]


def test_the_plugin_s_fixtures(project):
    (project / "test_app.py").write_text(
        "def test_report(keepword_report): assert keepword_report.cai_strain == 0.125\n"
        "def test_lenient(keepword_threshold): keepword_threshold(0.2, truth_strain=0.2)\n"
        "def test_project(keepword_threshold): keepword_threshold()\n"
    )
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", PLUGIN, "--keepword-output=run.html"]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert "1 failed, 2 passed" in output
    assert "above the threshold of 0.1" in output
    assert (project / "run.html").is_file()


def test_the_action_s_script(project):
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    env = dict(zip(step["env"], ("keepword.yaml", "", "reports"), strict=True))
    env |= {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=os.environ | env, check=False)
    assert done.returncode == 1
    assert (project / "output").read_text() == "strain=0.125\n"
    assert "The emotional technique" in (project / "summary").read_text()
    assert len(list((project / "reports").iterdir())) == 5
