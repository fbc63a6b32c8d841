"""The target's rows and their goals."""

from dataclasses import replace

from bench.relay import FAR_S
from bench.row import DISTANCE_GOAL, NEIGHBOUR_GOAL, START_UP_S, TENFOLD_GOAL, Row
from bench.target import variations
from bench.target.corpus import STREAMS, CorpusStream
from bench.target.job import Job
from bench.target.library import TargetArrow
from bench.target.ours import TargetS3
from bench.target.peer import DuckDb
from bench.workloads.shapes import FAULTY, MANY, NESTED, ODD_SHAPES, SPACED, TEN, WIDE, Workload
from tests.support.corpus import CORPUS


def _row(job: Job, goal: float, *, headline: bool = False, max_size_ratio: float = 1.35) -> Row:
    return Row(job.name, TargetS3(job), DuckDb(job), goal, max_size_ratio, headline=headline)


def _usual_jobs(workload: Workload) -> list[Job]:
    return [Job(workload, "jsonl", "gzip"), Job(workload, "parquet", "zstd")]


def _format_rows(workload: Workload) -> list[Row]:
    return [
        _row(Job(workload, "jsonl", "gzip"), 8, headline=True),
        _row(Job(workload, "csv", "gzip"), 6, headline=True),
        _row(Job(workload, "parquet", "gzip"), 4, headline=True),
        _row(Job(workload, "parquet", "zstd"), 2, headline=True),
        _row(Job(workload, "jsonl", "none"), 2),
        _row(Job(workload, "csv", "none"), 2),
        _row(Job(workload, "parquet", "none"), 2),
        _row(Job(workload, "json", "gzip"), 2),
        _row(Job(workload, "json", "none"), 2),
        _row(Job(workload, "jsonl", "gzip", compression_level=6), 4, max_size_ratio=1.05),
    ]


def _variation_rows() -> list[Row]:
    """A job may take half as long again as it does without its variation."""
    rows = []
    for workload, variation in [
        (WIDE, variations.MAPPED),
        (WIDE, variations.SDC),
        (WIDE, variations.PARTITIONED),
        (WIDE, variations.FLAT),
        (NESTED, variations.FLAT_AUTHOR),
    ]:
        for plain in _usual_jobs(workload):
            job = replace(plain, variation=variation)
            rows.append(Row(job.name, TargetS3(job), TargetS3(plain, "plain"), round(1 / 1.5, 2)))
    return rows


def _neighbour_rows() -> list[Row]:
    """Other ways in and out, each beside the nearest one of ours."""
    jsonl, parquet = _usual_jobs(WIDE)
    plain = TargetS3(parquet, "plain")
    faulty = Job(FAULTY, "parquet", "zstd", variation=variations.REJECTING)
    unchecked = TargetS3(replace(faulty, variation=variations.UNCHECKED), "unchecked")
    neighbours = [
        ("wide-jsonl-zstd", TargetS3(Job(WIDE, "jsonl", "zstd")), TargetS3(jsonl, "gzip")),
        (
            "wide-parquet-snappy",
            TargetS3(Job(WIDE, "parquet", "snappy")),
            TargetS3(parquet, "zstd"),
        ),
        (f"{parquet.name}-folder", TargetS3(parquet, store="folder"), plain),
        (f"{parquet.name}-azure", TargetS3(parquet, store="azurite"), TargetS3(parquet, "MinIO")),
        (f"{parquet.name}-batch-jsonl", TargetS3(parquet, batch_format="jsonl"), plain),
        (f"{parquet.name}-batch-parquet", TargetS3(parquet, batch_format="parquet"), plain),
        (faulty.name, TargetS3(faulty), unchecked),
    ]
    return [Row(name, ours, peer, NEIGHBOUR_GOAL) for name, ours, peer in neighbours]


def _library_rows() -> list[Row]:
    def to_parquet(workload: Workload) -> TargetS3:
        return TargetS3(Job(workload, "parquet", "none", from_pipe=True), "Parquet", store="folder")

    once, tenfold = TargetArrow(WIDE, "once"), TargetArrow(WIDE, repeats=10)
    return [
        Row("wide-library", TargetArrow(WIDE), to_parquet(WIDE), NEIGHBOUR_GOAL),
        Row("ten-library", TargetArrow(TEN), to_parquet(TEN), 0, max_wall_s=START_UP_S),
        Row("wide-library-tenfold", tenfold, once, TENFOLD_GOAL, max_memory_ratio=1.2),
    ]


def _corpus_rows() -> list[Row]:
    """Each beside as many bytes of wide records."""
    if CORPUS is None:
        return []
    return [
        Row(
            f"corpus-{name}-{job.format}-{job.compression}",
            CorpusStream(CORPUS / file, job),
            TargetS3(job, "spaced"),
            NEIGHBOUR_GOAL,
        )
        for name, file in STREAMS.items()
        for job in _usual_jobs(SPACED)
    ]


def _far_row(job: Job) -> Row:
    near = TargetS3(job, "no delay", delay_s=0)
    return Row(f"{job.name}-30ms", TargetS3(job, delay_s=FAR_S), near, DISTANCE_GOAL)


def _tenfold_row(job: Job) -> Row:
    piped = replace(job, from_pipe=True)
    once, tenfold = TargetS3(piped, "once"), TargetS3(piped, repeats=10)
    return Row(f"{job.name}-tenfold", tenfold, once, TENFOLD_GOAL, max_memory_ratio=1.2)


def _cores_row(job: Job) -> Row:
    """With no server, which would have the other core to itself."""
    one_core = TargetS3(job, "one core", store="folder", on_one_core=True)
    return Row(f"{job.name}-cores", TargetS3(job, store="folder"), one_core, 1.7)


def target_rows() -> list[Row]:
    return [
        *_format_rows(WIDE),
        *_format_rows(NESTED),
        *(_row(job, 2) for workload in (MANY, *ODD_SHAPES) for job in _usual_jobs(workload)),
        *(_row(replace(job, from_pipe=True), 2) for job in _usual_jobs(WIDE)),
        *(
            Row(job.name, TargetS3(job), DuckDb(job), 0, max_wall_s=START_UP_S)
            for job in _usual_jobs(TEN)
        ),
        *_variation_rows(),
        *_neighbour_rows(),
        *_library_rows(),
        *_corpus_rows(),
        *(_far_row(job) for workload in (WIDE, NESTED, MANY) for job in _usual_jobs(workload)),
        *map(
            _tenfold_row,
            [*_usual_jobs(WIDE), Job(NESTED, "parquet", "zstd"), Job(MANY, "jsonl", "gzip")],
        ),
        *map(_cores_row, _usual_jobs(WIDE)),
    ]
