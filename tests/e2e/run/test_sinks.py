"""DuckDB files, objects and the terminal, each read back by another program."""

import json
from contextlib import ExitStack
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest

from tests.support.loader import DOCUMENT, numbered, parquet
from tests.support.readers import read_rows

FILE = "events.duckdb"  # named like the schema below, which DuckDB finds ambiguous
TO_DUCKDB = {"type": "duckdb", "path": FILE, "target": "events.events"}
CHECKPOINT = {"checkpoint": True}


def duck(loader, statement="FROM events ORDER BY 1"):
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{loader.workspace / FILE}' AS db")
        connection.execute("CREATE SCHEMA IF NOT EXISTS db.events; USE db.events")
        return connection.execute(statement).fetchall()


def to_objects(loader, **format):
    url = loader.url.replace("in/", "out/")
    return {"type": "object_store", "url": url, "format": {"type": "ndjson", **format}}


def outputs(loader):
    return [key for key in loader.store.list() if key.startswith("out/") and "_sakia/" not in key]


def output_ids(loader):
    contents = map(loader.store.content, outputs(loader))
    return sorted(row["id"] for content in contents for row in read_rows(content, "jsonl"))


@pytest.fixture(params=["duckdb", "objects"])
def ledgered(request, offline):
    """A loader, its sink, and a way to read the sink's ids."""
    if request.param == "duckdb":
        return offline, TO_DUCKDB, lambda: [number for (number,) in duck(offline)]
    return offline, to_objects(offline), lambda: output_ids(offline)


def test_a_ledger_loads_once_and_can_be_edited(ledgered):
    loader, sink, ids = ledgered
    loader.document("SELECT id FROM input", sink=sink, runtime=CHECKPOINT)
    loader.put("a.ndjson", numbered(0, 2))
    loader.load()
    assert loader.load("--json").summary["status"] == "nothing_to_do"
    loader.put("b.ndjson", numbered(2, 3))
    loader.put("c.ndjson", "broken")
    loader.run().assert_failed("c.ndjson")
    loader.sakia("mark", DOCUMENT, "c.*").assert_succeeded()
    loader.load()
    loader.put("a.ndjson", numbered(3, 4))
    assert loader.load("--json").summary["objects_changed"] == 1
    assert ids() == [0, 1, 2, 3]
    loader.sakia("reset", DOCUMENT, "b.ndjson", "--yes").assert_succeeded()
    assert loader.load("--json").summary["objects_loaded"] == 1
    assert loader.load("--json").summary["status"] == "nothing_to_do"
    loader.document(sink=sink, runtime=CHECKPOINT, name="renamed")
    loader.run().assert_failed("renamed", "--load-all")


def test_a_rehearsal_leaves_no_file(ledgered):
    loader, sink, _ = ledgered
    loader.put("a.ndjson", numbered(0, 200))
    loader.document("FROM input", sink=sink, runtime=CHECKPOINT)
    before = loader.store.list()
    assert loader.load("--smoke", "--json").summary["rows_out"] == 100
    assert loader.load("--dry-run", "--json").summary["objects_pending"] == 1
    loader.sakia("status", DOCUMENT).assert_succeeded()
    assert loader.store.list() == before


def test_duckdb_keeps_types_adds_columns_and_forgets_a_dropped_table(offline):
    offline.put("a.parquet", [{"id": 1, "total": Decimal("7.50"), "tags": ["x"], "ok": True}])
    sink = {**TO_DUCKDB, "addColumns": True}
    offline.document("FROM input", format="parquet", sink=sink, runtime=CHECKPOINT)
    offline.load()
    offline.put("b.parquet", [{"id": 2, "day": date(2026, 1, 5)}])
    offline.load()
    rows = [(1, Decimal("7.50"), ["x"], True, None), (2, None, None, None, date(2026, 1, 5))]
    assert duck(offline) == rows
    duck(offline, "DROP TABLE events")
    offline.load()
    offline.load()
    assert duck(offline) == rows


