import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_source_file_is_packaged():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    patterns = ["*.py", *setup["package-data"]["*"]]
    for package, folder in setup["package-dir"].items():
        for path in (ROOT / folder).rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                assert ".".join([package, *path.parent.relative_to(ROOT / folder).parts]) in setup["packages"], path
                assert any(map(path.match, patterns)), path


def test_the_adapter_stays_small():
    assert sum(path.stat().st_size for path in (ROOT / "judge/adapter").iterdir()) <= 10_000_000
