import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from web.bundle.workspace import CACHE, NODE_MODULES, ROOT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """A wheel from a copy of the sources in which no page has been built."""
    folder = tmp_path_factory.mktemp("wheel")
    sources = folder / "sources"
    for name in ("evalcore", "web", "locks"):
        built = shutil.ignore_patterns("page.html", "*.mo") if name == "evalcore" else None
        shutil.copytree(ROOT / name, sources / name, ignore=built)
    for file in filter(os.path.isfile, ROOT.iterdir()):
        shutil.copy(file, sources)
    # These two only save downloads.
    for kept in (NODE_MODULES, *CACHE.glob("libraries-*")):
        if kept.exists():
            shutil.copytree(kept, sources / kept.relative_to(ROOT), symlinks=True)
    pip("wheel", "--no-build-isolation", "--wheel-dir", folder, sources)
    (path,) = folder.glob("*.whl")
    return path


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"], check=True)


def test_a_wheel_holds_only_the_core_and_writes_the_page_without_node(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        names, page = archive.namelist(), archive.read("evalcore/page.html")
    assert all(name.startswith("evalcore") for name in names)
    catalogs = {
        f"{path.relative_to(ROOT).as_posix()[:-2]}mo" for path in ROOT.glob("evalcore/**/*.po")
    }
    assert catalogs <= set(names)
    assert page.endswith(b"</html>")

    site = tmp_path / "site"
    pip("install", "--target", site, wheel)
    command = f"import evalcore.cli as c; assert c.__file__.startswith({str(site)!r}); c.main()"
    subprocess.run(
        [sys.executable, "-c", command, "page", "-o", "page.html"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site), "PATH": ""},
        check=True,
    )
    assert (tmp_path / "page.html").read_bytes() == page
