"""Reads the objects back with DuckDB and compares them with the input, column by column."""

import json
from functools import cache
from typing import Any

from bench.duckdb_cli import query, quoted
from bench.errors import RunFailed
from bench.site import OUTPUT_URL, Site
from bench.target.columns import column_types, is_nested, select_records
from bench.target.job import Job
from bench.target.variations import FLAT_AUTHOR, Variation
from bench.workloads.generate import state_after
from bench.workloads.shapes import WORKLOADS, Workload

# Compares instants, however they are spelled.
DATE_TIME_TYPE = "TIMESTAMPTZ"


def check_objects(job: Job, site: Site, folder: str = OUTPUT_URL, repeats: int = 1) -> None:
    """Raises RunFailed unless the objects hold exactly the input's rows, in any order."""
    objects = quoted(f"{folder}/[!_]*/**")
    if job.format == "parquet":
        _check_parquet_codec(job, objects, site)
    types = _output_types(job.workload, job.variation)
    once = _input_digest(job.workload.name, job.variation, site)
    expected = {name: int(total) * repeats for name, total in once.items()}
    left_out = site.records_of(job.workload) - once["row count"]
    _check_rejects(left_out if job.variation.rejects_rest else 0, folder, site)
    stored = _select_objects(job, folder, objects, types | job.variation.stamped)
    complete = " AND ".join(["true", *(f"{name} IS NOT NULL" for name in job.variation.stamped)])
    found = _digest(f"SELECT * FROM ({stored}) WHERE {complete}", types, site)
    if found["row count"] != expected["row count"] or not found["row count"]:
        raise RunFailed(f"the objects hold {found['row count']} rows, not {expected['row count']}")
    if wrong := [name for name in expected if int(found[name]) != expected[name]]:
        raise RunFailed(f"the objects differ from the input in: {', '.join(wrong)}")


def check_last_state(stdout: str, workload: Workload, site: Site) -> None:
    last = stdout.splitlines()[-1:]
    if list(map(json.loads, last)) != [state_after(site.records_of(workload))]:
        raise RunFailed(f"stdout ends with {last}, not with the input's last STATE")


def _check_rejects(expected: int, folder: str, site: Site) -> None:
    rejects = quoted(f"{folder}/_rejects/**")
    found = query(f"SELECT count(*) AS n FROM glob({rejects})", site)[0]["n"]
    if found:
        lines = f"read_ndjson({rejects}, columns = {{line: 'BIGINT'}})"
        found = query(f"SELECT count(DISTINCT line) AS n FROM {lines}", site)[0]["n"]
    if found != expected:
        raise RunFailed(f"{found} records went to _rejects, not {expected}")


def _check_parquet_codec(job: Job, objects: str, site: Site) -> None:
    rows = query(f"SELECT DISTINCT compression FROM parquet_metadata({objects})", site)
    codecs = [row["compression"].lower() for row in rows]
    if codecs != [job.duckdb_codec]:
        raise RunFailed(f"the Parquet codecs are {codecs}, not {job.compression}")


def _output_types(workload: Workload, variation: Variation) -> dict[str, str]:
    types = column_types(workload, DATE_TIME_TYPE)
    kept = {name: sql_type for name, sql_type in types.items() if name not in variation.removed}
    return kept | {name: sql_type for name, (sql_type, _) in variation.added.items()}


@cache
def _input_digest(workload_name: str, variation: Variation, site: Site) -> dict[str, Any]:
    workload = WORKLOADS[workload_name]
    records = select_records(site.input_file(workload), column_types(workload, DATE_TIME_TYPE))
    added = [f"({value})::{type_} AS {name}" for name, (type_, value) in variation.added.items()]
    rows = f"SELECT {', '.join(['*', *added])} FROM ({records}) WHERE {variation.where}"
    return _digest(rows, _output_types(workload, variation), site)


def _digest(rows_sql: str, types: dict[str, str], site: Site) -> dict[str, Any]:
    """Sums hashes, which ignores row order. With `id` in each, a value cannot change rows."""
    sums = ", ".join(f'sum(hash(id, "{name}"))::VARCHAR AS "{name}"' for name in ["stream", *types])
    return query(f'SELECT count(*) AS "row count", {sums} FROM ({rows_sql})', site)[0]


def _select_objects(job: Job, folder: str, objects: str, types: dict[str, str]) -> str:
    # The folder under the prefix: NAME for us, and stream=NAME where DuckDB partitions.
    stream = f"regexp_extract(filename[{len(folder) + 2}:], '^(?:stream=)?([^/]+)/', 1)"
    casts = ", ".join(f'"{name}"::{sql_type} AS "{name}"' for name, sql_type in types.items())
    rows = f"{_reader(job, objects, types)} WHERE contains(filename, {job.variation.in_key})"
    return f"SELECT {stream} AS stream, {casts} FROM {rows}"


def _reader(job: Job, objects: str, types: dict[str, str]) -> str:
    source = f"{objects}, hive_partitioning = false"
    if job.format == "parquet":
        return f"read_parquet({source})"
    source += f", compression = '{job.duckdb_codec}'"
    if job.format == "csv":
        columns = {name: "JSON" if is_nested(type_) else type_ for name, type_ in types.items()}
        return f"""read_csv({source}, columns = {columns}, auto_detect = false, header = true,
            quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false)"""
    if job.variation is FLAT_AUTHOR:
        types = {name: "VARCHAR" if is_nested(type_) else type_ for name, type_ in types.items()}
    layout = "array" if job.format == "json" else "newline_delimited"
    return f"read_json({source}, columns = {types}, format = '{layout}')"
