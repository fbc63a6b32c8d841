"""What both sides of a row are asked to do."""

from dataclasses import dataclass
from typing import Literal

from bench.target.variations import PLAIN, Variation
from bench.workloads.shapes import Workload

type Format = Literal["json", "jsonl", "csv", "parquet"]
type Compression = Literal["none", "gzip", "zstd", "snappy"]


@dataclass(frozen=True)
class Job:
    workload: Workload
    format: Format
    compression: Compression
    from_pipe: bool = False
    # Ours only: DuckDB's gzip has one level.
    compression_level: int | None = None
    variation: Variation = PLAIN

    @property
    def duckdb_codec(self) -> str:
        return "uncompressed" if self.compression == "none" else self.compression

    @property
    def name(self) -> str:
        name = f"{self.workload.name}-{self.format}-{self.compression}"
        if self.compression_level is not None:
            name += f"-level{self.compression_level}"
        if self.variation.name:
            name += f"-{self.variation.name}"
        return f"{name}-pipe" if self.from_pipe else name
