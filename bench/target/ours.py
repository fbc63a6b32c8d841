"""Our side: target-s3, with default settings apart from the job's own."""

import json
import os
import shutil
from dataclasses import dataclass

from bench.errors import RunFailed
from bench.measure import Command
from bench.paths import TARGET_S3
from bench.site import BUCKET, OUTPUT_URL, PREFIX, Site
from bench.target.batch_files import BatchFormat, batch_messages
from bench.target.check import check_objects
from bench.target.job import Job
from bench.workloads.generate import state_after
from tests.support.minio import REGION


@dataclass(frozen=True)
class TargetS3:
    job: Job
    name: str = "Sakia"
    # If set, the records come in files of this format, which BATCH messages name.
    batch_format: BatchFormat | None = None
    # How often a pipe gives the input.
    repeats: int = 1
    to_folder: bool = False
    delay_s: float | None = None
    on_one_core: bool = False

    def prepare(self, site: Site) -> Command:
        config_file = site.scratch / "config.json"
        config_file.write_text(json.dumps(self._config(site)))
        argv = [str(TARGET_S3), "--config", str(config_file)]
        if self.on_one_core:
            argv = [str(shutil.which("taskset")), "-c", str(min(os.sched_getaffinity(0))), *argv]
        input_file = site.input_file(self.job.workload)
        if self.batch_format:
            input_file = batch_messages(self.job.workload, self.batch_format, site)
        if self.job.from_pipe:
            return Command(argv, (input_file,) * self.repeats)
        return Command([*argv, "--input", str(input_file)])

    def check(self, site: Site, stdout: str) -> None:
        states = stdout.splitlines()
        if not states or json.loads(states[-1]) != state_after(site.records_of(self.job.workload)):
            raise RunFailed(f"stdout ends with {states[-1:]}, not with the input's last STATE")
        folder = str(site.output_folder) if self.to_folder else OUTPUT_URL
        check_objects(self.job, site, folder, self.repeats)

    def _config(self, site: Site) -> dict[str, object]:
        config: dict[str, object] = {
            "format": {"format_type": self.job.format},
            "cloud_provider": {
                "cloud_provider_type": "aws",
                "aws": {
                    "aws_bucket": BUCKET,
                    "aws_region": REGION,
                    "aws_endpoint_override": site.endpoint(self.delay_s),
                    "aws_access_key_id": site.minio.access_key,
                    "aws_secret_access_key": site.minio.secret_key,
                },
            },
            "prefix": PREFIX,
            "compression": self.job.compression,
        }
        if self.to_folder:
            del config["cloud_provider"]
            config["destination"] = str(site.scratch)
        if self.job.compression_level is not None:
            config["compression_level"] = self.job.compression_level
        return config | self.job.variation.settings
