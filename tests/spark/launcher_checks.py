"""The launcher on a real Spark with two executors. Its name keeps it out of `make test`."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.loader import DOCUMENT, SAKIA, TABLE, Loader, numbered, wait_until
from tests.support.minio import LOOPBACK
from tests.support.postgres import running_postgres

ROOT = Path(__file__).resolve().parents[2]
SPARK_ENV = ROOT / ".cache" / "spark-env"
SHARDS = 4
OBJECTS = 24
ROWS_EACH = 500
HELD_ROW = 250
TIMEOUT_SECONDS = 180

# Notes each start, tells the database its process id, and loses the first success.
WRAPPER = """#!/bin/sh
export PGAPPNAME=$$
[ "$1" = run ] || exec {sakia} "$@"
echo "$5 $PWD" >> {workspace}/starts
if [ -d {workspace}/killed ] && mkdir {workspace}/lost 2> /dev/null; then
  {sakia} "$@" && touch {workspace}/lost/after-commit
  exit 1
fi
exec {sakia} "$@"
"""

HOLD_ONE_ROW = f"""
CREATE TABLE {TABLE} (id bigint);
CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
CREATE TRIGGER hold BEFORE INSERT ON {TABLE} FOR EACH ROW
  WHEN (NEW.id % {ROWS_EACH} = {HELD_ROW}) EXECUTE FUNCTION hold()
"""
HELD = """
SELECT application_name FROM pg_stat_activity WHERE wait_event = 'advisory' AND query ~ '^COPY'
"""


@pytest.fixture
def loader(tmp_path, bucket):
    with running_postgres() as server:
        yield Loader(tmp_path, server).use_bucket(bucket)


@contextmanager
def submitted(loader, program):
    environment = loader.environment | {
        "PATH": f"{SPARK_ENV / 'bin'}:{os.defpath}",
        "JAVA_HOME": str(SPARK_ENV / "lib" / "jvm"),
        "PYSPARK_PYTHON": str(SPARK_ENV / "bin" / "python"),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_HOSTNAME": LOOPBACK,
        "SPARK_LOCAL_DIRS": str(loader.workspace),
        "SPARK_WORKER_DIR": str(loader.workspace / "work"),
    }
    spark = [
        "spark-submit",
        "--master",
        "local-cluster[2,1,1024]",
        "--conf",
        "spark.ui.enabled=false",
    ]
    launcher = [ROOT / "packaging/spark/sakia_spark.py", DOCUMENT, f"--shards={SHARDS}"]
    with (
        (loader.workspace / "spark.log").open("w") as log,
        subprocess.Popen(
            [*spark, *launcher, "--sakia", program],
            env=environment,
            cwd=loader.workspace,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def test_a_killed_task_and_a_repeated_one_load_every_row_once(loader):
    for number in range(OBJECTS):
        loader.put(f"{number}.ndjson", numbered(number * ROWS_EACH, (number + 1) * ROWS_EACH))
    loader.document(runtime={"checkpoint": True})
    loader.sql(HOLD_ONE_ROW)
    wrapper = loader.workspace / "wrapper"
    wrapper.write_text(WRAPPER.format(sakia=SAKIA, workspace=loader.workspace))
    wrapper.chmod(0o700)

    with loader.database.connect() as gate:
        gate.execute("SELECT pg_advisory_lock(1)")
        with submitted(loader, wrapper) as spark:
            # Both executors are in mid-COPY, so neither waits for the other.
            wait_until(lambda: len(loader.sql(HELD)) == 2, TIMEOUT_SECONDS)
            (loader.workspace / "killed").mkdir()
            os.kill(int(loader.sql(HELD)[0][0]), signal.SIGKILL)
            gate.execute("SELECT pg_advisory_unlock(1)")
            output, _ = spark.communicate(timeout=TIMEOUT_SECONDS)

    assert spark.returncode == 0, (loader.workspace / "spark.log").read_text()
    assert loader.ids() == list(range(OBJECTS * ROWS_EACH))
    starts = [line.split() for line in (loader.workspace / "starts").read_text().splitlines()]
    assert len(starts) == SHARDS + 2
    assert len({folder for _, folder in starts}) == 2
    assert (loader.workspace / "lost/after-commit").exists()
    summary = json.loads(output.splitlines()[-1])
    assert summary["objects_listed"] == OBJECTS
    assert 0 < summary["rows_out"] == summary["objects_loaded"] * ROWS_EACH < OBJECTS * ROWS_EACH


def test_a_pipeline_with_no_checkpoint_is_refused(loader):
    loader.put("a.ndjson", numbered(0, 3))
    loader.document()
    with submitted(loader, SAKIA) as spark:
        output, _ = spark.communicate(timeout=TIMEOUT_SECONDS)
    assert spark.returncode == 2
    assert "runtime.checkpoint" in output.decode() + (loader.workspace / "spark.log").read_text()
    assert not loader.has_table()
