"""Faults that need more than one broken step: long waits, ended sessions and a large log."""

import signal
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import duckdb
import pytest

from tests.faults.put_jobs import ReplaceInBucket
from tests.faults.run_jobs import (
    BehindPostgresProxy,
    BucketToBucket,
    FolderToDuckDb,
    Overwrite,
    UpsertInGroups,
    rows_of,
)
from tests.faults.trials import kinds
from tests.support.loader import wait_until
from tests.support.postgres_proxy import (
    SHUTDOWN,
    STRAND_SERVER,
    PostgresProxy,
    Request,
    fatal_error,
)
from tests.support.proxy import SLOW_DOWN, STALL
from tests.support.relay import DROP_REPLY, Fault
from tests.support.target import TEMPORARY_FAILURE

# Less than a stall, and less than the pauses between all attempts.
PROMPT_SECONDS = 10


def terminate_when(condition, job, environment):
    """Sends SIGTERM just after `condition` comes true, and the run must then end promptly."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job.run, environment=environment, kill_after=PROMPT_SECONDS)
        wait_until(condition)
        time.sleep(0.1)
        job.child.terminate()
    running.result().assert_failed("cancelled", code=128 + signal.SIGTERM)
    return running.result()


@pytest.mark.parametrize(
    ("kind", "fault"),
    [("list", STALL), ("get", STALL), ("get", SLOW_DOWN), ("put", SLOW_DOWN)],
    ids=str,
)
def test_signal_ends_a_run_that_waits_for_a_store(tmp_path, minio, s3_client, kind, fault):
    job = BucketToBucket(tmp_path, minio, s3_client)

    with job.proxied() as (proxy, environment):
        proxy.fail(kinds(kind), fault)
        run = terminate_when(lambda: proxy.faulted, job, environment)
    job.check_rerun(run)


def test_signal_while_a_password_is_hashed_is_no_crash(tmp_path, postgres):
    key = b64encode(bytes(32)).decode()
    verifier = f"SCRAM-SHA-256$1000000000:{key}${key}:{key}"
    # As the role's PASSWORD, it would keep the server hashing too.
    postgres.query("CREATE ROLE slow LOGIN")
    postgres.query(f"UPDATE pg_authid SET rolpassword = '{verifier}' WHERE rolname = 'slow'")
    job = Overwrite(tmp_path, postgres)
    with PostgresProxy(postgres.port) as proxy:
        dsn = replace(postgres, port=proxy.port, user="slow").dsn
        terminate_when(
            lambda: Request("sign in") in proxy.requests, job, {"PRAMEN_POSTGRES_DSN": dsn}
        )


@pytest.mark.parametrize(
    "fault",
    [
        fatal_error("25P03", "terminating connection due to idle-in-transaction timeout"),
        fatal_error("08P01", "server conn crashed?"),
    ],
    ids=str,
)
def test_session_that_the_server_ends_is_a_temporary_failure(tmp_path, postgres, fault):
    job = Overwrite(tmp_path, postgres)
    with job.proxied() as (proxy, environment):
        proxy.fail(lambda request: request.sql.startswith("COPY"), fault)
        run = job.run(environment=environment)
    run.assert_failed(code=TEMPORARY_FAILURE)
    job.check(run)


@pytest.mark.parametrize(("own", "expected"), [(7200, "60"), (5, "5")])
def test_server_watches_the_connection_of_a_load(tmp_path, postgres, own, expected):
    job = Overwrite(tmp_path, postgres)
    postgres.query(
        f"ALTER TABLE {job.table} ADD idle text DEFAULT current_setting('tcp_keepalives_idle')"
    )
    job.run(environment={"PGOPTIONS": f"-c tcp_keepalives_idle={own}"}).assert_succeeded()
    assert postgres.query(f"SELECT DISTINCT idle FROM {job.table}") == [(expected,)]


def test_disk_that_fills_after_a_commit_to_duckdb_is_no_failure(tmp_path):
    """DuckDB would move a log of over 16 MiB into its file as a part of the COMMIT."""
    job = FolderToDuckDb(tmp_path)
    with duckdb.connect(tmp_path / "db.duckdb") as database:
        numbers = ", ".join(f"hash(range, random()) AS n{column}" for column in range(24))
        fill = f"AS SELECT {numbers} FROM range(100000)"  # 19 MB
        database.execute(f"CREATE TABLE in_file {fill}; CHECKPOINT")
        database.execute("SET checkpoint_threshold = '1GB'; PRAGMA disable_checkpoint_on_shutdown")
        database.execute(f"CREATE TABLE in_log {fill}")
    run = job.run(before=["prlimit", f"--fsize={24 * 2**20}"])
    run.assert_succeeded()
    assert "stay in" in run.stderr
    job.check(run)


class AppendInGroups(BehindPostgresProxy):
    runtime = {"commit": "object", "connections": 1}
    commits_objects = True


def test_run_without_a_ledger_does_not_start_over_once_it_has_committed(tmp_path, postgres):
    job = AppendInGroups(tmp_path, postgres)
    with job.proxied() as (proxy, environment):

        def follows_a_commit(request):
            earlier = [seen.sql for seen in proxy.requests]
            return request.sql.startswith("COPY") and "COMMIT" in earlier

        proxy.fail(follows_a_commit, SHUTDOWN, times=1)
        run = job.run(environment=environment)
    run.assert_failed("stay committed", code=TEMPORARY_FAILURE)
    assert job.rows() in (rows_of(0), rows_of(0, 1))


def test_upload_whose_id_was_lost_is_aborted_and_those_of_others_stay(tmp_path, minio, s3_client):
    job = ReplaceInBucket(tmp_path, minio, s3_client)
    place = {"Bucket": job.store.name, "Key": "k"}
    others = {s3_client.create_multipart_upload(**place)["UploadId"]}
    time.sleep(1.5)  # Closer in time, an upload with no parts could be the run's own.

    def start_another_meanwhile(connection):
        upload = s3_client.create_multipart_upload(**place)["UploadId"]
        s3_client.upload_part(**place, UploadId=upload, PartNumber=1, Body=b"part")
        others.add(upload)
        DROP_REPLY.act(connection)

    with job.proxied() as (proxy, environment):
        proxy.fail(kinds("create"), Fault("lost reply", start_another_meanwhile), times=1)
        run = job.run(environment=environment)
    run.assert_succeeded()
    job.check(run)
    left = s3_client.list_multipart_uploads(Bucket=job.store.name, Prefix="k")["Uploads"]
    assert {upload["UploadId"] for upload in left} == others


def test_run_that_starts_over_does_not_wait_for_its_own_stranded_session(tmp_path, postgres):
    job = UpsertInGroups(tmp_path, postgres)
    with job.proxied() as (proxy, environment):
        proxy.fail(lambda request: request.sql.startswith("COPY"), STRAND_SERVER, times=1)
        run = job.run(environment=environment, kill_after=PROMPT_SECONDS)
    run.assert_succeeded()
    job.check(run)
