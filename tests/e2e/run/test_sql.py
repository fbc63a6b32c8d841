"""Queries between a source and its sinks."""

import os
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.support.loader import numbered, parquet


def test_nested_values_and_every_kind_of_result(loader):
    rows = [{"id": i, "buyer": {"city": f"c{i}", "tags": [i, i + 1]}} for i in range(5000)]
    loader.put("a.parquet", rows)
    loader.document(
        """SELECT id / 2 AS half, buyer.city, unnest(buyer.tags) AS tag, 1e3 AS real, NULL AS none,
                  '2026-01-05T10:00:00+02:00'::TIMESTAMP AS moment, DATE '2026-01-05' AS day,
                  1.25 AS fixed, 2::HUGEINT AS huge, id > 0 AS flag, nvl(NULL, btrim(' a ')) AS a
           FROM input WHERE id = 4999;""",
        format="parquet",
    )
    loader.load()
    rest = (1000.0, None, datetime(2026, 1, 5, 8), date(2026, 1, 5), Decimal("1.25"), 2, True, "a")
    assert loader.sql("SELECT * FROM events ORDER BY tag") == [
        (2499, "c4999", tag, *rest) for tag in (4999, 5000)
    ]
    assert loader.column_types()["real"] == "double precision"


def test_branches_share_a_table_and_a_ledger(loader):
    loader.put("a.ndjson", numbered(0, 4))
    table = {"type": "postgres", "target": "public.events", "create": True}
    loader.document(
        runtime={"checkpoint": True},
        transforms=[
            {"id": "tens", "type": "sql", "query": "SELECT id * 10 AS id FROM input"},
            {"id": "low", "type": "sql", "query": "FROM input WHERE id < 20"},
            {"id": "high", "type": "sql", "from": "tens", "query": "FROM INPUT WHERE id > 20"},
        ],
        sinks=[{"id": f"to_{stage}", "from": stage, **table} for stage in ("low", "high")],
    )
    summary = loader.load("--json").summary
    assert (summary["objects_loaded"], summary["rows_in"], summary["rows_out"]) == (1, 4, 3)
    loader.load()
    assert loader.ids() == [0, 10, 30]


def test_only_queries_that_work_row_by_row_may_have_a_checkpoint(offline):
    row_by_row = {
        "WITH c AS (FROM input WHERE id > 1) FROM c ORDER BY id": True,
        "FROM input UNION ALL FROM input": True,
        "FROM input JOIN (VALUES (1, 'a')) names(id, name) USING (id)": True,
        "SELECT list_sum([id, 1]), unnest([1, 2]) FROM input": True,
        "SELECT count(*) FROM input": False,
        "SELECT geomean(id) FROM input": False,
        "SELECT DISTINCT id FROM input": False,
        "FROM input LIMIT 3": False,
        "FROM input UNION FROM input": False,
        "FROM input WHERE id = (SELECT max(id) FROM input)": False,
        "SELECT lag(id) OVER () FROM input": False,
    }
    sink = {"type": "duckdb", "path": "a.duckdb"}
    for query, allowed in row_by_row.items():
        run = offline.sakia(
            "validate", offline.document(query, sink=sink, runtime={"checkpoint": True})
        )
        assert (run.code == 0, "partialAggregates" in run.stderr) == (allowed, not allowed), query


def test_partial_aggregates_see_what_is_new(loader):
    runtime = {"checkpoint": True, "partialAggregates": True}
    loader.document("SELECT count(*) AS id FROM input", runtime=runtime)
    for count in (2, 3):
        loader.put(f"{count}.ndjson", numbered(0, count))
        loader.load()
    assert loader.ids() == [2, 3]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT idd FROM input", ["idd", "id, name"]),
        ("SELECT 1; SELECT 2", ["one SELECT"]),
        ("COPY input TO 'out.csv'", ["one SELECT"]),
        ("FROM read_csv('pipeline.yaml')", ["disabled"]),
        ("SELECT id, name AS ID FROM input", ["clash"]),
    ],
)
def test_a_wrong_query_is_named(loader, query, words):
    loader.put("a.ndjson", [{"id": 1, "name": "a"}])
    loader.document(query)
    loader.run().assert_failed("transform shape", *words, code=(1, 2))


def test_a_source_with_no_rows_creates_no_table_but_can_be_counted(loader):
    loader.put("a.json", "[]")
    loader.document("SELECT id, a.b FROM input", format="json")
    loader.load()
    assert not loader.has_table()
    loader.document("SELECT count(*) AS id FROM input WHERE x > 1", format="json")
    loader.load()
    assert loader.ids() == [0]


@pytest.mark.parametrize(
    ("query", "place"),
    [
        (None, "in/4.ndjson: row 2"),
        ("FROM input WHERE id % 3 > 0", "in/4.ndjson"),
        ("SELECT id, n::INTEGER AS n FROM input", "in/4.ndjson"),
    ],
)
def test_a_bad_value_names_its_object(loader, query, place):
    for number in range(7):
        values = ["1", "bad" if number == 4 else "2", "3"]
        loader.put(f"{number}.ndjson", [{"id": i, "n": n} for i, n in enumerate(values)])
    loader.sql("CREATE TABLE events (id int, n int)")
    loader.document(query, runtime={"checkpoint": True})
    loader.run().assert_failed(place, "bad")
    assert loader.ids() == []
    assert loader.run("--dry-run", "--json").summary["objects_pending"] == 7


def test_the_latest_arrival_wins_through_a_filter(loader):
    for name, age in (("a", 0), ("b", 100)):
        rows = [{"id": i % 10, "n": i, "file": name} for i in range(9000)]
        loader.put(f"{name}.parquet", rows)
        os.utime(loader.workspace / "in" / f"{name}.parquet", (1000 - age, 1000 - age))
    upsert = {"mode": "upsert", "keys": ["id"]}
    loader.document("FROM input WHERE n < 10 OR n > 2047", format="parquet", sink=upsert)
    loader.load()
    assert loader.rows() == [(i, 8990 + i, "a") for i in range(10)]
    loader.document("FROM input UNION ALL FROM input", format="parquet", sink=upsert)
    loader.run().assert_failed("orderBy")


def test_a_sort_larger_than_memory_spills(offline, tmp_path_factory):
    offline.environment["TMPDIR"] = str(spills := tmp_path_factory.mktemp("spills"))
    offline.put("a.parquet", parquet(pa.table({"id": range(400_000)})))
    offline.document(
        """SELECT sum(place) AS total, min(length(wide)) AS width FROM (
             SELECT wide, row_number() OVER () AS place FROM (
               SELECT id || repeat('x', 500) AS wide FROM input ORDER BY hash(id) OFFSET 1))""",
        format="parquet",
        sink={"type": "terminal"},
        runtime={"maxInflightBytes": 128 << 20},
    )
    before = spills.stat().st_mtime_ns
    assert str(sum(range(400_000))) in offline.load().stdout
    assert spills.stat().st_mtime_ns > before
    assert list(spills.iterdir()) == []


def test_groups_that_committed_stay_and_are_reported(loader):
    for number in range(6):
        loader.put(f"{number}.ndjson", [{"id": number}])
    loader.sql("CREATE TABLE events (id int CONSTRAINT no_four CHECK (id <> 4))")
    loader.document(runtime={"checkpoint": True, "commit": "object", "connections": 1})
    loader.run().assert_failed("4.ndjson", "4 object(s)", "stay committed")
    assert loader.ids() == [0, 1, 2, 3]
    loader.sql("ALTER TABLE events DROP CONSTRAINT no_four")
    loader.load()
    assert loader.ids() == list(range(6))
