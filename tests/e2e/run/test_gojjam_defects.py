"""Inputs on which Gojjam loses or changes rows, or fails quietly, each with its right result."""

import datetime
import secrets
from decimal import Decimal

import pytest

from tests.support.gojjam import SOURCES
from tests.support.loader import TABLE, numbered
from tests.support.target import ABSENT

ROWS = 4500


@pytest.fixture
def filled(project):
    """More rows than two of Gojjam's batches, and a model that takes them all."""
    for start in range(0, ROWS, 500):
        project.put(f"{start:04}.json", numbered(start, start + 500))
    project.model("SELECT * FROM src")
    return project


def test_g1_each_failure_exits_non_zero_with_its_cause(project):
    project.put("a.json", {"id": 1})
    project.model("SELEC id FROM src")
    project.run().assert_refused("events.sql", "syntax error")
    project.model("SELECT nope FROM src")
    project.run().assert_failed("events.sql", "nope", code=(1, 2))
    project.model("FROM src")
    project.sources(project.source(bucket_name="no-such-bucket"))
    project.run().assert_failed("no-such-bucket")
    project.sources(project.source(name=ABSENT))
    project.run().assert_refused(SOURCES, "sources[0].name")
    assert not project.has_table()


def test_g2_a_database_error_fails_the_run(filled):
    filled.sinks(filled.sink({"database": "absent"}))
    run = filled.run()
    run.assert_failed("absent", code=(1, 2))
    assert run.stdout == ""


def test_g3_sql_sees_the_whole_input(filled):
    filled.model("SELECT count(*) AS id FROM src", "counted")
    filled.model("SELECT * FROM src LIMIT 10")
    filled.load()
    assert (filled.ids("counted"), filled.ids()) == ([ROWS], list(range(10)))


def test_g4_overwrite_keeps_every_row(filled):
    filled.sinks(filled.sink(write_mode="OVERWRITE"))
    for _ in range(2):
        filled.load()
        assert filled.ids() == list(range(ROWS))


def test_g4_overwrite_with_a_checkpoint_reloads_everything(loader):
    loader.document(sink={"mode": "overwrite"}, runtime={"checkpoint": True})
    for number in range(2):
        loader.put(f"{number}.ndjson", [{"id": number}])
        loader.load()
    assert loader.ids() == [0, 1]


def test_g5_a_broken_object_is_named_and_nothing_commits(filled):
    filled.sql(f"CREATE TABLE {TABLE} (id bigint)")
    filled.put("zz.json", "<html>")
    filled.run().assert_failed("zz.json")
    assert filled.ids() == []


def test_g6_a_large_integer_beside_a_null_is_exact(project):
    project.put("a.json", [{"id": 2**53 + 1}, {"id": None}])
    project.model("FROM src")
    project.load()
    assert (project.ids(), project.column_types()) == ([2**53 + 1, None], {"id": "bigint"})


def test_g7_types_come_from_the_whole_input(filled):
    filled.put("zz.json", [{"id": 4500.5, "late": "kept"}, {"late": "alone"}])
    filled.model("SELECT id, late FROM src", "named")
    filled.load()
    expected = [*((n, None) for n in range(ROWS)), (4500.5, "kept"), (None, "alone")]
    assert filled.rows() == filled.rows(table="named") == expected


def test_g7_a_later_run_may_bring_a_key_or_lack_one(project):
    project.model("FROM src")
    project.model("SELECT id, note FROM src", "named")
    project.put("a.json", {"id": 1, "note": "first"})
    project.load()
    project.put("b.json", {"id": 2, "late": True})
    project.load()
    assert project.rows() == [(1, "first", None), (2, None, True)]
    assert project.rows(table="named") == [(1, "first"), (2, None)]


def test_g8_a_cast_to_timestamp_heeds_the_offset(project):
    project.put("a.json", {"placed": "2026-01-05T10:00:00+02:00"})
    project.model("SELECT CAST(placed AS TIMESTAMP) AS placed FROM src")
    project.load()
    assert project.rows() == [(datetime.datetime(2026, 1, 5, 8),)]