@pytest.mark.parametrize(
    ("type", "good", "stored", "bad"),
    [
        ("INTEGER", 2.0, 2, 2.5),
        ("TINYINT", 1, 1, 300),
        ("DATE", "2026-01-05", date(2026, 1, 5), "2026-01-05 10:00:00"),
        ("TIMESTAMP", "2026-01-05T10:00:00+02:00", datetime(2026, 1, 5, 8), "soon"),
        ("STRUCT(a BIGINT)", {"a": 1}, {"a": 1}, {"a": 1, "b": 2}),
    ],
)
def test_duckdb_converts_a_value_or_names_it(offline, type, good, stored, bad):
    duck(offline, f"CREATE TABLE events (v {type})")
    offline.document(sink=TO_DUCKDB)
    offline.put("a.ndjson", [{"v": good}])
    offline.load()
    offline.put("b.ndjson", [{"v": good}, {"v": bad}])
    offline.run().assert_failed("b.ndjson: row 2", 'column "v"', type)
    assert duck(offline) == [(stored,)]


def test_a_refused_row_is_named_although_a_later_object_is_broken_too(offline):
    duck(offline, "CREATE TABLE events (id TINYINT)")
    offline.document(format="parquet", sink=TO_DUCKDB)
    offline.put("1.parquet", [{"id": 1}, {"id": 999}] + [{"id": 1}] * 9000)
    whole = parquet([{"id": 1}])
    offline.put("2.parquet", whole[:4] + b"\xff" * 20 + whole[24:])
    offline.run().assert_failed("1.parquet: row 2", "999")


@pytest.mark.parametrize(("order_by", "winners"), [(None, "ce"), ("version", "ae")])
def test_duckdb_upserts(offline, order_by, winners):
    sink = {**TO_DUCKDB, "mode": "upsert", "keys": ["id"], "orderBy": order_by}
    offline.document(sink=sink, runtime=CHECKPOINT)
    for name, rows in {"a": ["19a", "11b", "21d"], "b": ["15c", "22e"]}.items():
        offline.put(f"{name}.ndjson", [{"id": i, "version": v, "x": x} for i, v, x in rows])
        offline.load()
    assert "".join(row[2] for row in duck(offline)) == winners
    offline.put("c.ndjson", [{"id": None, "version": "1", "x": "f"}])
    offline.run().assert_failed("c.ndjson", "NULL", "id")


def test_a_duckdb_overwrite_is_whole_or_absent(offline):
    offline.document("SELECT id::INT AS id FROM input", sink={**TO_DUCKDB, "mode": "overwrite"})
    for rows in (numbered(0, 3), numbered(5, 6)):
        offline.put("a.ndjson", rows)
        offline.load()
    offline.put("b.ndjson", [{"id": 2**40}])
    offline.run().assert_failed("b.ndjson")
    assert duck(offline) == [(5,)]


def test_a_duckdb_file_that_is_held_is_worth_a_retry(offline):
    offline.put("a.ndjson", numbered(0, 1))
    offline.document(sink=TO_DUCKDB)
    with duckdb.connect(offline.workspace / FILE):
        offline.run().assert_failed(FILE, code=75)


@pytest.mark.parametrize(
    ("format", "compression"),
    [("parquet", "snappy"), ("ndjson", "gzip"), ("json", "none"), ("csv", "zstd")],
)
def test_objects_of_every_format(any_loader, format, compression):
    rows = [{"id": i, "text": ['a,"b"\n', "", None][i % 3]} for i in range(3000)]
    any_loader.put("a.ndjson", rows)
    sink = to_objects(any_loader, type=format, compression=compression)
    any_loader.document("FROM input WHERE id >= 0", sink=sink)
    any_loader.load()
    (key,) = outputs(any_loader)
    found = read_rows(any_loader.store.content(key), format.replace("ndjson", "jsonl"))
    assert [{**row, "id": int(row["id"])} for row in found] == rows


