"""A workload as a tap with a `batch_config` sends it: files, and BATCH messages that name them."""

import gzip
import json
from itertools import batched
from pathlib import Path
from typing import Literal

import pyarrow.parquet as pq

from bench.duckdb_cli import query, quoted
from bench.site import Site
from bench.target.check import DATE_TIME_TYPE
from bench.target.columns import column_types, select_records
from bench.workloads.generate import state_after
from bench.workloads.shapes import Workload

type BatchFormat = Literal["jsonl", "parquet"]

# The Singer SDK's default.
RECORDS_PER_FILE = 10_000


def batch_messages(workload: Workload, format: BatchFormat, site: Site) -> Path:
    source = site.input_file(workload)
    folder = source.with_suffix(f".{format}-batches")
    messages = folder / "messages"
    if not messages.exists():
        folder.mkdir(exist_ok=True)
        if format == "jsonl":
            _write_jsonl(source, folder)
        else:
            _write_parquet(source, workload, folder, site)
        encoding = {"format": format, "compression": "gzip" if format == "jsonl" else "none"}
        head = {"type": "BATCH", "stream": workload.streams[0], "encoding": encoding}
        lines: list[object] = [
            head | {"manifest": [file.as_uri()]} for file in sorted(folder.iterdir())
        ]
        lines.append({"type": "STATE", "value": state_after(site.records_of(workload))})
        with source.open() as file:
            messages.write_text(next(file) + "".join(f"{json.dumps(line)}\n" for line in lines))
    return messages


def _write_jsonl(source: Path, folder: Path) -> None:
    start, end = b'"record":', b',"time_extracted"'
    with source.open("rb") as file:
        records = (line.partition(start)[2].rpartition(end)[0] for line in file if end in line)
        for number, some in enumerate(batched(records, RECORDS_PER_FILE)):
            text = gzip.compress(b"\n".join([*some, b""]), compresslevel=1)
            (folder / f"{number:05}.json.gz").write_bytes(text)


def _write_parquet(source: Path, workload: Workload, folder: Path, site: Site) -> None:
    whole = site.scratch / "whole.parquet"
    records = select_records(source, column_types(workload, DATE_TIME_TYPE))
    query(f"COPY (SELECT * EXCLUDE (stream) FROM ({records})) TO {quoted(whole)}", site)
    table = pq.read_table(whole)
    for start in range(0, len(table), RECORDS_PER_FILE):
        pq.write_table(table.slice(start, RECORDS_PER_FILE), folder / f"{start:010}.parquet")
