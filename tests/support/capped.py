"""Runs `sakia` under caps on memory and time, and measures it."""

import subprocess
import sys
from dataclasses import dataclass

from bench.measure import LAUNCHER
from tests.support.loader import SAKIA, Finished

# Of address space, which the stacks of threads count in. Tests check the peak that was in use.
MEMORY_CAP = 6 * 2**30


@dataclass(frozen=True)
class Measured(Finished):
    cpu_seconds: float
    user_seconds: float
    peak_mib: float


def run_capped(place, *arguments, stdin=subprocess.DEVNULL, cpu_seconds=20):
    """`place` has the workspace and the environment. `stdin` is a file."""
    figures = place.workspace / "figures"
    caps = ["prlimit", f"--data={MEMORY_CAP}", f"--cpu={cpu_seconds}", "--core=0"]
    done = subprocess.run(
        [*caps, sys.executable, "-I", "-S", LAUNCHER, figures, SAKIA, *arguments],
        env=place.environment,
        cwd=place.workspace,
        stdin=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=5 * cpu_seconds,
    )
    _, user, system, peak = map(float, figures.read_text().split())
    return Measured(done.returncode, done.stdout, done.stderr, user + system, user, peak)


def capped_target(target, messages, format="jsonl", cpu_seconds=20, **settings):
    """`messages` is the path of a file."""
    arguments = ("--config", target.config(format, **settings), "--input", messages)
    return run_capped(target, "target", *arguments, cpu_seconds=cpu_seconds)
