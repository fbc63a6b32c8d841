"""Reads the objects back with DuckDB and compares them with the input, column by column."""

from functools import cache
from typing import Any

from bench.duckdb_cli import query
from bench.errors import RunFailed
from bench.site import OUTPUT_URL, PREFIX, Site
from bench.target.columns import column_types, is_nested, select_records
from bench.target.job import Job
from bench.workloads.shapes import WORKLOADS

OBJECTS = f"'{OUTPUT_URL}/**'"
# The folder under the prefix: NAME for us, and stream=NAME where DuckDB partitions.
STREAM_OF_OBJECT = f"regexp_extract(filename, '^{OUTPUT_URL}/(?:stream=)?([^/]+)/', 1)"
# Compares instants, however they are spelled.
DATE_TIME_TYPE = "TIMESTAMPTZ"


def check_objects(job: Job, site: Site) -> None:
    """Raises RunFailed unless the objects hold exactly the input's rows, in any order."""
    if any(key.startswith(f"{PREFIX}/_rejects/") for key in site.object_sizes()):
        raise RunFailed("valid values went to _rejects")
    if job.format == "parquet":
        _check_parquet_codec(job, site)
    types = column_types(job.workload, DATE_TIME_TYPE)
    expected = _input_digest(job.workload.name, site)
    found = _digest(_select_objects(job, types), types, site)
    if found["row count"] != site.records:
        raise RunFailed(f"the objects hold {found['row count']} rows, not {site.records}")
    if wrong := [name for name in expected if found[name] != expected[name]]:
        raise RunFailed(f"the objects differ from the input in: {', '.join(wrong)}")


def _check_parquet_codec(job: Job, site: Site) -> None:
    rows = query(f"SELECT DISTINCT compression FROM parquet_metadata({OBJECTS})", site)
    codecs = [row["compression"].lower() for row in rows]
    if codecs != [job.duckdb_codec]:
        raise RunFailed(f"the Parquet codecs are {codecs}, not {job.compression}")


@cache
def _input_digest(workload_name: str, site: Site) -> dict[str, Any]:
    workload = WORKLOADS[workload_name]
    types = column_types(workload, DATE_TIME_TYPE)
    return _digest(select_records(site.input_file(workload), types), types, site)


def _digest(rows_sql: str, types: dict[str, str], site: Site) -> dict[str, Any]:
    """Sums hashes, which ignores row order. With `id` in each, a value cannot change rows."""
    sums = ", ".join(f'sum(hash(id, "{name}"))::VARCHAR AS "{name}"' for name in ["stream", *types])
    return query(f'SELECT count(*) AS "row count", {sums} FROM ({rows_sql})', site)[0]


def _select_objects(job: Job, types: dict[str, str]) -> str:
    casts = ", ".join(f'"{name}"::{sql_type} AS "{name}"' for name, sql_type in types.items())
    return f"SELECT {STREAM_OF_OBJECT} AS stream, {casts} FROM {_reader(job, types)}"


def _reader(job: Job, types: dict[str, str]) -> str:
    source = f"{OBJECTS}, hive_partitioning = false"
    if job.format == "parquet":
        return f"read_parquet({source})"
    source += f", compression = '{job.duckdb_codec}'"
    if job.format == "csv":
        columns = {name: "JSON" if is_nested(type_) else type_ for name, type_ in types.items()}
        return f"""read_csv({source}, columns = {columns}, auto_detect = false, header = true,
            quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false)"""
    layout = "array" if job.format == "json" else "newline_delimited"
    return f"read_json({source}, columns = {types}, format = '{layout}')"
