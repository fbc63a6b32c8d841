"""The peers of the `load` workload, and the limit that the server sets for any loader."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from bench.duckdb_cli import duckdb_argv, quoted
from bench.load import events
from bench.measure import Command, measure
from bench.paths import ADBC_PYTHON, PSQL
from bench.site import Site

ADBC_SCRIPT = Path(__file__).with_name("adbc_ingest.py")
NDJSON_TYPES = """{id: 'BIGINT', category: 'VARCHAR', amount: 'DOUBLE', active: 'BOOLEAN',
                   created_at: 'VARCHAR', note: 'VARCHAR'}"""


class EventsPeer:
    def prepare(self, site: Site) -> Command:
        argv = self.argv(site)
        events.empty_table(site)
        return Command(argv, environment=site.postgres.environment())

    def argv(self, site: Site) -> list[str]:
        raise NotImplementedError

    def check(self, site: Site, stdout: str) -> None:
        events.check_table(site)


@dataclass(frozen=True)
class Adbc(EventsPeer):
    format: events.Format
    name: str = "ADBC"

    def argv(self, site: Site) -> list[str]:
        folder = events.input_folder(self.format, site)
        return [str(ADBC_PYTHON), "-I", str(ADBC_SCRIPT), str(folder), self.format, events.TABLE]


@dataclass(frozen=True)
class DuckDbToPsql(EventsPeer):
    """It is given the types of the NDJSON, and passes its dates through as text."""

    format: events.Format
    name: str = "DuckDB | psql"

    def argv(self, site: Site) -> list[str]:
        files = quoted(events.input_folder(self.format, site) / "*")
        source = f"read_parquet({files})"
        if self.format == "ndjson":
            source = f"read_ndjson({files}, columns = {NDJSON_TYPES})"
        sql = f"""COPY (WITH input AS (FROM {source}) {events.QUERY})
                  TO '/dev/stdout' (FORMAT csv, HEADER false)"""
        return _shell(f"{shlex.join(duckdb_argv(sql, site))} | {_psql_copy('csv')}")


@dataclass(frozen=True)
class Limit(EventsPeer):
    """psql, sending the result as binary COPY that was made beforehand."""

    connections: int = 1
    name: str = "limit"

    def argv(self, site: Site) -> list[str]:
        files = [shlex.quote(str(self._file(part, site))) for part in range(self.connections)]
        return _shell(" & ".join(f"{_psql_copy('binary')} < {file}" for file in files) + " & wait")

    def _file(self, part: int, site: Site) -> Path:
        path = site.scratch / f"events-{part}-of-{self.connections}.copy"
        if not path.exists():
            rows = events.result_sql(
                events.part_of(events.source_rows(site), part, self.connections)
            )
            copy = f"COPY ({rows}) TO STDOUT (FORMAT binary)"
            argv = [str(PSQL), "-X", "-o", str(path), "-c", copy]
            measure(Command(argv, environment=site.postgres.environment()), site)
        return path


def _psql_copy(format: str) -> str:
    return shlex.join([str(PSQL), "-X", "-c", f"COPY {events.TABLE} FROM STDIN (FORMAT {format})"])


def _shell(script: str) -> list[str]:
    return ["/bin/bash", "-o", "pipefail", "-c", script]
