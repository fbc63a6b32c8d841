"""Finds the shared libraries that the programs need, and cuts their ties to this machine."""

import re
from collections.abc import Iterable
from pathlib import Path

from release.tools import ENV, PATCHELF, READELF, STRIP, run

# Not lib/, where a copy of OpenSSL or libstdc++ would be found by the prefix's other programs.
FOLDER = "libexec/sakia"

GLIBC = re.compile(r"(lib(c|dl|m|pthread|resolv|rt|util)|ld-linux[-\w]*)\.so\.\d")

# conda writes the environment's path into libraries. These files have a usual place to point to.
SYSTEM_PATHS = {
    b"/ssl/certs": b"/etc/ssl/certs",  # OpenSSL, for libpq: Debian, SUSE and Arch
    b"/ssl/cert.pem": b"/etc/pki/tls/cert.pem",  # the same for Red Hat and Amazon Linux
    b"/etc": b"/etc",  # libpq's pg_service.conf
}
# For the rest, such as openssl.cnf and plugins. The machine's own are for another build, and the
# builder's path may be one that anybody can create: pip builds under /tmp.
NOWHERE = b"/nonexistent"


def needed_by(programs: Iterable[Path]) -> dict[str, Path]:
    """Each library's file in the environment, by the name under which it is loaded."""
    found = {}
    for line in run("ldd", *programs).splitlines():
        name, arrow, place = line.strip().partition(" => ")
        if not arrow or GLIBC.fullmatch(Path(name).name):
            continue
        found[name] = Path(place.rpartition(" (")[0]).resolve()
        if not found[name].is_relative_to(ENV):
            raise SystemExit(f"{name} must come from {ENV}, but ldd says: {place}")
    return found


def relocate(file: Path, search_path: str) -> None:
    run(STRIP, "--strip-debug", file)
    # Unlike RUNPATH, RPATH beats an LD_LIBRARY_PATH that is set for some other program.
    run(PATCHELF, "--force-rpath", "--set-rpath", search_path, file)
    file.write_bytes(_without_prefix(file.read_bytes()))


def _without_prefix(binary: bytes) -> bytes:
    """Each C string keeps its place. conda pads those that it rewrote, so they can also grow."""
    prefix = bytes(ENV)

    def rewrite(found: re.Match[bytes]) -> bytes:
        rest = found[1]
        text = SYSTEM_PATHS.get(rest) or NOWHERE + rest.replace(prefix, NOWHERE)
        if len(text) >= len(found[0]):
            raise SystemExit(f"no room in a library to replace {found[1]!r} with {text!r}")
        return text.ljust(len(found[0]), b"\0")

    return re.sub(re.escape(prefix) + rb"([^\0]*)\0+", rewrite, binary)


def oldest_glibc(files: Iterable[Path]) -> int:
    """The N of the first glibc 2.N that has all that they use."""
    return max(map(int, re.findall(r"GLIBC_2\.(\d+)", run(READELF, "--version-info", *files))))
