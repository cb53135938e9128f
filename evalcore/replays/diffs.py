"""Unified diffs: how many lines they change, and how they are cut to fit a brief."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_FILE_START = re.compile(r"^(?=diff )", re.MULTILINE)
_PLAIN_FILE_START = re.compile(r"^(?=--- .*\n\+\+\+ )", re.MULTILINE)


@lru_cache(maxsize=4096)
def changed_lines(diff: str) -> int | None:
    r"""Lines added plus lines removed, or `None` for text that is no diff.

    Inside a hunk, a line such as `--- x` is a removed `-- x`, not a file's header.

    >>> changed_lines("--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+new\n same\n")
    2
    """
    changed, old, new, is_diff = 0, 0, 0, False
    for line in diff.split("\n"):
        mark = line[:1]
        if mark == "@" and (hunk := _HUNK.match(line)):
            old, new, is_diff = int(hunk[1] or 1), int(hunk[2] or 1), True
        elif line.startswith("diff --git "):
            old, new, is_diff = 0, 0, True
        elif old > 0 or new > 0:
            changed += mark in ("+", "-")
            old -= mark not in ("+", "\\")
            new -= mark not in ("-", "\\")
        elif mark in ("+", "-") and is_diff:
            # A pasted diff may have wrong counts in its hunk headers.
            changed += not line.startswith(("+++ ", "--- ")) and line.rstrip() not in ("--", "---")
    return changed if is_diff else None


def _allowance(sizes: list[int], budget: int) -> int:
    """The most that one file may take, if small files stay whole and large ones share the rest."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := budget // (len(sizes) - done)):
            return share
        budget -= size
    return max(sizes)


def _cut(file: str, allowance: int) -> str:
    lines = file.removesuffix("\n").split("\n")
    kept = bisect_right(list(accumulate(len(line) + 1 for line in lines)), allowance)
    # The start of the first line always stays: it names the file.
    head = lines[:kept] or [lines[0][:200]]
    return "\n".join([*head, f"[CUT: {len(lines) - kept} more lines of this file]\n"])


def trimmed(diff: str, budget: int) -> str:
    """The diff in about `budget` characters. Each file keeps its start; each cut is marked."""
    if len(diff) <= budget:
        return diff
    start = _FILE_START if _FILE_START.search(diff) else _PLAIN_FILE_START
    files = list(filter(None, start.split(diff)))
    allowance = _allowance(list(map(len, files)), budget)
    return "".join(file if len(file) <= allowance else _cut(file, allowance) for file in files)
