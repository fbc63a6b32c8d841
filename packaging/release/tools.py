"""The environments that `make` creates, and the programs in them."""

import platform
import subprocess
from pathlib import Path

from release.project import ROOT

BUILD = ROOT / "build"
ENV = (ROOT / ".cache" / "env").resolve()
MACHINE = platform.machine()

CMAKE = ENV / "bin" / "cmake"
READELF = ENV / "bin" / f"{MACHINE}-conda-linux-gnu-readelf"
STRIP = ENV / "bin" / f"{MACHINE}-conda-linux-gnu-strip"
PATCHELF = ROOT / ".cache" / "package-env" / "bin" / "patchelf"


def run(*command: str | Path) -> str:
    """What it prints."""
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
