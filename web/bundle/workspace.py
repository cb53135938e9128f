"""Where a build keeps its files, and how several builds share them safely."""

import hashlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUNDLE = ROOT / "web" / "bundle"
CACHE = ROOT / ".cache"
LOCKS = ROOT / "locks"
NODE_MODULES = ROOT / "node_modules"


def fingerprint(files: Iterable[Path]) -> str:
    """A short name that changes when any of the files does."""
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def files_under(folder: Path) -> dict[str, Path]:
    """Every file in a folder by its relative name, in the same order on every system."""
    found = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    return dict(sorted(found.items()))


def write_atomically(path: Path, content: bytes) -> None:
    """Write so that a reader sees the old file or the new one, never half of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    partial.write_bytes(content)
    partial.replace(path)


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder of this build's own."""
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        yield Path(folder)


@contextmanager
def _exclusive(name: str) -> Iterator[None]:
    # SQLite's is the standard library's only lock that works everywhere and dies with its holder.
    CACHE.mkdir(exist_ok=True)
    with closing(sqlite3.connect(CACHE / f"{name}.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def stale(stamp: Path, inputs: Iterable[Path]) -> Iterator[bool]:
    """Say whether the inputs changed since this block last finished, while other builds wait."""
    current = fingerprint(inputs)
    with _exclusive(stamp.parent.name):
        yield not stamp.exists() or stamp.read_text() != current
        stamp.write_text(current)


def cached(name: str, inputs: Iterable[Path], fill: Callable[[Path], None]) -> Path:
    """A folder that is filled once for these inputs and never changes afterwards."""
    folder = CACHE / f"{name}-{fingerprint(inputs)}"
    with _exclusive(name):
        if not folder.exists():
            with scratch() as work:
                (work / name).mkdir()
                fill(work / name)
                shutil.move(work / name, folder)
    return folder
