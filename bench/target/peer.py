"""The peer's side: DuckDB, which is given the schema and validates nothing."""

from dataclasses import dataclass
from pathlib import Path

from bench.duckdb_cli import duckdb_argv
from bench.measure import Command
from bench.site import OUTPUT_URL, Site
from bench.target.check import check_objects
from bench.target.columns import column_types, is_nested, select_records
from bench.target.job import Job

FORMAT_OPTIONS = {
    "json": "FORMAT json, ARRAY true",
    "jsonl": "FORMAT json",
    "csv": "FORMAT csv",
    "parquet": "FORMAT parquet",
}


@dataclass(frozen=True)
class DuckDb:
    job: Job
    name: str = "DuckDB"

    def prepare(self, site: Site) -> Command:
        input_file = site.input_file(self.job.workload)
        if self.job.from_pipe:
            sql = _copy(self.job, Path("/dev/stdin"))
            return Command(duckdb_argv(sql, site), piped=(input_file,))
        return Command(duckdb_argv(_copy(self.job, input_file), site))

    def check(self, site: Site, stdout: str) -> None:
        check_objects(self.job, site)


def _copy(job: Job, source: Path) -> str:
    types = _types(job)
    columns = ", ".join(f'"{name}"' for name in types)
    options = FORMAT_OPTIONS[job.format]
    if len(job.workload.streams) == 1:
        # With an object for each thread, DuckDB compresses on all cores.
        url, split = f"{OUTPUT_URL}/{job.workload.streams[0]}", "PER_THREAD_OUTPUT true"
    else:
        url, split = OUTPUT_URL, "PARTITION_BY (stream)"
        if job.format == "jsonl":
            # The JSON writer cannot partition. This is what it does inside.
            columns = f"to_json(struct_pack({columns}))"
            options = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"
        columns += ", stream"
    return f"""
        COPY (SELECT {columns} FROM ({select_records(source, types)}))
        TO '{url}' ({options}, COMPRESSION {job.duckdb_codec}, {split})
    """


def _types(job: Job) -> dict[str, str]:
    """The cheapest types that give the right output: text formats pass dates and JSON through."""
    if job.format == "parquet":
        return column_types(job.workload, "TIMESTAMP")
    types = column_types(job.workload, "VARCHAR")
    return {name: "JSON" if is_nested(type_) else type_ for name, type_ in types.items()}
