"""The `load` workload: Pramen's benchmark of events, as files, as a query and as a table."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import pyarrow.parquet as pq

from bench import duckdb_cli
from bench.duckdb_cli import quoted
from bench.errors import RunFailed
from bench.paths import INPUTS
from bench.site import Site
from tests.support.postgres import Postgres

type Format = Literal["parquet", "ndjson", "ndjson.gz", "json", "csv"]
type Mode = Literal["append", "upsert", "overwrite"]

FILES = 8
WRITE_OPTIONS = {
    "parquet": "FORMAT parquet",
    "ndjson": "FORMAT json",
    "ndjson.gz": "FORMAT json",
    "json": "FORMAT json, ARRAY true",
    "csv": "FORMAT csv",
}
TABLE = "bench_events"
COLUMNS = """
    id bigint NOT NULL, category text NOT NULL, amount double precision NOT NULL,
    amount_gross double precision NOT NULL, active boolean NOT NULL,
    created_at timestamptz NOT NULL, note text
"""
QUERY = """
    SELECT id, category, amount, amount * 1.21 AS amount_gross, active, created_at, note
    FROM input WHERE category <> 'epsilon'
"""


def part_of(rows: int, part: int, parts: int) -> range:
    return range(rows * part // parts, rows * (part + 1) // parts)


def input_sql(ids: range) -> str:
    """The source's rows, in SQL that both DuckDB and PostgreSQL take."""
    return f"""
        SELECT i AS id,
               (ARRAY['alpha', 'beta', 'gamma', 'delta', 'epsilon'])[i % 5 + 1] AS category,
               (i % 100000)::float8 / 100 AS amount,
               i % 3 = 0 AS active,
               timestamptz '2023-11-14 22:13:20+00' + i * interval '1 millisecond' AS created_at,
               CASE WHEN i % 5 <> 0
                    THEN 'record ' || i || ' generated for the pramen bench suite' END AS note
        FROM generate_series({ids.start}::bigint, {ids.stop - 1}) AS series (i)
    """


def result_sql(ids: range) -> str:
    return f"WITH input AS ({input_sql(ids)}) {QUERY}"


@dataclass(frozen=True)
class Events:
    """One load: what is read, and what the table holds before."""

    format: Format = "parquet"
    mode: Mode = "append"
    # The source has so many rows for each million of `--records`.
    size: int = 5_000_000

    def rows(self, site: Site) -> int:
        return max(FILES, self.size * site.records // 1_000_000)

    def folder(self, site: Site) -> Path:
        folder = INPUTS / f"events-{self.rows(site)}-{self.format}"
        if not folder.exists():
            INPUTS.mkdir(parents=True, exist_ok=True)
            unfinished = Path(tempfile.mkdtemp(dir=INPUTS, suffix=".partial"))
            for part in range(FILES):
                path = unfinished / f"part-{part:04}.{self.format}"
                self._write_file(path, part_of(self.rows(site), part, FILES), site)
            unfinished.rename(folder)
        return folder

    def _write_file(self, path: Path, ids: range, site: Site) -> None:
        options = WRITE_OPTIONS[self.format]
        duckdb_cli.query(f"COPY ({input_sql(ids)}) TO {quoted(path)} ({options})", site)
        if self.format == "parquet":
            # As Pramen's generator leaves it: written by Arrow, in one row group, with no codec.
            pq.write_table(pq.read_table(path), path, compression="none")

    def make_table(self, site: Site) -> None:
        """Also writes out what the last run left in the server's buffers, so all start alike."""
        site.postgres.query(f"DROP TABLE IF EXISTS {TABLE}, sakia_ledger")
        site.postgres.query(f"CREATE TABLE {TABLE} ({COLUMNS})")
        if self.mode != "append":
            half = result_sql(range(self.rows(site) // 2))
            stale = "id, category, 0, 0, active, created_at, 'stale'"
            site.postgres.query(f"INSERT INTO {TABLE} SELECT {stale} FROM ({half}) AS half")
        if self.mode == "upsert":
            site.postgres.query(f"ALTER TABLE {TABLE} ADD PRIMARY KEY (id)")
        site.postgres.query("CHECKPOINT")

    def check_table(self, site: Site) -> None:
        found = _digest(site.postgres, f"TABLE {TABLE}")
        expected = _expected_digest(site.postgres, self.rows(site))
        site.postgres.query(f"DROP TABLE {TABLE}")
        if found != expected:
            raise RunFailed(f"the table's row count and hash are {found}, not {expected}")


@cache
def _expected_digest(postgres: Postgres, rows: int) -> tuple[object, ...]:
    return _digest(postgres, result_sql(range(rows)))


def _digest(postgres: Postgres, rows_sql: str) -> tuple[object, ...]:
    """Depends on every value of every row, and not on the order of the rows."""
    sql = f"SELECT count(*), sum(hash_record_extended(each_row, 0)) FROM ({rows_sql}) AS each_row"
    return postgres.query(sql)[0]
