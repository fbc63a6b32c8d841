"""Our side: target-s3, with default settings apart from the job's own."""

import json
from dataclasses import dataclass

from bench.errors import RunFailed
from bench.measure import Command
from bench.paths import TARGET_S3
from bench.site import BUCKET, PREFIX, Site
from bench.target.check import check_objects
from bench.target.job import Job
from bench.workloads.generate import state_after
from tests.support.minio import REGION


@dataclass(frozen=True)
class TargetS3:
    job: Job
    name: str = "Sakia"

    def prepare(self, site: Site) -> Command:
        config_file = site.scratch / "config.json"
        config_file.write_text(json.dumps(self._config(site)))
        argv = [str(TARGET_S3), "--config", str(config_file)]
        input_file = site.input_file(self.job.workload)
        if self.job.from_pipe:
            return Command(argv, piped_input=input_file)
        return Command([*argv, "--input", str(input_file)])

    def check(self, site: Site, stdout: str) -> None:
        states = stdout.splitlines()
        if not states or json.loads(states[-1]) != state_after(site.records_of(self.job.workload)):
            raise RunFailed(f"stdout ends with {states[-1:]}, not with the input's last STATE")
        check_objects(self.job, site)

    def _config(self, site: Site) -> dict[str, object]:
        config: dict[str, object] = {
            "format": {"format_type": self.job.format},
            "cloud_provider": {
                "cloud_provider_type": "aws",
                "aws": {
                    "aws_bucket": BUCKET,
                    "aws_region": REGION,
                    "aws_endpoint_override": site.minio.endpoint,
                    "aws_access_key_id": site.minio.access_key,
                    "aws_secret_access_key": site.minio.secret_key,
                },
            },
            "prefix": PREFIX,
            "compression": self.job.compression,
        }
        if self.job.compression_level is not None:
            config["compression_level"] = self.job.compression_level
        return config | self.job.variation.settings
