"""Runs one command and measures its whole process."""

import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from bench.errors import RunFailed
from bench.site import Site

LAUNCHER = Path(__file__).with_name("launcher.py")


@dataclass(frozen=True)
class Command:
    argv: list[str]
    # Files that `cat` sends through a pipe to the command's stdin.
    piped: tuple[Path, ...] = ()
    # Variables beside the site's own.
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Measurement:
    wall_s: float
    cpu_s: float
    peak_mib: float
    stdout: str


def measure(command: Command, site: Site) -> Measurement:
    figures_file = site.scratch / "figures"
    with ExitStack() as stack:
        pipe = None
        if command.piped:
            cat = subprocess.Popen(["cat", *command.piped], stdout=subprocess.PIPE)
            pipe = stack.enter_context(cat).stdout
        process = subprocess.run(
            [sys.executable, "-I", "-S", str(LAUNCHER), str(figures_file), *command.argv],
            stdin=pipe or subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=site.scratch,
            env=site.environment() | command.environment,
        )
    if process.returncode != 0:
        raise RunFailed(f"exit status {process.returncode}: {process.stderr.strip()}")
    wall_s, user_s, system_s, peak_mib = map(float, figures_file.read_text().split())
    return Measurement(wall_s, user_s + system_s, peak_mib, process.stdout)
