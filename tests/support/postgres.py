"""A real PostgreSQL server on a free loopback port, for tests and benchmarks."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psycopg

LOOPBACK = "127.0.0.1"
SUPERUSER = "sakia"
START_TIMEOUT_SECONDS = 60
START_ATTEMPTS = 3


@dataclass(frozen=True)
class Postgres:
    """One database of a running server, and the superuser's password."""

    port: int
    password: str
    certificate: Path | None = None
    """With TLS: the server's self-signed certificate, for `sslrootcert`."""
    database: str = "postgres"
    user: str = SUPERUSER
    host: str = LOOPBACK

    @property
    def dsn(self) -> str:
        return f"postgresql://{self.user}:{self.password}@{self.host}:{self.port}/{self.database}"

    def environment(self) -> dict[str, str]:
        """Variables that point libpq at this database."""
        return {
            "PGHOST": self.host,
            "PGPORT": str(self.port),
            "PGDATABASE": self.database,
            "PGUSER": self.user,
            "PGPASSWORD": self.password,
        }

    def connect(self) -> Any:
        """A psycopg connection that commits each statement."""
        return psycopg.connect(self.dsn, autocommit=True)

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        """Runs `sql` on a connection of its own, and returns its rows, if it has any."""
        with self.connect() as connection:
            cursor = connection.execute(sql)
            return list(cursor) if cursor.description else []

    def new_database(self) -> "Postgres":
        """An empty database on the same server."""
        name = f"test_{secrets.token_hex(6)}"
        self.query(f"CREATE DATABASE {name}")
        return replace(self, database=name)


@contextmanager
def running_postgres(*, tls: bool = False) -> Iterator[Postgres]:
    """Starts `postgres` from PATH in a temporary folder, and stops it on leaving.

    Durability settings are the defaults. With `tls`, the server refuses plain connections.
    """
    if shutil.which("postgres") is None:
        raise RuntimeError("postgres is not on PATH; `make test` installs it")
    with tempfile.TemporaryDirectory(prefix="sakia-postgres-") as name:
        folder = Path(name)
        password = secrets.token_hex(16)
        _create_cluster(folder, password)
        certificate = _demand_tls(folder / "data") if tls else None
        # Another process can take the port between our finding it and the server's binding it.
        for _ in range(START_ATTEMPTS):
            server = Postgres(_free_port(), password, certificate)
            process = _start(folder, server)
            try:
                if _became_ready(process, server):
                    yield server
                    return
            finally:
                # An immediate shutdown: the data is thrown away, but the children must end too.
                process.send_signal(signal.SIGQUIT)
                process.wait()
        raise RuntimeError(f"PostgreSQL did not start:\n{(folder / 'log').read_text()}")


def _unprivileged(*command: str) -> list[str]:
    """PostgreSQL refuses to run as root, so root runs it in a user namespace."""
    as_user = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
    return [*(as_user if os.geteuid() == 0 else []), *command]


def _run(command: list[str], folder: Path) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{result.stderr}")


def _create_cluster(folder: Path, password: str) -> None:
    (folder / "password").write_text(password)
    options = ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"]
    _run(_unprivileged("initdb", "-U", SUPERUSER, "--pwfile=password", *options, "data"), folder)


def make_certificate(folder: Path) -> Path:
    """Writes a self-signed certificate for the loopback address, and its key."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    names = ["-subj", "/CN=sakia-test", "-addext", f"subjectAltName=IP:{LOOPBACK}"]
    files = ["-keyout", "server.key", "-out", "server.crt"]
    _run(["openssl", "req", "-x509", *key, *names, *files], folder)
    (folder / "server.key").chmod(0o600)
    return folder / "server.crt"


def _demand_tls(data: Path) -> Path:
    (data / "pg_hba.conf").write_text(f"hostssl all all {LOOPBACK}/32 scram-sha-256\n")
    return make_certificate(data)


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def _start(folder: Path, server: Postgres) -> subprocess.Popen[bytes]:
    settings = {
        "listen_addresses": LOOPBACK,
        "port": server.port,
        "unix_socket_directories": "",
        "ssl": "on" if server.certificate else "off",
        "timezone": "UTC",
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    with (folder / "log").open("wb") as log:
        return subprocess.Popen(
            _unprivileged("postgres", "-D", "data", *options),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )


def _became_ready(process: subprocess.Popen[bytes], server: Postgres) -> bool:
    """Waits until the server answers a query. False if it exits or takes too long."""
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            server.query("SELECT 1")
            return True
        except psycopg.OperationalError:
            time.sleep(0.02)
    return False
