"""A job: one command line, with places of its own to read and write, and what must hold of them."""

import subprocess
import threading
from abc import ABC, abstractmethod
from contextlib import contextmanager

from tests.support.proxy import Proxy
from tests.support.stores import Bucket, Folder
from tests.support.target import BUILD, Run, clean_environment

# No fault may keep a run going for longer.
BOUND_SECONDS = 60
ROLE = "arn:aws:iam::123456789012:role/sakia"


class Job(ABC):
    command: str
    # The fixtures that it is given, as keywords.
    servers = ()
    # Whether its result is incomplete without what it prints.
    needs_stdout = False

    def __init__(self, workspace):
        self.workspace = workspace
        self.environment = clean_environment(workspace)
        self.arguments = []
        self.stdin = b""
        self.child = None
        self.started = threading.Event()

    @abstractmethod
    def check(self, run):
        """What holds however a run ended. After exit status 0, that all is done."""

    def check_rerun(self, failed):
        """Does what its user would after `failed`, which must end right."""
        run = self.run()
        run.assert_succeeded()
        self.check(run)

    def check_tidy(self, proxy):
        """A run that was not killed leaves no file and no upload open."""
        assert not list(self.workspace.rglob(".sakia-*"))

    def run(self, *, before=(), environment=None, kill_after=None, **streams):
        """`before` is a command that goes on to run the job's."""
        stdin = self.workspace / "stdin"
        stdin.write_bytes(self.stdin)
        with stdin.open("rb") as source:
            self.child = subprocess.Popen(
                [*before, BUILD / "bin" / "sakia", self.command, *self.arguments],
                cwd=self.workspace,
                env=self.environment | (environment or {}),
                stdin=source,
                **({"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams),
            )
        self.started.set()
        try:
            outputs = self.child.communicate(timeout=kill_after or BOUND_SECONDS)
        except subprocess.TimeoutExpired:
            self.child.kill()
            outputs = self.child.communicate()
            assert kill_after, f"still running after {BOUND_SECONDS} s\n{outputs[1].decode()}"
        return Run(self.child.returncode, *((text or b"").decode() for text in outputs))


class InFolder:
    """Its store is a local folder."""

    def __init__(self, workspace):
        super().__init__(workspace)
        self.store = Folder(workspace / "lake")
        self.url = f"{self.store.path}/"
        self.prepare()


class InBucket:
    """Its store is a bucket, which `proxied` puts behind the proxy."""

    servers = ("minio", "s3_client")

    def __init__(self, workspace, minio, s3_client):
        super().__init__(workspace)
        self.store = Bucket(minio, s3_client)
        self.url = f"s3://{self.store.name}/"
        self.environment |= minio.environment()
        self.prepare()

    @contextmanager
    def proxied(self):
        """Gives the proxy, and the variables that lead a run to it."""
        with Proxy(self.store.minio.endpoint) as proxy:
            proxy.shorten_pages(self.store.minio)
            yield proxy, {"AWS_ENDPOINT_URL": proxy.endpoint}

    def use_role(self):
        """Signs in with keys that can be renewed."""
        id_, secret = (
            self.environment.pop(f"AWS_{n}") for n in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")
        )
        profiles = self.workspace / "credentials"
        profiles.write_text(
            f"[default]\nrole_arn = {ROLE}\nsource_profile = base\n"
            f"[base]\naws_access_key_id = {id_}\naws_secret_access_key = {secret}\n"
        )
        self.environment["AWS_SHARED_CREDENTIALS_FILE"] = str(profiles)

    def check_tidy(self, proxy):
        super().check_tidy(proxy)
        client = self.store.client
        for key in {request.key for request in proxy.requests if request.kind == "create"}:
            assert "Uploads" not in client.list_multipart_uploads(
                Bucket=self.store.name, Prefix=key
            )


def objects_in(store, prefix=""):
    """By key, less the hidden files of a folder."""
    keys = (key for key in store.list() if key.startswith(prefix) and ".sakia-" not in key)
    return {key: store.read(key) for key in keys}
