"""Input past a limit is refused by a command whose memory and processor time are capped."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from evalcore import limits

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from evalcore.cli import main
sys.exit(main())
"""
MEGABYTE = b"0" * 2**20


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(MEGABYTE) * 4000)


def archive_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "bag/bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
        )
        archive.writestr("bag/data/manifest.json", MEGABYTE)
        archive.filelist[-1].file_size = limits.MAX_UNPACKED_BYTES + 1


def many_rows(path):
    path.write_bytes(b"success\n" + b"1\n" * (limits.MAX_EPISODES + 1))


def many_episodes(path):
    episodes = b",".join([b'{"id":"1"}'] * (limits.MAX_EPISODES + 1))
    path.write_bytes(b'{"format":"evalcore/1","episodes":[%s]}' % episodes)


def deep_nesting(path):
    path.write_bytes(b'{"format":"evalcore/1","run":{"extra":{"a":' + b"[" * 10**6)


def long_cell(path):
    path.write_bytes(b"success,notes\n1," + b"x" * (limits.MAX_TEXT + 1))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
@pytest.mark.parametrize(
    "write", [huge_file, gzip_bomb, archive_bomb, many_rows, many_episodes, deep_nesting, long_cell]
)
def test_it_is_refused_in_words(write, tmp_path):
    path = tmp_path / "input"
    write(path)
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, "summary", path], capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    message = result.stderr.replace(str(path), "input")
    assert message.startswith("evalcore: input")
    assert "limit" in message
    assert len(message) < 300
