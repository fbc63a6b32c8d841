"""Writes a workload as Singer messages, once for each seed and record count."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random

from bench.paths import INPUTS
from bench.workloads.shapes import WORKLOADS, Workload
from bench.workloads.values import EPOCH, Schema

# Each chunk has a seed of its own, so the bytes do not depend on the number of cores.
RECORDS_PER_CHUNK = 10_000


def input_file(workload: Workload, seed: int, records: int) -> Path:
    path = INPUTS / f"{workload.name}-seed{seed}-{records}.singer.jsonl"
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}.partial")
        try:
            _write(unfinished, workload, seed, records)
            unfinished.rename(path)
        finally:
            unfinished.unlink(missing_ok=True)
    return path


def state_after(records: int) -> dict[str, int]:
    """The value of the STATE that follows so many records. Every input ends with one."""
    return {"position": records}


def _write(path: Path, workload: Workload, seed: int, records: int) -> None:
    schema: Schema = workload.record.schema | {"required": ["id"]}
    if workload.any_of:
        schema["properties"] = {name: _any_of(of) for name, of in schema["properties"].items()}
    chunk_at = partial(_chunk, workload.name, seed, records)
    with path.open("wb") as file, ProcessPoolExecutor() as pool:
        for stream in workload.streams:
            line = _line(type="SCHEMA", stream=stream, schema=schema, key_properties=["id"])
            file.write(line.encode())
        file.writelines(pool.map(chunk_at, range(0, records, RECORDS_PER_CHUNK)))


def _any_of(schema: Schema) -> Schema:
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return {"anyOf": [{"type": "null"} if t == "null" else schema | {"type": t} for t in types]}


def _chunk(name: str, seed: int, records: int, start: int) -> bytes:
    workload = WORKLOADS[name]
    rng = Random(f"{name}/{seed}/{start}")
    lines = []
    for n in range(start, min(start + RECORDS_PER_CHUNK, records)):
        # A few streams are busy and most are quiet.
        stream = workload.streams[int(len(workload.streams) * rng.random() ** 2)]
        extracted = (EPOCH + timedelta(days=365, microseconds=137 * n + 1)).isoformat()
        lines.append(
            f'{{"type":"RECORD","stream":"{stream}","record":{workload.record.draw(rng, n)},'
            f'"time_extracted":"{extracted}"}}\n'
        )
        if (n + 1) % workload.records_per_state == 0 or n + 1 == records:
            lines.append(_line(type="STATE", value=state_after(n + 1)))
    return "".join(lines).encode()


def _line(**message: object) -> str:
    return json.dumps(message, separators=(",", ":")) + "\n"
