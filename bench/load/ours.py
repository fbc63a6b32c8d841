"""Our side: `sakia run`, with default settings apart from the job's own."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.errors import RunFailed
from bench.load import events
from bench.load.events import Events
from bench.measure import Command
from bench.paths import SAKIA
from bench.site import Site

type Fields = dict[str, object]


def run_command(
    site: Site, url: str, format: str, query: str, spec: Fields, delay_s: float | None = None
) -> Command:
    """`spec` has the sink, and may have a runtime."""
    spec = spec | {
        "source": {"type": "object_store", "url": url, "format": {"type": format}},
        "transforms": [{"id": "shape", "type": "sql", "query": query}],
    }
    head = {"apiVersion": "sakia/v1", "kind": "Pipeline", "metadata": {"name": "bench"}}
    document = site.scratch / "pipeline.yaml"
    document.write_text(json.dumps(head | {"spec": spec}))
    environment = site.postgres.environment() | {"AWS_ENDPOINT_URL": site.endpoint(delay_s)}
    return Command([str(SAKIA), "run", str(document)], environment=environment)


def check_ledger(objects: int, site: Site) -> None:
    ((entries,),) = site.postgres.query("SELECT count(*) FROM sakia_ledger")
    if entries != objects:
        raise RunFailed(f"the ledger has {entries} entries, not {objects}")


@dataclass(frozen=True)
class SakiaRun:
    load: Events
    # More than one means `commit: object`, with a ledger.
    connections: int = 1
    name: str = "Sakia"
    # If set, the source is in MinIO, and so far away. Else it is a folder.
    delay_s: float | None = None

    def prepare(self, site: Site) -> Command:
        folder = self.load.folder(site)
        url = f"{folder}/" if self.delay_s is None else _uploaded(folder, site)
        self.load.make_table(site)
        sink: Fields = {"type": "postgres", "target": f"public.{events.TABLE}"}
        sink |= {"mode": self.load.mode} | ({"keys": ["id"]} if self.load.mode == "upsert" else {})
        spec: Fields = {"sink": sink}
        if self.connections > 1:
            spec["runtime"] = {
                "checkpoint": True,
                "commit": "object",
                "connections": self.connections,
            }
        format = self.load.format.removesuffix(".gz")
        return run_command(site, url, format, events.QUERY, spec, self.delay_s)

    def check(self, site: Site, stdout: str) -> None:
        self.load.check_table(site)
        if self.connections > 1:
            check_ledger(events.FILES, site)


@cache
def _uploaded(folder: Path, site: Site) -> str:
    client = site.minio.client()
    client.create_bucket(Bucket=folder.name)
    for file in folder.iterdir():
        client.upload_file(str(file), folder.name, file.name)
    return f"s3://{folder.name}/"
