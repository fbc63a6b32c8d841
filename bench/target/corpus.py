"""Public Singer streams, from the folder that SAKIA_CORPUS names, with their records repeated."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.duckdb_cli import query, quoted
from bench.errors import RunFailed
from bench.measure import Command, measure
from bench.site import OUTPUT_URL, Site
from bench.target.job import Job
from bench.target.ours import target_argv

STREAMS = {
    "aapl": "target-postgres/tap_aapl.singer",
    "commits": "target-postgres/commits.singer",
    "countries": "target-postgres/tap_countries.singer",
    "invoices": "target-s3/invoices-fixture.singer.jsonl",
}


@dataclass(frozen=True)
class CorpusStream:
    file: Path
    # Gives the format, the codec and the size of the input.
    like: Job
    name: str = "Sakia"

    def prepare(self, site: Site) -> Command:
        schemas, records = _messages(self.file, "SCHEMA"), _messages(self.file, "RECORD")
        source = site.scratch / "repeated.singer"
        source.write_text("".join(schemas + records * self._repeats(site)))
        return self._command(source, OUTPUT_URL, site)

    def check(self, site: Site, stdout: str) -> None:
        """Against a run on the file itself, whose values the tests compare one by one."""
        once = str(site.output_folder)
        measure(self._command(self.file, once, site), site)
        repeats = self._repeats(site)
        streams = Counter(json.loads(line)["stream"] for line in _messages(self.file, "RECORD"))
        for stream, records in streams.items():
            expected = (records * repeats, self._digest(f"{once}/{stream}", site)[1] * repeats)
            if (found := self._digest(f"{OUTPUT_URL}/{stream}", site)) != expected:
                raise RunFailed(f"the row count and hash of {stream} are {found}, not {expected}")

    def _repeats(self, site: Site) -> int:
        size = site.input_file(self.like.workload).stat().st_size
        return max(1, size // len("".join(_messages(self.file, "RECORD")).encode()))

    def _command(self, source: Path, destination: str, site: Site) -> Command:
        argv = target_argv(self.like, {"destination": destination}, site)
        return Command([*argv, "--input", str(source)])

    def _digest(self, folder: str, site: Site) -> tuple[int, int]:
        reader = "read_parquet" if self.like.format == "parquet" else "read_ndjson_objects"
        rows = f"{reader}({quoted(f'{folder}/**')}, hive_partitioning = false) AS stored"
        (totals,) = query(f"SELECT count(*) n, sum(hash(stored))::TEXT sum FROM {rows}", site)
        return totals["n"], int(totals["sum"])


@cache
def _messages(file: Path, type_: str) -> list[str]:
    with file.open() as lines:
        return [line.rstrip() + "\n" for line in lines if json.loads(line)["type"] == type_]
