"""The peers of the `load` workload, and the limit that the server sets for any loader."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from bench.duckdb_cli import duckdb_argv, quoted
from bench.load import events
from bench.load.events import Events
from bench.measure import Command, measure
from bench.paths import ADBC_PYTHON, PSQL
from bench.site import Site

ADBC_SCRIPT = Path(__file__).with_name("adbc_ingest.py")
NDJSON_TYPES = """{id: 'BIGINT', category: 'VARCHAR', amount: 'DOUBLE', active: 'BOOLEAN',
                   created_at: 'VARCHAR', note: 'VARCHAR'}"""


@dataclass(frozen=True)
class EventsPeer:
    load: Events

    def prepare(self, site: Site) -> Command:
        argv = self.argv(site)
        self.load.make_table(site)
        return Command(argv, environment=site.postgres.environment())

    def argv(self, site: Site) -> list[str]:
        raise NotImplementedError

    def check(self, site: Site, stdout: str) -> None:
        self.load.check_table(site)


@dataclass(frozen=True)
class Adbc(EventsPeer):
    name: str = "ADBC"

    def argv(self, site: Site) -> list[str]:
        folder = self.load.folder(site)
        return [
            str(ADBC_PYTHON),
            "-I",
            str(ADBC_SCRIPT),
            str(folder),
            self.load.format,
            events.TABLE,
        ]


@dataclass(frozen=True)
class DuckDbToPsql(EventsPeer):
    """It is given the types of the NDJSON, and passes its dates through as text."""

    name: str = "DuckDB | psql"

    def argv(self, site: Site) -> list[str]:
        files = quoted(self.load.folder(site) / "*")
        source = f"read_parquet({files})"
        if self.load.format == "ndjson":
            source = f"read_ndjson({files}, columns = {NDJSON_TYPES})"
        sql = f"""COPY (WITH input AS (FROM {source}) {events.QUERY})
                  TO '/dev/stdout' (FORMAT csv, HEADER false)"""
        return _shell(f"{shlex.join(duckdb_argv(sql, site))} | {_psql(_copy(events.TABLE, 'csv'))}")


@dataclass(frozen=True)
class Limit(EventsPeer):
    """psql, sending the result as binary COPY that was made beforehand."""

    connections: int = 1
    name: str = "limit"

    def argv(self, site: Site) -> list[str]:
        files = [shlex.quote(str(self._file(part, site))) for part in range(self.connections)]
        psql = _psql(*self._statements())
        return _shell(" & ".join(f"{psql} < {file}" for file in files) + " & wait")

    def _statements(self) -> list[str]:
        if self.load.mode == "upsert":
            names = [column.split()[0] for column in events.COLUMNS.split(",")][1:]
            changes = ", ".join(f"{name} = excluded.{name}" for name in names)
            return [
                f"CREATE TEMP TABLE stage (LIKE {events.TABLE})",
                _copy("stage", "binary"),
                f"INSERT INTO {events.TABLE} TABLE stage ON CONFLICT (id) DO UPDATE SET {changes}",
            ]
        delete = [f"DELETE FROM {events.TABLE}"] if self.load.mode == "overwrite" else []
        return [*delete, _copy(events.TABLE, "binary")]

    def _file(self, part: int, site: Site) -> Path:
        path = site.scratch / f"events-{self.load.size}-{part}-of-{self.connections}.copy"
        if not path.exists():
            rows = events.result_sql(events.part_of(self.load.rows(site), part, self.connections))
            copy = f"COPY ({rows}) TO STDOUT (FORMAT binary)"
            argv = [str(PSQL), "-X", "-o", str(path), "-c", copy]
            measure(Command(argv, environment=site.postgres.environment()), site)
        return path


def _copy(table: str, format: str) -> str:
    return f"COPY {table} FROM STDIN (FORMAT {format})"


def _psql(*statements: str) -> str:
    return shlex.join([str(PSQL), "-X", "-1", *(f"--command={sql}" for sql in statements)])


def _shell(script: str) -> list[str]:
    return ["/bin/bash", "-o", "pipefail", "-c", script]
