"""Loads the objects of demo.py into a DuckDB file, twice, and shows that no row is repeated."""

import subprocess
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parent.parent
DATABASE = ROOT / "build" / "demo" / "shop.duckdb"
COMMAND = "build/bin/sakia run examples/demo_load.yaml --log-format silent"


def main() -> None:
    for _ in range(2):
        print(f"\n$ {COMMAND}", flush=True)
        subprocess.run(COMMAND.split(), cwd=ROOT, check=True)
    print(f"\n{DATABASE.relative_to(ROOT)}")
    with duckdb.connect(DATABASE, read_only=True) as connection:
        connection.sql("FROM large_orders ORDER BY id").show()


if __name__ == "__main__":
    main()
