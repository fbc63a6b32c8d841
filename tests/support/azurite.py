"""Azurite, Microsoft's emulator of Azure Blob Storage, on loopback."""

import base64
import fcntl
import secrets
import subprocess
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from azure.storage.blob import BlobServiceClient

from tests.support.minio import LOOPBACK
from tests.support.server_process import running_server
from tests.support.stores import Store

VERSION = "3.35.0"
HOME = Path(__file__).resolve().parents[2] / ".cache" / f"azurite-{VERSION}"
ACCOUNT = "sakiatest"


@dataclass(frozen=True)
class Azurite:
    endpoint: str
    key: str

    @property
    def connection_string(self):
        return (
            f"DefaultEndpointsProtocol=http;AccountName={ACCOUNT};AccountKey={self.key};"
            f"BlobEndpoint={self.endpoint}"
        )

    def environment(self):
        return {"AZURE_STORAGE_CONNECTION_STRING": self.connection_string}


class Container(Store):
    """A fresh container."""

    def __init__(self, azurite):
        self.name = f"test-{uuid.uuid4().hex}"
        service = BlobServiceClient.from_connection_string(azurite.connection_string)
        self.client = service.create_container(self.name)

    def settings(self):
        return {"destination": f"az://{self.name}"}

    def list(self):
        return sorted(self.client.list_blob_names())

    def read(self, key):
        return self.client.download_blob(key).readall()

    def write(self, key, body):
        self.client.upload_blob(key, body, overwrite=True)


@contextmanager
def running_azurite():
    key = base64.b64encode(secrets.token_bytes(32)).decode()
    command = [_install(), "--blobHost", LOOPBACK, "--blobPort", "0", "--inMemoryPersistence"]
    command += ["--silent", "--disableTelemetry", "--skipApiVersionCheck"]
    with running_server(command, {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{key}"}) as url:
        yield Azurite(f"{url}/{ACCOUNT}", key)


def _install():
    """Installs it from npm the first time, and gives the program."""
    HOME.mkdir(exist_ok=True)
    with (HOME / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (HOME / ".ready").exists():
            flags = ["--prefix", HOME, "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run(["npm", "install", *flags, f"azurite@{VERSION}"], check=True)
            (HOME / ".ready").touch()
    return HOME / "node_modules" / ".bin" / "azurite-blob"