def test_g9_a_model_is_bound_by_what_it_reads(project):
    project.put("a.json", {"id": 7})
    project.model("WITH c AS (SELECT id FROM src) SELECT id FROM c", "cte")
    project.model("SELECT id FROM SRC", "capitals")
    project.model("SELECT id // 2 AS id FROM src", "halved")
    project.load()
    assert [project.ids(table) for table in ("cte", "capitals", "halved")] == [[7], [7], [3]]

    project.model("SELECT id FROM scr")
    project.run().assert_refused("events.sql", "scr", "src")
    project.model("SELECT 1")
    project.run().assert_refused("events.sql", "no table")
    project.sinks(project.sink(source_folder="absent"))
    project.run().assert_refused("source_folder", "absent")


def test_g10_endpoint_and_root_folder_may_be_left_out(filled, bucket):
    filled.sources(filled.source(endpoint=ABSENT, root_folder=ABSENT))
    filled.environment["AWS_ENDPOINT_URL"] = bucket.endpoint
    filled.load()
    assert len(filled.ids()) == ROWS


@pytest.mark.parametrize("mode", [ABSENT, None], ids=["absent", "null"])
def test_g11_no_write_mode_overwrites_and_warns(filled, mode):
    filled.sql(f"CREATE TABLE {TABLE} AS SELECT -1::bigint AS id")
    filled.sinks(filled.sink(write_mode=mode))
    assert "write_mode" in filled.load().logged("WARNING")[0]
    assert filled.ids() == list(range(ROWS))


def test_g12_overwrite_refills_the_table_that_is_there(project):
    project.sql(f"CREATE TABLE {TABLE} (id integer PRIMARY KEY); INSERT INTO {TABLE} VALUES (-1)")
    project.sql(f"CREATE VIEW seen AS SELECT id FROM {TABLE}")
    project.sinks(project.sink(write_mode="OVERWRITE"))
    project.model("SELECT id FROM src")
    project.run().assert_failed("no objects", code=(1, 2))
    assert project.ids() == [-1]

    project.put("a.json", {"id": 1})
    project.load()
    assert (project.ids("seen"), project.column_types()) == ([1], {"id": "integer"})
    assert project.has_table("events_pkey")

    project.model("SELECT id FROM src WHERE id < 0")
    project.load()
    assert project.ids() == []

    project.sql("DROP VIEW seen")
    project.model("SELECT id AS other FROM src")
    project.load()
    assert project.column_types() == {"other": "bigint"}


def test_g13_ndjson_marks_mixed_kinds_and_nested_values_load(project):
    project.put("a.json", '{"id":1,"mixed":1}\n{"id":2,"mixed":"x"}\n')
    project.put("b.json", f'\ufeff{{"id":3,"big":{2**70},"nested":{{"a":[1,2]}},"list":["y"]}}')
    project.model("SELECT id, mixed, big, nested, list FROM src")
    project.load()
    rows = project.rows()
    assert [str(row[1]) for row in rows[:2]] == ["1", "x"]
    assert rows[2] == (3, None, Decimal(2**70), {"a": [1, 2]}, ["y"])


@pytest.mark.parametrize("password", ["p@ss%41 ${HOME}'\\", "0071"])
def test_g14_a_password_is_used_as_written(filled, password):
    role = f"role_{secrets.token_hex(4)}"
    filled.sql(f"CREATE ROLE {role} LOGIN SUPERUSER PASSWORD $text${password}$text$")
    filled.sinks(filled.sink({"user": role, "password": password}))
    sinks = filled.workspace / "gojjam_ingest_sinks.yml"
    sinks.write_text(sinks.read_text().replace('"0071"', "0071"))
    filled.load()
    assert len(filled.ids()) == ROWS


@pytest.mark.parametrize("schema", [None, "Shop"])
def test_g15_the_schema_is_public_or_as_written(filled, schema):
    filled.sinks(filled.sink({"schema": schema}))
    filled.load()
    assert len(filled.ids(f'"{schema or "public"}".events')) == ROWS
    made = filled.sql("SELECT nspname::text FROM pg_namespace WHERE oid >= 16384")
    assert made == ([(schema,)] if schema else [])
