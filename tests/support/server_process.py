"""Runs a server that picks a free loopback port and prints its URL."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tests.support.minio import LOOPBACK, START_TIMEOUT_SECONDS


@contextmanager
def running_server(command: Sequence[str | Path], environment: dict[str, str]) -> Iterator[str]:
    """Starts `command` in a temporary folder, gives its URL, and stops it on leaving."""
    with tempfile.TemporaryDirectory(prefix="sakia-server-") as folder:
        log = Path(folder) / "log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={"HOME": folder, "PATH": os.environ["PATH"], **environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + START_TIMEOUT_SECONDS
            while not (url := re.search(rf"(http://{LOOPBACK}:[1-9]\d*)\s", log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield url[1]
        finally:
            process.kill()
            process.wait()
