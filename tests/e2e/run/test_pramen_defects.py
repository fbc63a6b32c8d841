"""Inputs on which Pramen loses, repeats or changes rows, each with its right result.

Its lack of TLS (P6) is covered with the other tests of PostgreSQL connections.
"""

import datetime
import gzip
import os
from contextlib import ExitStack
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.support.loader import DOCUMENT, PRAMEN, TABLE, ndjson, numbered, wait_until

CHECKPOINT = {"checkpoint": {"url": "state"}}
UPSERT = {"mode": "upsert", "keys": ["id"]}
with_and_without_checkpoint = pytest.mark.parametrize(
    "runtime", [None, CHECKPOINT], ids=["plain", "checkpoint"]
)


def prepare(loader, columns="id bigint", query=None, **changes):
    """Makes the table, and a document of Pramen's version."""
    loader.sql(f"CREATE TABLE {TABLE} ({columns})")
    loader.document(query, version=PRAMEN, **changes)


def test_p1_the_ledger_commits_with_the_rows(loader):
    loader.put("a.ndjson", numbered(0, 3))
    prepare(loader, runtime=CHECKPOINT)
    # The last thing that can fail: a check that waits for COMMIT.
    loader.sql(f"ALTER TABLE {TABLE} ADD CONSTRAINT late UNIQUE (id) DEFERRABLE INITIALLY DEFERRED")
    loader.sql(f"INSERT INTO {TABLE} VALUES (2)")
    loader.run().assert_failed("late")
    loader.sql(f"DELETE FROM {TABLE}")
    loader.load()
    assert loader.ids() == [0, 1, 2]
    transaction = "DISTINCT xmin::text"
    assert loader.rows(transaction, "sakia_ledger") == loader.rows(transaction)


def test_p2_two_runs_at_once_load_each_object_once(loader):
    loader.put("a.ndjson", numbered(0, 3))
    prepare(loader, runtime=CHECKPOINT)
    with ExitStack() as stack:
        with loader.database.connect() as other, other.transaction():
            other.execute(f"LOCK {TABLE}")
            runs = [stack.enter_context(loader.start("run", DOCUMENT)) for _ in range(2)]
            wait_until(lambda: loader.waits_for_a_lock() == 2)
        assert sorted(run.wait().code for run in runs) in ([0, 0], [0, 75])
    assert loader.ids() == [0, 1, 2]


def test_p2_an_unreadable_store_fails_the_run(loader):
    loader.put("a.ndjson", numbered(0, 3))
    loader.sql("CREATE TABLE pramen_checkpoints (unexpected text)")
    prepare(loader, runtime={"checkpoint": {"url": loader.database.dsn}})
    run = loader.run()
    run.assert_failed("pramen_checkpoints")
    assert loader.database.password not in run.stderr
    assert loader.ids() == []


def test_p3_an_object_replaced_within_the_millisecond_is_new(loader):
    prepare(loader, runtime=CHECKPOINT)
    for number in (1, 2):
        loader.put("a.ndjson", [{"id": number}])
        os.utime(loader.workspace / "in/a.ndjson", ns=(0, 10**18 + number))
        run = loader.load()
    assert loader.ids() == [1, 2]
    assert "1 changed" in run.stdout


def test_p3_an_object_replaced_during_the_run_fails_it(s3_loader, proxy):
    s3_loader.put("a.ndjson", [{"id": 1}])
    prepare(s3_loader, runtime=CHECKPOINT)
    s3_loader.environment["AWS_ENDPOINT_URL"] = proxy.endpoint
    proxy.hold(lambda request: request.key == "in/a.ndjson")
    with s3_loader.start("run", DOCUMENT) as running:
        wait_until(lambda: proxy.held)
        s3_loader.put("a.ndjson", [{"id": 2}])
        proxy.release()
        running.wait().assert_failed("a.ndjson", "changed", code=(1, 75))
    s3_loader.load()
    assert s3_loader.ids() == [2]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("SELECT count(*) AS id FROM input GROUP BY input.id % 2", [10_000, 10_000]),
        ("SELECT DISTINCT id % 2 AS id FROM input", [0, 1]),
        ("SELECT id FROM input LIMIT 2", [0, 1]),
        ("SELECT id FROM input QUALIFY row_number() OVER (ORDER BY id DESC) = 1", [19_999]),
        ("SELECT a.id FROM input a JOIN input b ON a.id + 19999 = b.id", [0]),
    ],
)
def test_p4_sql_sees_the_whole_input(loader, query, ids):
    loader.put("a.parquet", numbered(0, 10_000))
    loader.put("b.parquet", numbered(10_000, 20_000))
    prepare(loader, query=query, format="parquet", runtime=CHECKPOINT)
    loader.run().assert_refused("partialAggregates")
    loader.load("--no-checkpoint")
    assert loader.ids() == ids


