"""The `load` workload into a DuckDB file or into objects, by us and by DuckDB alone."""

from dataclasses import dataclass
from typing import Literal

from bench.duckdb_cli import duckdb_argv, query, quoted
from bench.errors import RunFailed
from bench.load import events
from bench.load.events import Events
from bench.load.ours import Fields, run_command
from bench.measure import Command
from bench.site import OUTPUT_URL, Site

type Sink = Literal["duckdb", "parquet", "csv"]

SINKS: list[Sink] = ["duckdb", "parquet", "csv"]
LOAD = Events()


@dataclass(frozen=True)
class FileSink:
    sink: Sink
    name: Literal["Sakia", "DuckDB"]

    def prepare(self, site: Site) -> Command:
        site.output_folder.mkdir()
        folder = LOAD.folder(site)
        if self.name == "Sakia":
            return run_command(
                site, f"{folder}/", "parquet", events.QUERY, {"sink": self._fields(site)}
            )
        rows = f"WITH input AS (FROM read_parquet({quoted(folder / '*')})) {events.QUERY}"
        options = ", COMPRESSION zstd" if self.sink == "parquet" else ""
        sql = f"COPY ({rows}) TO '{OUTPUT_URL}/all.{self.sink}' (FORMAT {self.sink}{options})"
        if self.sink == "duckdb":
            sql = f"ATTACH {quoted(_database(site))} AS sink; CREATE TABLE sink.events AS {rows}"
        return Command(duckdb_argv(sql, site))

    def _fields(self, site: Site) -> Fields:
        if self.sink == "duckdb":
            return {"type": "duckdb", "path": _database(site), "target": "events", "create": True}
        return {"type": "object_store", "url": f"{OUTPUT_URL}/", "format": {"type": self.sink}}

    def check(self, site: Site, stdout: str) -> None:
        attach, stored = "", f"'{OUTPUT_URL}/**/*.{self.sink}'"
        if self.sink == "duckdb":
            attach, stored = f"ATTACH {quoted(_database(site))} AS sink;", "sink.events"
        expected = f"({events.result_sql(range(LOAD.rows(site)))})"
        digests = [
            query(
                f"{attach} SELECT count(*), sum(hash(*COLUMNS(*)))::TEXT AS sum FROM {rows}", site
            )
            for rows in (stored, expected)
        ]
        if digests[0] != digests[1]:
            raise RunFailed(f"the row count and hash are {digests[0]}, not {digests[1]}")


def _database(site: Site) -> str:
    return str(site.output_folder / "sink.duckdb")
