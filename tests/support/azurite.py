"""Azurite, Microsoft's emulator of Azure Blob Storage, on loopback."""

import base64
import fcntl
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.minio import LOOPBACK
from tests.support.server_process import running_server

VERSION = "3.38.0"
HOME = Path(__file__).resolve().parents[2] / ".cache" / f"azurite-{VERSION}"
ACCOUNT = "sakiatest"


@dataclass(frozen=True)
class Azurite:
    endpoint: str
    key: str

    @property
    def connection_string(self) -> str:
        return (
            f"DefaultEndpointsProtocol=http;AccountName={ACCOUNT};AccountKey={self.key};"
            f"BlobEndpoint={self.endpoint}"
        )

    def environment(self) -> dict[str, str]:
        return {"AZURE_STORAGE_CONNECTION_STRING": self.connection_string}


@contextmanager
def running_azurite() -> Iterator[Azurite]:
    key = base64.b64encode(secrets.token_bytes(32)).decode()
    command = [_install(), "--blobHost", LOOPBACK, "--blobPort", "0", "--inMemoryPersistence"]
    command += ["--silent", "--disableTelemetry", "--skipApiVersionCheck"]
    with running_server(command, {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{key}"}) as url:
        yield Azurite(f"{url}/{ACCOUNT}", key)


def _install() -> str:
    """Installs it from npm the first time, and gives the program."""
    HOME.mkdir(exist_ok=True)
    with (HOME / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (HOME / ".ready").exists():
            flags = ["--prefix", str(HOME), "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run(["npm", "install", *flags, f"azurite@{VERSION}"], check=True)
            (HOME / ".ready").touch()
    return str(HOME / "node_modules" / ".bin" / "azurite-blob")
