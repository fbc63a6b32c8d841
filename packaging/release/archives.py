"""Packs a laid-out folder as a tarball or as a wheel."""

import base64
import csv
import hashlib
import io
import tarfile
import zipfile
from pathlib import Path

from release.project import METADATA, RELEASE
from release.tools import MACHINE

# tarfile defaults to 9, which is far slower.
DEFLATE_LEVEL = 6


def write_tarball(prefix: Path, folder: Path) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        mode = 0o755 if member.mode & 0o100 else 0o644
        return member.replace(uid=0, gid=0, uname="", gname="", mode=mode, deep=False)

    path = folder / f"{RELEASE}-linux-{MACHINE}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=DEFLATE_LEVEL) as archive:
        archive.add(prefix, RELEASE, filter=anonymous)
    return path


def write_wheel(prefix: Path, folder: Path, glibc_minor: int) -> Path:
    """It holds no Python. pip puts the programs themselves in bin/, and the rest beside that."""
    tag = f"py3-none-manylinux_2_{glibc_minor}_{MACHINE}"
    places = {"bin": "scripts", "libexec": "data/libexec", "share": "data/share"}
    path = folder / f"{RELEASE}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        wheel = _Wheel(archive)
        for source, place in places.items():
            for file in sorted(filter(Path.is_file, (prefix / source).rglob("*"))):
                name = f"{RELEASE}.data/{place}/{file.relative_to(prefix / source)}"
                wheel.add(name, file.read_bytes(), executable=source != "share")
        about = f"Wheel-Version: 1.0\nGenerator: sakia\nRoot-Is-Purelib: false\nTag: {tag}\n"
        wheel.add(f"{RELEASE}.dist-info/METADATA", METADATA.encode())
        wheel.add(f"{RELEASE}.dist-info/WHEEL", about.encode())
        wheel.add_record(f"{RELEASE}.dist-info/RECORD")
    return path


class _Wheel:
    """A zip file that ends with the hash and size of each of its members."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._rows: list[tuple[str, str, int]] = []

    def add(self, name: str, content: bytes, executable: bool = False) -> None:
        member = zipfile.ZipInfo(name)
        member.external_attr = (0o100755 if executable else 0o100644) << 16
        self._archive.writestr(member, content, zipfile.ZIP_DEFLATED, DEFLATE_LEVEL)
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        self._rows.append((name, f"sha256={digest.decode()}", len(content)))

    def add_record(self, name: str) -> None:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([*self._rows, (name, "", "")])
        self.add(name, text.getvalue().encode())