def test_p5_values_are_converted_to_the_columns_type(loader):
    prepare(loader, "id bigint, amount float8", format="parquet")
    loader.put("a.parquet", [{"id": 1.0, "amount": 42}])
    loader.load()
    loader.put("a.parquet", [{"id": 1.5, "amount": 42}])
    loader.run().assert_failed("id", "1.5")
    assert loader.rows() == [(1, 42.0)]


def test_p7_types_do_not_come_from_a_sample(loader):
    loader.put("a.ndjson", numbered(0, 1000))
    loader.put("b.ndjson", [*numbered(1000, 2000), {"id": 2000.5, "late": "kept"}])
    prepare(loader, "id float8, late text")
    loader.load()
    assert loader.rows() == [*((n, None) for n in range(2000)), (2000.5, "kept")]


def test_p8_later_objects_may_have_more_columns(loader):
    loader.put("a.parquet", [{"id": 1}])
    loader.put("b.parquet", [{"note": "new", "id": 2}])
    prepare(loader, "id bigint, note text", format="parquet", runtime=CHECKPOINT)
    loader.load()
    assert loader.rows() == [(1, None), (2, "new")]


def test_p9_two_sinks_commit_together(loader):
    loader.put("a.ndjson", numbered(0, 3))
    loader.sql("CREATE TABLE second (id bigint PRIMARY KEY CONSTRAINT small CHECK (id < 2))")
    sinks = [
        {"id": "first", "type": "postgres", "target": TABLE},
        {"id": "second", "type": "postgres", "target": "public.second", **UPSERT},
    ]
    prepare(loader, sinks=sinks, runtime=CHECKPOINT)
    loader.run().assert_failed("small")
    assert loader.ids() == []
    loader.sql("ALTER TABLE second DROP CONSTRAINT small")
    assert "3 rows in / 6 rows out" in loader.load().stdout
    assert loader.ids() == loader.ids("second") == [0, 1, 2]


def test_p10_every_common_type_loads(loader):
    at = datetime.datetime(2026, 1, 5, 10, 0, 0, 123000)
    columns = {
        "id": pa.array([7], pa.int64()),
        "day": pa.array([at.date()]),
        "price": pa.array([Decimal("7.50")]),
        "ratio": pa.array([0.25], pa.float32()),
        "ms": pa.array([at], pa.timestamp("ms")),
        "ns": pa.array([at], pa.timestamp("ns")),
    }
    types = "id integer, day date, price numeric, ratio real, ms timestamp, ns timestamp"
    prepare(loader, types, format="parquet")
    loader.put("a.parquet", pa.table(columns))
    loader.load()
    loader.put("a.parquet", [{"id": 2**31}])
    loader.run().assert_failed("id", str(2**31))
    assert loader.rows() == [(7, at.date(), Decimal("7.50"), 0.25, at, at)]


@with_and_without_checkpoint
def test_p11_one_rule_says_which_objects_count(loader, runtime):
    prepare(loader, source={"url": "in/events.v2/"}, runtime=runtime)
    loader.put("events.v2/notes.txt", "not data")
    loader.run().assert_failed("events.v2", code=(1, 2))
    for number, name in enumerate(["a.ndjson", "b.jsonl", "c.json"]):
        loader.put(f"events.v2/{name}", [{"id": number}])
    loader.put("events.v2/d.jsonl.gz", gzip.compress(ndjson([{"id": 3}])))
    assert "1 skipped" in loader.load().stdout
    assert loader.ids() == [0, 1, 2, 3]


