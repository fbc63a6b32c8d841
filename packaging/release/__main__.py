"""`make package`."""

import argparse
import shutil
import tempfile
from pathlib import Path

from release import archives, libraries, stage


def main() -> None:
    parser = argparse.ArgumentParser(description="Pack the finished build.")
    parser.add_argument("folder", type=Path, help="where the packages go")
    parser.add_argument("--only", choices=["tarball", "wheel"])
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="sakia-package-") as scratch:
        prefix = Path(scratch, "prefix")
        glibc_minor = libraries.oldest_glibc(stage.lay_out(prefix))
        packages = []
        if arguments.only != "wheel":
            packages.append(archives.write_tarball(prefix, Path(scratch)))
        if arguments.only != "tarball":
            packages.append(archives.write_wheel(prefix, Path(scratch), glibc_minor))
        for package in packages:  # A failure leaves no half of one.
            print(shutil.copy(package, arguments.folder))


main()
