"""Runs a command, and ends its standard error with its exit code, seconds and peak memory in MB.

A process starts with its parent's peak, so the parent must be as small as this one.
"""

import os
import sys
from time import perf_counter

start = perf_counter()
_pid, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print("\n", os.waitstatus_to_exitcode(status), perf_counter() - start, megabytes, file=sys.stderr)
