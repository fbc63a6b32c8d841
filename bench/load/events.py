"""The `load` workload: Pramen's benchmark of events, as files, as a query and as a table."""

import tempfile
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

type Format = Literal["parquet", "ndjson"]

FILES = 8
ROWS_PER_RECORD = 5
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


def source_rows(site: Site) -> int:
    return site.records * ROWS_PER_RECORD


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


def input_folder(format: Format, site: Site) -> Path:
    folder = INPUTS / f"events-{source_rows(site)}-{format}"
    if not folder.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(dir=INPUTS, suffix=".partial"))
        for part in range(FILES):
            ids = part_of(source_rows(site), part, FILES)
            _write_file(unfinished / f"part-{part:04}.{format}", ids, site)
        unfinished.rename(folder)
    return folder


def _write_file(path: Path, ids: range, site: Site) -> None:
    is_parquet = path.suffix == ".parquet"
    options = "FORMAT parquet" if is_parquet else "FORMAT json"
    duckdb_cli.query(f"COPY ({input_sql(ids)}) TO {quoted(path)} ({options})", site)
    if is_parquet:
        # As Pramen's generator leaves it: written by Arrow, in one row group, with no codec.
        pq.write_table(pq.read_table(path), path, compression="none")


def empty_table(site: Site) -> None:
    """Also writes out what the last run left in the server's buffers, so that all start alike."""
    site.postgres.query(f"DROP TABLE IF EXISTS {TABLE}, sakia_ledger")
    site.postgres.query(f"CREATE TABLE {TABLE} ({COLUMNS})")
    site.postgres.query("CHECKPOINT")


def check_table(site: Site) -> None:
    found = _digest(site.postgres, f"TABLE {TABLE}")
    expected = _expected_digest(site.postgres, source_rows(site))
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
