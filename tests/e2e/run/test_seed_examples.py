"""The examples in Pramen's and Gojjam's guides to S3, with only this test's addresses put in."""

import datetime
import json
import re

import pyarrow as pa

from tests.support.gojjam import SOURCES
from tests.support.loader import parquet

CATEGORIES = ["alpha", "beta", "gamma", "delta", "epsilon"]
SUMMARY = (
    r"run complete: {} rows in / {} rows out in \d+\.\d\dm?s"
    r" \(\d+ rows/s out, \d+ batches, \d+\.\d MiB written\)\n"
)


def pramen_example(loader, bucket, runtime=""):
    minio = bucket.minio
    loader.environment |= {
        "AWS_ACCESS_KEY_ID": minio.access_key,
        "AWS_SECRET_ACCESS_KEY": minio.secret_key,
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT": minio.endpoint,
        "AWS_ALLOW_HTTP": "true",
    }
    loader.sql("CREATE SCHEMA analytics")
    loader.sql("CREATE TABLE analytics.events (id bigint, category text, amount float8)")
    return loader.write(
        "s3-to-postgres.yaml",
        f"""\
apiVersion: pramen.dev/v1alpha1
kind: Pipeline
metadata:
  name: s3-to-postgres
spec:
  source:
    type: object_store
    url: s3://{bucket.name}/events/     # a prefix
    format: {{ type: parquet }}
  transforms:
    - id: shape
      type: sql
      query: SELECT id, category, amount FROM input WHERE category <> 'epsilon'
  sink:
    type: postgres
    target: analytics.events
    mode: append
{runtime}""",
    )


def put_part(bucket, part, rows):
    ids = range(part * rows, (part + 1) * rows)
    columns = {"id": ids, "category": CATEGORIES * (rows // 5), "amount": [n / 4 for n in ids]}
    bucket.write(f"events/part-{part:04}.parquet", parquet(pa.table(columns)))


def assert_loaded_once(loader, rows):
    kept = [(n, CATEGORIES[n % 5], n / 4) for n in range(rows) if n % 5 != 4]
    assert loader.rows(table="analytics.events") == kept


def test_pramen_loads_four_parquet_files(loader, bucket):
    document = pramen_example(loader, bucket)
    for part in range(4):
        put_part(bucket, part, 50_000)
    run = loader.sakia("run", document)
    assert re.fullmatch(SUMMARY.format(200_000, 160_000), run.stdout), run.stderr
    assert_loaded_once(loader, 200_000)


def test_pramen_loads_two_objects_then_nothing_then_the_third(loader, bucket):
    document = pramen_example(loader, bucket, "  runtime:\n    checkpoint: { url: ./state }\n")
    put_part(bucket, 0, 10_000)
    put_part(bucket, 1, 10_000)
    first = loader.sakia("run", document)
    assert "checkpoint store consulted total_units=2 pending_units=2" in first.stderr
    assert re.fullmatch(SUMMARY.format(20_000, 16_000), first.stdout)

    assert loader.sakia("run", document).stdout == (
        "nothing to do: all 2 work unit(s) under the source are already completed in the"
        " checkpoint store\n"
    )

    put_part(bucket, 2, 10_000)
    third = loader.sakia("run", document)
    assert "checkpoint store consulted total_units=3 pending_units=1" in third.stderr
    assert "checkpoint updated completed_units=1" in third.stderr
    assert re.fullmatch(SUMMARY.format(10_000, 8_000), third.stdout)
    assert_loaded_once(loader, 30_000)


def event(number, kind):
    at = f"2026-01-05T10:00:0{number}Z"
    return {"event_id": number, "user_id": 7, "event_type": kind, "event_timestamp": at}


def test_gojjam_loads_objects_and_lists_under_a_prefix(project, bucket):
    bucket.write("ingest/events/", b"")
    bucket.write("ingest/events/empty.json", b"")
    bucket.write("ingest/events/one.json", json.dumps(event(1, "click")))
    bucket.write("ingest/events/deep/list.json", json.dumps([event(2, "debug"), event(3, "view")]))
    project.environment["AWS_ENDPOINT_URL"] = bucket.endpoint
    project.write(
        SOURCES,
        f"""\
sources:
  - name: "raw_events_s3"
    type: "s3"
    bucket_name: "{bucket.name}"
    root_folder: "ingest/events/" # a prefix
    region: "us-east-1"
    aws_access_key_id: "{bucket.minio.access_key}"
    aws_secret_access_key: "{bucket.minio.secret_key}"
""",
    )
    project.write(
        "ingest/raw_events_s3.sql",
        """\
-- ingest/raw_events_s3.sql
SELECT
    event_id,
    user_id,
    event_type,
    CAST(event_timestamp AS TIMESTAMP) as event_at
FROM raw_events_s3
WHERE event_type != 'debug'""",
    )
    project.load()
    assert project.rows(table="public.raw_events_s3") == [
        (1, 7, "click", datetime.datetime(2026, 1, 5, 10, 0, 1)),
        (3, 7, "view", datetime.datetime(2026, 1, 5, 10, 0, 3)),
    ]


def test_gojjam_reads_a_whole_bucket_at_a_local_endpoint(project, bucket):
    bucket.write("anywhere/a", json.dumps({"id": 1, "data": "..."}))
    project.write(
        SOURCES,
        f"""\
sources:
  - name: "local_s3"
    type: "s3"
    bucket_name: "{bucket.name}"
    endpoint: "{bucket.endpoint}"
    region: "us-east-1"
    aws_access_key_id: "{bucket.minio.access_key}"
    aws_secret_access_key: "{bucket.minio.secret_key}"
""",
    )
    project.model("SELECT * FROM local_s3")
    project.load()
    assert project.rows() == [(1, "...")]
