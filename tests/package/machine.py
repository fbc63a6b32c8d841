"""A stand-in for a user's machine: glibc, the time zones, one folder, and nothing else."""

import os
import re
import subprocess
from pathlib import Path

from tests.support.build import ROOT
from tests.support.messages import encode
from tests.support.minio import AWS_ISOLATION
from tests.support.target import RUN_TIMEOUT_SECONDS, Run

BWRAP = ROOT / ".cache" / "package-env" / "bin" / "bwrap"
GLIBC_PARTS = ["libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2"]
GLIBC_PARTS += ["librt.so.1"]


def _glibc():
    listing = subprocess.check_output(["ldd", "/bin/true"], text=True)
    libc, loader = map(Path, re.findall(r"(/\S+) \(", listing))
    return [loader, *(libc.with_name(name) for name in GLIBC_PARTS)]


class BareMachine:
    """Runs an installed copy in a mount namespace, as a user who is not root.

    It has no shell, no conda, no checkout and no library but glibc. It shares the loopback network.
    """

    def __init__(self, prefix, home):
        self.prefix = prefix
        self.home = home
        self.environment = {"PATH": "/opt/a place/bin", "HOME": "/home/user", **AWS_ISOLATION}
        # Files of this machine, by the path at which the other one has them.
        self.files = {path: path for path in [*_glibc(), "/usr/share/zoneinfo"]}

    def write(self, name, text):
        (self.home / name).write_text(text)

    def run(self, *command, stdin=b""):
        sandbox = [BWRAP, "--unshare-user", "--uid", "1000", "--gid", "1000", "--die-with-parent"]
        sandbox += ["--dev", "/dev", "--ro-bind", "/proc", "/proc", "--tmpfs", "/tmp"]
        sandbox += ["--bind", self.home, "/home/user", "--chdir", "/home/user"]
        for place, file in {"/opt/a place": self.prefix, **self.files}.items():
            sandbox += ["--ro-bind", os.path.realpath(file), place]
        done = subprocess.run(
            [*sandbox, *command],
            env=self.environment,
            input=encode(stdin),
            capture_output=True,
            timeout=RUN_TIMEOUT_SECONDS,
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode())

    def succeed(self, *command, stdin=b""):
        run = self.run(*command, stdin=stdin)
        run.assert_succeeded()
        return run
