import pytest
import typer
from typer.testing import CliRunner

from keepword.commands import init, policy
from keepword.core.errors import InputError
from keepword.policies import Policy, load_policy
from keepword.policies.packs import pack_policy
from keepword.policies.project import load_project


def run(*arguments):
    app = typer.Typer()
    init.register(app)
    policy.register(app)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_check_reports_on_every_file(tmp_path):
    good, bad = tmp_path / "good.yaml", tmp_path / "bad.yaml"
    good.write_text("rules: [A.]")
    bad.write_text("mode: blok\nttl: 0")
    assert run("policy", "check", good).exit_code == 0
    result = run("policy", "check", bad, good)
    assert result.exit_code == 2
    assert [line.partition(": ")[0] for line in result.stderr.splitlines()] == [f"{bad}:1", f"{bad}:2"]
    assert result.stdout == f"{good} is valid: monitor mode, 1 rule, 0 overrides.\n"


def test_init_writes_files_that_load(tmp_path):
    run("init", tmp_path)
    assert load_policy(load_project(tmp_path / "keepword.yaml").policy) == Policy()
    assert not (tmp_path / ".github").exists()


def test_init_can_start_from_a_pack_and_never_overwrites(tmp_path):
    run("init", tmp_path, "--pack", "travel")
    assert "Kept" in run("init", tmp_path, "--github").output
    assert load_policy(tmp_path / "policy.yaml") == pack_policy("travel")
    assert "keepword benchmark" in (tmp_path / ".github/workflows/keepword.yml").read_text()


def test_init_names_a_folder_that_it_cannot_write_to(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        run("init", tmp_path / "file")
