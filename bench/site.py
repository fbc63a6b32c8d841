"""What both sides of a row share: the servers, a bucket, a scratch folder and the inputs."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path

from azure.storage.blob import ContainerClient

from bench.relay import relay
from bench.workloads.generate import input_file
from bench.workloads.shapes import Workload
from tests.support.azurite import Azurite, running_azurite
from tests.support.minio import Minio, running_minio
from tests.support.postgres import Postgres, running_postgres

BUCKET = "bench"
PREFIX = "out"
OUTPUT_URL = f"s3://{BUCKET}/{PREFIX}"


@dataclass(frozen=True)
class Site:
    minio: Minio
    scratch: Path
    seed: int
    records: int
    cleanup: ExitStack

    @cached_property
    def postgres(self) -> Postgres:
        """Started by the first row that needs it."""
        return self.cleanup.enter_context(running_postgres())

    @cached_property
    def azurite(self) -> Azurite:
        return self.cleanup.enter_context(running_azurite())

    @cached_property
    def container(self) -> ContainerClient:
        """What the bucket is in Azurite."""
        container = ContainerClient.from_connection_string(self.azurite.connection_string, BUCKET)
        container.create_container()
        return container

    @property
    def output_folder(self) -> Path:
        """What `OUTPUT_URL` is in the bucket."""
        return self.scratch / PREFIX

    def endpoint(self, delay_s: float | None) -> str:
        """MinIO's, or that of a relay which adds `delay_s` to each request."""
        return self.minio.endpoint if delay_s is None else relay(self.minio.endpoint, delay_s)

    def input_file(self, workload: Workload) -> Path:
        return input_file(workload, self.seed, self.records_of(workload))

    def records_of(self, workload: Workload) -> int:
        return max(1, self.records // workload.divisor)

    def environment(self) -> dict[str, str]:
        """All that a program gets, so that none of the user's settings reaches it."""
        return {"HOME": str(self.scratch), "TZ": "UTC"} | self.minio.environment()

    def object_sizes(self) -> dict[str, int]:
        pages = self.minio.client().get_paginator("list_objects_v2").paginate(Bucket=BUCKET)
        return {item["Key"]: item["Size"] for page in pages for item in page.get("Contents", [])}

    def blob_sizes(self) -> dict[str, int]:
        """Does not start Azurite for a row that has no use for it."""
        blobs = self.container.list_blobs() if "container" in vars(self) else []
        return {blob.name: blob.size for blob in blobs}

    def output_bytes(self) -> int:
        files = [path.stat().st_size for path in self.output_folder.rglob("*") if path.is_file()]
        return sum([*self.object_sizes().values(), *self.blob_sizes().values(), *files])

    def delete_output(self) -> None:
        shutil.rmtree(self.output_folder, ignore_errors=True)
        for name in self.blob_sizes():
            self.container.delete_blob(name)
        client = self.minio.client()
        for keys in batched(self.object_sizes(), 1000):
            client.delete_objects(Bucket=BUCKET, Delete={"Objects": [{"Key": key} for key in keys]})


@contextmanager
def open_site(seed: int, records: int) -> Iterator[Site]:
    with ExitStack() as cleanup:
        minio = cleanup.enter_context(running_minio())
        scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sakia-bench-"))
        minio.client().create_bucket(Bucket=BUCKET)
        yield Site(minio, Path(scratch), seed, records, cleanup)
