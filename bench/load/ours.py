"""Our side: `sakia run`, with default settings apart from the job's own."""

import json
from dataclasses import dataclass

from bench.load import events
from bench.measure import Command
from bench.paths import SAKIA
from bench.site import Site


def run_command(
    site: Site, *, url: str, format: str, query: str, table: str, runtime: dict[str, object]
) -> Command:
    spec = {
        "source": {"type": "object_store", "url": url, "format": {"type": format}},
        "transforms": [{"id": "shape", "type": "sql", "query": query}],
        "sink": {"type": "postgres", "target": f"public.{table}"},
        "runtime": runtime,
    }
    head = {"apiVersion": "sakia/v1", "kind": "Pipeline", "metadata": {"name": "bench"}}
    document = site.scratch / "pipeline.yaml"
    document.write_text(json.dumps(head | {"spec": spec}))
    return Command([str(SAKIA), "run", str(document)], environment=site.postgres.environment())


@dataclass(frozen=True)
class SakiaRun:
    format: events.Format
    # More than one means `commit: object`, with a ledger.
    connections: int = 1
    name: str = "Sakia"

    def prepare(self, site: Site) -> Command:
        url = f"{events.input_folder(self.format, site)}/"
        events.empty_table(site)
        runtime: dict[str, object] = {}
        if self.connections > 1:
            runtime = {"checkpoint": True, "commit": "object", "connections": self.connections}
        return run_command(
            site,
            url=url,
            format=self.format,
            query=events.QUERY,
            table=events.TABLE,
            runtime=runtime,
        )

    def check(self, site: Site, stdout: str) -> None:
        events.check_table(site)
