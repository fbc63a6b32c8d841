"""Runs `sakia put` in a clean environment."""

import json
import random
import subprocess
import time
from contextlib import contextmanager

from tests.support.target import (
    BUILD,
    RUN_TIMEOUT_SECONDS,
    WAIT_TIMEOUT_SECONDS,
    Run,
    clean_environment,
)

MIB = 2**20
PART = 16 * MIB
EXISTS = 3


def random_bytes(size):
    return random.Random(size).randbytes(size)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def wait_until(condition):
    deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


class Put:
    def __init__(self, workspace, environment):
        self.workspace = workspace
        self.environment = {**clean_environment(workspace), **environment}

    def file(self, name, body=b"text"):
        path = self.workspace / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(body)
        return name

    def forget_keys(self):
        del self.environment["AWS_ACCESS_KEY_ID"], self.environment["AWS_SECRET_ACCESS_KEY"]

    @contextmanager
    def start(self, *arguments, **streams):
        """Each stream that is not given is a pipe."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [BUILD / "bin" / "sakia", "put", *arguments]
        with subprocess.Popen(
            command, cwd=self.workspace, env=self.environment, **(pipes | streams)
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def __call__(self, *arguments, data=None, **streams):
        with self.start(*arguments, **streams) as process:
            return finish(process, data)

    def configured(self, config, *arguments, data=None):
        self.file("writer.json", json.dumps(config).encode())
        return self("--config", "writer.json", *arguments, data=data)


def finish(process, data=None):
    stdout, stderr = process.communicate(data, timeout=RUN_TIMEOUT_SECONDS)
    return Run(process.returncode, (stdout or b"").decode("latin-1"), (stderr or b"").decode())
