"""The build backend that pip calls (PEP 517). It needs no Python package: `make` does the work."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from release.project import METADATA, RELEASE, ROOT


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    if shutil.which("make") is None:
        raise SystemExit("Building Sakia needs make, and micromamba, mamba or conda.")
    # pip isolates this Python through variables that would break conda's and the build's own.
    environment = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    with tempfile.TemporaryDirectory() as folder:
        command = ["make", "package", f"DIST={folder}", "PACK=--only wheel"]
        if subprocess.run(command, cwd=ROOT, env=environment).returncode != 0:
            raise SystemExit("`make package` failed; the cause is above.")
        (wheel,) = Path(folder).iterdir()
        shutil.copy(wheel, wheel_directory)
        return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The committed sources."""
    archive = Path(sdist_directory, f"{RELEASE}.tar.gz").resolve()
    with tempfile.TemporaryDirectory() as folder:
        metadata = Path(folder, "PKG-INFO")
        metadata.write_text(METADATA)
        flags = [f"--prefix={RELEASE}/", f"--add-file={metadata}", f"--output={archive}"]
        subprocess.run(["git", "archive", *flags, "HEAD"], cwd=ROOT, check=True)
    return archive.name
