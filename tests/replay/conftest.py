import pytest

from keepword.audit.replay import replay
from tests.replay.logs import SAMPLE


@pytest.fixture
def save(tmp_path):
    def save(content, name="log.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def report():
    """Of the sample log, with the real local models."""
    return replay(SAMPLE)
