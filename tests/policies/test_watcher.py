import pytest

from keepword.policies import Mode, PolicyError
from keepword.policies.watcher import PolicyWatcher


@pytest.fixture
def file(tmp_path):
    (tmp_path / "policy.yaml").write_text("mode: block")
    return tmp_path / "policy.yaml"


def settle(watcher):
    watcher.poll()
    watcher.poll()
    return watcher.policy


def test_a_bad_file_is_an_error_at_the_start(file):
    file.write_text("mode: blok")
    with pytest.raises(PolicyError):
        PolicyWatcher(file)


@pytest.mark.parametrize("damage", ["mode: blok", "", None])
def test_a_bad_or_missing_file_keeps_the_last_good_policy_until_it_is_mended(file, damage, caplog):
    watcher = PolicyWatcher(file)
    file.unlink() if damage is None else file.write_text(damage)
    assert settle(watcher).mode == settle(watcher).mode == "block"
    assert watcher.stale
    assert len(caplog.records) == 1
    file.write_text("mode: block")
    assert settle(watcher).mode == "block"
    assert not watcher.stale


def test_half_of_a_file_is_never_applied(file):
    watcher = PolicyWatcher(file)
    file.write_text("rules: [A.]\n")
    watcher.poll()
    assert watcher.policy.mode == "block"
    file.write_text("rules: [A.]\nmode: repair\n")
    assert settle(watcher).mode == "repair"


def test_a_config_map_swaps_a_link_above_the_file(tmp_path):
    for version, text in enumerate(["mode: block", "mode: repair"]):
        (tmp_path / f"..{version}").mkdir()
        (tmp_path / f"..{version}" / "policy.yaml").write_text(text)
    (tmp_path / "..data").symlink_to("..0")
    (tmp_path / "policy.yaml").symlink_to("..data/policy.yaml")
    watcher = PolicyWatcher(tmp_path / "policy.yaml")
    (tmp_path / "..new").symlink_to("..1")
    (tmp_path / "..new").replace(tmp_path / "..data")
    assert settle(watcher).mode == "repair"


def test_the_mode_flag_outlasts_a_reload(file):
    watcher = PolicyWatcher(file, Mode.MONITOR)
    file.write_text("mode: repair\nrules: [A.]")
    assert (settle(watcher).mode, watcher.policy.rules) == ("monitor", ("A.",))
