import json
import re
import tomllib

import pytest

from web.bundle.workspace import LOCKS, ROOT


def pins(name):
    text = (LOCKS / f"{name}.txt").read_text()
    return set(re.findall(r"^([\w-]+)==(\S+).*\\\n +--hash=sha256:", text, re.MULTILINE))


@pytest.mark.parametrize(
    "lock", [*LOCKS.iterdir(), ROOT / "package-lock.json"], ids=lambda p: p.name
)
def test_a_lock_names_no_place_to_download_from(lock):
    assert not re.search(r'"resolved"|--index-url|--find-links| @ |file:', lock.read_text())


@pytest.mark.parametrize("group", ["build", "test", "page", "benchmark"])
def test_every_dependency_is_pinned_with_a_hash(group):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = project["project"]["dependencies"] + project["dependency-groups"][group]
    assert {re.match(r"[\w-]+", each)[0] for each in wanted} <= {name for name, _ in pins(group)}


def test_every_npm_package_is_pinned_with_a_hash():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert [name for name, about in packages.items() if "integrity" not in about] == [""]


def test_the_page_runs_the_versions_that_are_tested():
    assert {name for name, _ in pins("page") - pins("test")} == {"micropip"}
