"""Our side with Azurite, which emulates Azure Blob Storage, in the place of MinIO."""

import json
from dataclasses import dataclass

from azure.storage.blob import ContainerClient

from bench.measure import Command
from bench.paths import TARGET_S3
from bench.site import BUCKET, PREFIX, Site
from bench.target.check import check_objects
from bench.target.job import Job


@dataclass(frozen=True)
class ToAzure:
    job: Job
    name: str = "Sakia"

    def prepare(self, site: Site) -> Command:
        container = _container(site)
        if container.exists():
            container.delete_container()
        container.create_container()
        config = site.scratch / "config.json"
        settings = {
            "destination": f"az://{BUCKET}/{PREFIX}",
            "format": {"format_type": self.job.format},
            "compression": self.job.compression,
        }
        config.write_text(json.dumps(settings))
        source = site.input_file(self.job.workload)
        argv = [str(TARGET_S3), "--config", str(config), "--input", str(source)]
        return Command(argv, environment=site.azurite.environment())

    def check(self, site: Site, stdout: str) -> None:
        container = _container(site)
        for name in container.list_blob_names():
            (site.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (site.scratch / name).write_bytes(container.download_blob(name).readall())
        check_objects(self.job, site, str(site.output_folder))


def _container(site: Site) -> ContainerClient:
    return ContainerClient.from_connection_string(site.azurite.connection_string, BUCKET)
