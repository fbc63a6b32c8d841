"""Runs the shards of one `sakia run` as Spark tasks, and prints the sum of their summaries.

    spark-submit sakia_spark.py pipeline.yaml --shards 16

Spark schedules and retries; no row passes through it. Each executor needs `sakia`, and the
variables that reach the store and the database.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext

BAD_USAGE = 2
# Each shard lists the whole source, so only counts of its own share add up.
SUMMED = (
    "objects_listed",
    "objects_pending",
    "objects_changed",
    "objects_loaded",
    "bytes_pending",
    "rows_in",
    "rows_out",
    "rows_stored",
    "batches",
    "bytes_out",
)


@dataclass(frozen=True)
class Job:
    """Travels to the executors, with the document's text, so they need no copy of the file."""

    program: str
    document: bytes
    shards: int

    def sakia(self, command: str, *flags: str) -> subprocess.CompletedProcess[bytes]:
        arguments = [self.program, command, "/dev/stdin", "--json", *flags]
        return subprocess.run(arguments, input=self.document, capture_output=True)

    def objection(self) -> str:
        """Why the pipeline must not run here; empty if it may."""
        explained = self.sakia("explain")
        if explained.returncode != 0:
            return explained.stderr.decode(errors="replace")
        if json.loads(explained.stdout)["spec"]["runtime"]["checkpoint"] is None:
            return "set runtime.checkpoint: without it, a task that runs twice loads its rows twice"
        return ""

    def run_shard(self, index: int) -> dict[str, Any]:
        """Raises on a failure, so that Spark tries the shard again."""
        shard = f"{index}/{self.shards}"
        run = self.sakia("run", "--shard", shard)
        log = run.stderr.decode(errors="replace")
        sys.stderr.write(log)
        if run.returncode != 0:
            raise RuntimeError(f"shard {shard} ended with status {run.returncode}:\n{log[-4000:]}")
        summary: dict[str, Any] = json.loads(run.stdout.splitlines()[-1])
        return summary


def add_up(summaries: list[dict[str, Any]], seconds: float) -> dict[str, Any]:
    worked = any(summary["status"] == "complete" for summary in summaries)
    return {
        "status": "complete" if worked else "nothing_to_do",
        "pipeline": summaries[0]["pipeline"],
        "shards": len(summaries),
        **{field: sum(summary[field] for summary in summaries) for field in SUMMED},
        "seconds": seconds,
    }


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pipeline", type=Path, help="a pipeline document, on the driver")
    parser.add_argument("--shards", type=int, required=True, help="how many tasks to run")
    parser.add_argument("--sakia", default="sakia", help="the program, on the executors")
    options = parser.parse_args()
    if options.shards < 1:
        parser.error("--shards must be at least 1")
    try:
        job = Job(options.sakia, options.pipeline.read_bytes(), options.shards)
    except OSError as error:
        parser.error(f"cannot read {options.pipeline}: {error.strerror}")

    started = time.monotonic()
    with SparkContext(conf=SparkConf().setIfMissing("spark.app.name", "sakia")) as spark:
        (objection,) = spark.parallelize([job], 1).map(Job.objection).collect()
        if objection:
            print(f"{options.pipeline}: {objection}", file=sys.stderr)
            return BAD_USAGE
        summaries = spark.parallelize(range(job.shards), job.shards).map(job.run_shard).collect()
    print(json.dumps(add_up(summaries, time.monotonic() - started)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
