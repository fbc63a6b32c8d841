"""Our side: target-s3, with default settings apart from the job's own."""

import json
import os
import shutil
from dataclasses import dataclass
from typing import Literal

from bench.measure import Command
from bench.paths import TARGET_S3
from bench.site import BUCKET, OUTPUT_URL, PREFIX, Site
from bench.target.batch_files import BatchFormat, batch_messages
from bench.target.check import check_last_state, check_objects
from bench.target.job import Job
from tests.support.minio import REGION


def target_argv(job: Job, place: dict[str, object], site: Site) -> list[str]:
    """`place` has the settings that say where the objects go."""
    config = place | {"format": {"format_type": job.format}, "compression": job.compression}
    if job.compression_level is not None:
        config["compression_level"] = job.compression_level
    config_file = site.scratch / "config.json"
    config_file.write_text(json.dumps(config | job.variation.settings))
    return [str(TARGET_S3), "--config", str(config_file)]


@dataclass(frozen=True)
class TargetS3:
    job: Job
    name: str = "Sakia"
    # If set, the records come in files of this format, which BATCH messages name.
    batch_format: BatchFormat | None = None
    # How often a pipe gives the input.
    repeats: int = 1
    store: Literal["minio", "folder", "azurite"] = "minio"
    delay_s: float | None = None
    on_one_core: bool = False

    def prepare(self, site: Site) -> Command:
        argv = target_argv(self.job, self._place(site), site)
        environment = site.azurite.environment() if self.store == "azurite" else {}
        if self.on_one_core:
            argv = [str(shutil.which("taskset")), "-c", str(min(os.sched_getaffinity(0))), *argv]
        input_file = site.input_file(self.job.workload)
        if self.batch_format:
            input_file = batch_messages(self.job.workload, self.batch_format, site)
        if self.job.from_pipe:
            return Command(argv, (input_file,) * self.repeats, environment)
        return Command([*argv, "--input", str(input_file)], environment=environment)

    def check(self, site: Site, stdout: str) -> None:
        check_last_state(stdout, self.job.workload, site)
        if self.store == "azurite":
            _download_blobs(site)
        folder = OUTPUT_URL if self.store == "minio" else str(site.output_folder)
        check_objects(self.job, site, folder, self.repeats)

    def _place(self, site: Site) -> dict[str, object]:
        if self.store == "folder":
            return {"destination": str(site.output_folder)}
        if self.store == "azurite":
            return {"destination": f"az://{site.container.container_name}/{PREFIX}"}
        aws = {
            "aws_bucket": BUCKET,
            "aws_region": REGION,
            "aws_endpoint_override": site.endpoint(self.delay_s),
            "aws_access_key_id": site.minio.access_key,
            "aws_secret_access_key": site.minio.secret_key,
        }
        return {"cloud_provider": {"cloud_provider_type": "aws", "aws": aws}, "prefix": PREFIX}


def _download_blobs(site: Site) -> None:
    """DuckDB, which checks the rows, reads them from the output folder."""
    for name in site.blob_sizes():
        file = site.scratch / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(site.container.download_blob(name).readall())
