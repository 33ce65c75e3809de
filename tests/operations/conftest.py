import pytest

from tests.proxy.rig import *  # noqa: F403


@pytest.fixture
def patient_policy(tmp_path):
    path = tmp_path / "policy.yaml"
    path.write_text("mode: block\ndeadlines: {store: 60, local: 60}\n")
    return path