def test_long_nested_rows_reach_a_text_object_whole_and_in_order(offline):
    rows = [
        {
            "id": i,
            "on": i % 3 == 0,
            "box": {"tags": [f"{i} " * 99, None][: i % 3]} if i % 7 else None,
        }
        for i in range(5000)
    ]
    offline.put("a.ndjson", rows)
    offline.document(
        "SELECT *, box.tags[1] AS first FROM input", sink=to_objects(offline, type="ndjson")
    )
    offline.load()
    (key,) = outputs(offline)
    found = read_rows(offline.store.content(key), "jsonl")
    firsts = [row.pop("first") for row in found]
    assert found == rows
    assert firsts == [f"{i} " * 99 if i % 7 and i % 3 else None for i in range(5000)]


def test_a_failed_run_publishes_no_object_and_an_overwrite_keeps_one(offline):
    sink = {**to_objects(offline), "mode": "overwrite", "allowEmpty": True}
    offline.document("SELECT id::INT AS id FROM input", sink=sink)
    for rows in (numbered(0, 3), numbered(5, 6)):
        offline.put("a.ndjson", rows)
        offline.load()
    offline.put("a.ndjson", [*numbered(0, 9000), {"id": 2**40}])
    offline.run().assert_failed("a.ndjson")
    assert output_ids(offline) == [5]
    (offline.workspace / "in/a.ndjson").unlink()
    offline.load()
    assert [offline.store.read(key) for key in outputs(offline)] == [b""]


def test_racing_runs_and_a_lost_ledger_repeat_no_object(any_loader):
    for number in range(12):
        any_loader.put(f"dt={number % 2}/{number}.ndjson", [{"id": number}])
    any_loader.document(sink=to_objects(any_loader), runtime=CHECKPOINT)
    with ExitStack() as stack:
        shards = ["0/2", "1/2", "0/2"]
        runs = [
            stack.enter_context(any_loader.start("run", DOCUMENT, "--shard", s)) for s in shards
        ]
        for run in runs:
            run.wait().assert_succeeded()
    assert any_loader.load("--json").summary["status"] == "nothing_to_do"
    any_loader.sakia("reset", DOCUMENT, "**", "--yes").assert_succeeded()
    any_loader.load()
    assert output_ids(any_loader) == list(range(12))
    assert outputs(any_loader)[0].startswith("out/dt=0/0-")


def test_the_ledger_of_objects_reads_back_only_to_its_last_full_file(offline):
    offline.document(sink=to_objects(offline), runtime=CHECKPOINT)
    for number in range(34):
        offline.put(f"{number}.ndjson", [{"id": number}])
        offline.load()
    newest, full, *older = sorted((offline.workspace / "out/_sakia/ledger").iterdir())
    assert json.loads(newest.read_text().splitlines()[0]) == {"sakia_ledger_format": 1}
    for file in older:
        file.unlink()
    assert offline.load("--json").summary["status"] == "nothing_to_do"
    full.unlink()
    offline.run().assert_failed("ledger", "missing")


def test_a_sink_that_its_source_would_read_is_refused(offline):
    offline.put("a.ndjson", numbered(0, 1))
    offline.document(sink={**to_objects(offline), "url": "in/clean/"})
    offline.run().assert_refused("in/clean/", "source.exclude")


def test_the_terminal_prints_each_row_once_and_obeys_none(offline):
    for number in range(40):
        offline.put(f"a{number:02}.ndjson", [{"id": number}])
    offline.put("z.ndjson", [{"id": 100, "note": "\x1b[2Jé"}])
    offline.document(sink={"type": "terminal"})
    lines = offline.load().stdout.splitlines()
    assert lines[1:3] == [" id      note", "  0      NULL"]
    assert lines[42] == "100  \\x1b[2Jé"
