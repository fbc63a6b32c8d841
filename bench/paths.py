"""Where `make` puts what the benchmark needs."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET_S3 = ROOT / "build" / "bin" / "target-s3"
SAKIA = ROOT / "build" / "bin" / "sakia"
TARGET_ARROW = ROOT / "build" / "bin" / "target-arrow"
PSQL = ROOT / ".cache" / "env" / "bin" / "psql"
ADBC_PYTHON = ROOT / ".cache" / "adbc-env" / "bin" / "python"
PEERS = ROOT / ".cache" / "bench-env"
DUCKDB = PEERS / "bin" / "duckdb"
S5CMD = PEERS / "bin" / "s5cmd"
INPUTS = ROOT / ".cache" / "bench"
RESULTS = ROOT / "build" / "bench"
CHART = RESULTS / "performance.svg"
DOCS = ROOT / "docs"
