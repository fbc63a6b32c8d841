"""The target's rows and their goals."""

import math
from dataclasses import replace

from bench.row import Row
from bench.target.job import Job
from bench.target.ours import TargetS3
from bench.target.peer import DuckDb
from bench.target.variations import FLAT, FLAT_AUTHOR, MAPPED, PARTITIONED, PLAIN, SDC
from bench.workloads.shapes import MANY, NESTED, ODD_SHAPES, WIDE


def _row(job: Job, goal: float, *, default: bool = False, max_size_ratio: float = 1.35) -> Row:
    return Row(job.name, TargetS3(job), DuckDb(job), goal, max_size_ratio, default)


def _beside_plain(job: Job) -> Row:
    """The job may take half as long again as it does without its variation."""
    plain = TargetS3(replace(job, variation=PLAIN), "plain")
    return Row(job.name, TargetS3(job), plain, round(1 / 1.5, 2), math.inf, default=True)


def target_rows() -> list[Row]:
    rows = []
    for workload in (WIDE, NESTED):
        rows += [
            _row(Job(workload, "jsonl", "gzip"), 8, default=True),
            _row(Job(workload, "csv", "gzip"), 6, default=True),
            _row(Job(workload, "parquet", "gzip"), 4, default=True),
            _row(Job(workload, "parquet", "zstd"), 2, default=True),
            _row(Job(workload, "jsonl", "none"), 2),
            _row(Job(workload, "csv", "none"), 2),
            _row(Job(workload, "parquet", "none"), 2),
            _row(Job(workload, "json", "gzip"), 2),
            _row(Job(workload, "jsonl", "gzip", compression_level=6), 4, max_size_ratio=1.05),
        ]
    for workload, variation in [
        (WIDE, MAPPED),
        (WIDE, FLAT),
        (WIDE, SDC),
        (WIDE, PARTITIONED),
        (NESTED, FLAT_AUTHOR),
    ]:
        rows += [
            _beside_plain(Job(workload, "jsonl", "gzip", variation=variation)),
            _beside_plain(Job(workload, "parquet", "zstd", variation=variation)),
        ]
    for workload in ODD_SHAPES:
        rows += [_row(Job(workload, "jsonl", "gzip"), 2), _row(Job(workload, "parquet", "zstd"), 2)]
    return [
        *rows,
        _row(Job(MANY, "jsonl", "gzip"), 2),
        _row(Job(MANY, "parquet", "zstd"), 2),
        _row(Job(WIDE, "jsonl", "gzip", from_pipe=True), 2),
        _row(Job(WIDE, "parquet", "zstd", from_pipe=True), 2),
    ]
