"""Where `make` puts what the benchmark needs."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET_S3 = ROOT / "build" / "bin" / "target-s3"
PEERS = ROOT / ".cache" / "bench-env"
DUCKDB = PEERS / "bin" / "duckdb"
INPUTS = ROOT / ".cache" / "bench"
