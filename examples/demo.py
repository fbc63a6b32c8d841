"""Writes a sample Singer stream to a local folder as Parquet, and shows what it wrote."""

import shutil
import subprocess
from pathlib import Path

import pyarrow.parquet as pq

ROOT = Path(__file__).resolve().parent.parent
LAKE = ROOT / "build" / "demo" / "lake"
COMMAND = (
    "build/bin/sakia target --config examples/target.json --input examples/orders.singer.jsonl"
)


def main() -> None:
    shutil.rmtree(LAKE.parent, ignore_errors=True)
    print(f"$ {COMMAND}", flush=True)
    subprocess.run(COMMAND.split(), cwd=ROOT, check=True)
    for path in sorted(LAKE.rglob("*.parquet")):
        print(f"\n{path.relative_to(ROOT)}")
        for row in pq.read_table(path).to_pylist():
            print("  " + "  ".join(f"{value!s:>6}" for value in row.values()))


if __name__ == "__main__":
    main()