def test_p12_the_case_of_an_extension_does_not_count(loader):
    loader.put("a.parquet", [{"id": 1}])
    loader.put("b.PARQUET", [{"id": 2}])
    prepare(loader, format="parquet", runtime=CHECKPOINT)
    loader.load()
    assert loader.ids() == [1, 2]


@with_and_without_checkpoint
def test_p13_partition_folders_are_read_and_others_counted(loader, runtime):
    loader.put("dt=2026-01-05/a.ndjson", [{"id": 1}])
    loader.put("archive/a.ndjson", [{"id": 2}])
    prepare(loader, runtime=runtime)
    assert "1 left out" in loader.load().stdout
    assert loader.ids() == [1]


def test_p14_any_legal_key_loads(any_loader):
    for number, name in enumerate(["a#b", "c?d", "e%41", "f+g"]):
        any_loader.put(f"été 2026/{name}.ndjson", [{"id": number}])
    prepare(any_loader, source={"url": f"{any_loader.url}été 2026/"}, runtime=CHECKPOINT)
    any_loader.load()
    assert any_loader.load().stdout.startswith("nothing to do: all 4 ")
    assert any_loader.ids() == [0, 1, 2, 3]


@pytest.mark.parametrize(("order_by", "winner"), [(None, "newer"), ("version", "older")])
def test_p15_an_upsert_has_one_winner(loader, order_by, winner):
    loader.put("a.ndjson", [{"id": 1, "version": 1, "note": "newer"}])
    loader.put("b.ndjson", [{"id": 1, "version": 2, "note": "older"}])
    os.utime(loader.workspace / "in/b.ndjson", (0, 1000))
    columns = "id bigint PRIMARY KEY, version bigint, note text"
    prepare(loader, columns, sink={**UPSERT, "orderBy": order_by})
    assert f"upsert merge applied rows=1 target={TABLE}" in loader.load().stderr
    assert loader.rows("note") == [(winner,)]


def test_p16_an_upsert_fills_an_identity_and_refuses_a_null_key(loader):
    prepare(loader, "id bigint UNIQUE, serial int GENERATED ALWAYS AS IDENTITY", sink=UPSERT)
    loader.put("a.ndjson", [{"id": 7}])
    loader.load()
    loader.put("a.ndjson", [{"id": 8}, {"id": None}])
    loader.run().assert_failed('"id"', "null", "key")
    assert loader.rows() == [(7, 1)]


@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ({"query": "SELEC id FROM input"}, "SELEC"),
        ({"query": "SELECT id FROM inptu"}, "inptu"),
        ({"query": "SELECT no_such(id) FROM input"}, "no_such"),
        ({"sink": {"target": "public.absent"}}, "absent"),
    ],
)
def test_p17_a_mistake_fails_even_with_no_rows(loader, changes, word):
    (loader.workspace / "in").mkdir()
    prepare(loader, **changes)
    loader.run().assert_failed(word, code=(1, 2))


@pytest.mark.parametrize(
    "url",
    [
        "postgres://app:hunter2@db/state",
        "postgresql://app:hunter2@?/hunter2@db/state",
        "postgres://db/state?password=hunter2",
        "postgres://db/state?password=a@hunter2",
    ],
)
def test_p18_explain_prints_no_password(offline, url):
    offline.document(version=PRAMEN, runtime={"checkpoint": {"url": url}})
    offline.environment["PRAMEN_POSTGRES_DSN"] = url
    for flags in ([], ["--json"]):
        run = offline.sakia("explain", DOCUMENT, *flags)
        assert url.partition(":")[0] + "://" in run.stdout
        assert "hunter2" not in run.stdout + run.stderr


def test_p19_a_smoke_run_rolls_back(loader):
    loader.put("a.ndjson", numbered(0, 150))
    prepare(loader, runtime=CHECKPOINT)
    assert loader.load("--smoke").stdout.startswith("smoke run complete: 100 rows in / 100 rows")
    assert "7 rows in" in loader.load("--smoke", "--smoke-rows", "7").stdout
    loader.load()
    assert loader.ids() == list(range(150))
