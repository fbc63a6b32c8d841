"""Usage: launcher.py FIGURES_FILE PROGRAM [ARG...]. Runs the program and notes what it used.

A child's peak memory starts at the size of the process that spawned it, so the spawning is left
to this one, which stays under 10 MiB by importing next to nothing.
"""

import os
import sys
import time


def main() -> int:
    _, figures_file, *argv = sys.argv
    figures = os.open(figures_file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(argv[0], argv, os.environ), 0)
    wall_s = time.perf_counter() - start
    peak_mib = usage.ru_maxrss / 1024
    os.write(figures, f"{wall_s} {usage.ru_utime} {usage.ru_stime} {peak_mib}".encode())
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main())
