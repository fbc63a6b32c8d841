"""The library's side: the example that writes Arrow streams, built on `Target` and `Sink`."""

import json
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench.measure import Command
from bench.paths import TARGET_ARROW
from bench.site import Site
from bench.target.check import check_last_state, check_objects
from bench.target.job import Job
from bench.workloads.shapes import Workload


@dataclass(frozen=True)
class TargetArrow:
    workload: Workload
    name: str = "Sakia"
    # How often a pipe gives the input.
    repeats: int = 1

    def prepare(self, site: Site) -> Command:
        config = site.scratch / "config.json"
        config.write_text(json.dumps({"destination": str(site.output_folder)}))
        source = site.input_file(self.workload)
        return Command([str(TARGET_ARROW), "--config", str(config)], (source,) * self.repeats)

    def check(self, site: Site, stdout: str) -> None:
        check_last_state(stdout, self.workload, site)
        for file in list(site.output_folder.rglob("*.arrows")):
            _turn_into_parquet(file)
        job = Job(self.workload, "parquet", "none")
        check_objects(job, site, str(site.output_folder), self.repeats)


def _turn_into_parquet(file: Path) -> None:
    """DuckDB, which checks the rows, does not read Arrow streams."""
    rows = pa.ipc.open_stream(file.read_bytes()).read_all()
    pq.write_table(rows, file.with_suffix(".parquet"), compression="none")
    file.unlink()
