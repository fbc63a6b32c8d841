"""A real MinIO server on a free loopback port, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

LOOPBACK = "127.0.0.1"
REGION = "us-east-1"
START_TIMEOUT_SECONDS = 60
START_ATTEMPTS = 3

# Keeps an AWS SDK from the user's own profiles and from the instance metadata service.
AWS_ISOLATION = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


@dataclass(frozen=True)
class Minio:
    """The address and root keys of a running server."""

    endpoint: str
    access_key: str
    secret_key: str

    def client(self, service: str = "s3") -> Any:
        """A boto3 client for this server: `s3`, or `sts` for temporary keys."""
        session = boto3.Session(self.access_key, self.secret_key, region_name=REGION)
        config = Config(s3={"addressing_style": "path"}, proxies={})
        return session.client(service, endpoint_url=self.endpoint, config=config)

    def environment(self) -> dict[str, str]:
        """Variables that point an AWS SDK at this server and at nothing else."""
        return {
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_REGION": REGION,
            "AWS_DEFAULT_REGION": REGION,
            **AWS_ISOLATION,
        }


@contextmanager
def running_minio() -> Iterator[Minio]:
    """Starts `minio` from PATH in a temporary folder, and stops it on leaving."""
    program = shutil.which("minio")
    if program is None:
        raise RuntimeError("minio is not on PATH; `make test` installs it")
    with tempfile.TemporaryDirectory(prefix="sakia-minio-") as name:
        folder = Path(name)
        # Another process can take the port between our finding it and MinIO's binding it.
        for _ in range(START_ATTEMPTS):
            port = _free_port()
            server = Minio(f"http://{LOOPBACK}:{port}", "sakia-test", secrets.token_hex(16))
            process = _start(program, folder, port, server)
            try:
                if _became_ready(process, port):
                    yield server
                    return
            finally:
                # The data is thrown away, so there is nothing to shut down gracefully for.
                process.kill()
                process.wait()
        raise RuntimeError(f"MinIO did not start:\n{(folder / 'log').read_text()}")


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def _start(program: str, folder: Path, port: int, server: Minio) -> subprocess.Popen[bytes]:
    environment = {
        "HOME": str(folder),
        "PATH": os.environ["PATH"],
        "MINIO_ROOT_USER": server.access_key,
        "MINIO_ROOT_PASSWORD": server.secret_key,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    }
    command = [program, "server", "--quiet", "--address", f"{LOOPBACK}:{port}", folder / "data"]
    with (folder / "log").open("wb") as log:
        return subprocess.Popen(
            [str(word) for word in command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )


def _became_ready(process: subprocess.Popen[bytes], port: int) -> bool:
    """Waits until the server takes writes. False if it exits or takes too long."""
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection(LOOPBACK, port, timeout=5)
        try:
            # Unlike /ready, /cluster answers 200 only once buckets and keys are loaded.
            connection.request("GET", "/minio/health/cluster")
            if connection.getresponse().status == 200:
                return True
        except (OSError, HTTPException):
            pass
        finally:
            connection.close()
        time.sleep(0.05)
    return False
