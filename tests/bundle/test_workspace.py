from concurrent.futures import ThreadPoolExecutor

import pytest

from web.bundle import workspace


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "CACHE", tmp_path / "cache")
    path = tmp_path / "source"
    path.write_text("one")
    return path


def test_builds_at_the_same_time_fill_a_cache_once(source):
    fills = []
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: workspace.cached("x", [source], fills.append), range(4)))
    assert len(fills) == len(folders) == 1


def test_a_changed_input_gets_a_new_folder(source):
    def fill(folder):
        (folder / "copy").write_text(source.read_text())

    workspace.cached("x", [source], fill)
    source.write_text("two")
    assert (workspace.cached("x", [source], fill) / "copy").read_text() == "two"


def test_a_fill_that_fails_is_not_kept(source):
    with pytest.raises(ZeroDivisionError):
        workspace.cached("x", [source], lambda _: 1 / 0)
    fills = []
    workspace.cached("x", [source], fills.append)
    assert len(fills) == 1


def test_an_install_is_repeated_until_it_has_finished_once(source, tmp_path):
    stamp = tmp_path / "stamp"
    with pytest.raises(RuntimeError), workspace.stale(stamp, [source]):
        raise RuntimeError
    with workspace.stale(stamp, [source]) as needed:
        assert needed
    with workspace.stale(stamp, [source]) as needed:
        assert not needed
