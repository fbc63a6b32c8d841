"""How a Gojjam project is read, and what is refused."""

import datetime
import json

import pytest

from tests.support.gojjam import SINKS, SOURCES
from tests.support.loader import Loader, numbered


def test_a_model_makes_its_schema_and_table(project):
    order = {"id": 3, "buyer": {"city": "Pune"}, "total": 20.5, "placed": "2026-01-06T08:30:00Z"}
    project.put("a", order)
    project.sinks(project.sink({"schema": "shop"}, type="Postgres", unknown="ignored"))
    project.model(
        "SELECT id, buyer.city AS city, total, CAST(placed AS TIMESTAMP) AS at, 7/2 AS half"
        " FROM src;",
        "sub/Big Orders",
    )
    project.load("--all")
    table = 'shop."Big Orders"'
    assert project.rows(table=table) == [
        (3, "Pune", 20.5, datetime.datetime(2026, 1, 6, 8, 30), 3.5)
    ]
    assert list(project.column_types(table).values())[:4] == [
        "bigint",
        "text",
        "double precision",
        "timestamp without time zone",
    ]


def test_append_loads_each_object_once_unless_told_not_to(project):
    project.put("a.json", numbered(0, 2))
    project.model("FROM src")
    project.load()
    assert project.load().stdout.startswith("nothing to do")
    project.put("b.json", {"id": 2})
    project.load()
    assert project.ids() == [0, 1, 2]
    project.load("--no-checkpoint")
    assert project.ids() == [0, 0, 1, 1, 2, 2]


def test_a_project_runs_from_another_folder_with_other_file_names(project):
    project.put("a.json", {"id": 1})
    project.model("FROM src")
    elsewhere = Loader(project.workspace / "elsewhere")
    elsewhere.write("prod.yml", (project.workspace / SINKS).read_text())
    (project.workspace / SINKS).unlink()
    elsewhere.sakia("run").assert_refused(SOURCES, "sakia init")
    elsewhere.sakia("run", "..", "--sinks", "prod.yml").assert_succeeded()
    assert project.ids() == [1]


def test_files_saved_on_windows_or_unpacked_on_a_mac(project):
    project.put("a.json", {"id": 1})
    for name in (SOURCES, SINKS):
        text = (project.workspace / name).read_text()
        project.write(name, text.replace("\n", "\r\n").encode("utf-8-sig"))
    project.write("ingest/events.SQL", "-- A title\r\nSELECT id\r\nFROM src;\r\n".encode("utf-16"))
    project.write("ingest/._events.sql", b"\0\5\x16\7")
    project.load()
    assert project.ids() == [1]


def test_the_prefix_is_raw_and_any_json_value_is_read(project):
    project.sources(project.source(root_folder="in/ev"))
    project.put("ev/a.txt", '{"id": 0, "id": 1, "x": NaN}')
    project.put("ev2/b", '[{"id": 2, "x": 0.5}]')
    project.put("ev2/scalar", "7")
    project.put("other/c", {"id": 3})
    project.model("FROM src")
    project.load()
    assert project.rows() == [(1, None), (2, 0.5)]


def test_models_commit_together(project):
    project.put("a.json", [{"id": 1, "text": "x"}])
    project.model("SELECT id FROM src", "first")
    project.model("SELECT CAST(text AS INTEGER) AS id FROM src", "second")
    project.run().assert_failed("second.sql")
    assert not project.has_table("first")
    project.model("SELECT id + 1 AS id FROM src", "second")
    assert project.load("--json").summary["rows_out"] == 2
    assert (project.ids("first"), project.ids("second")) == ([1], [2])


def test_a_terminal_sink_needs_no_config(project):
    project.put("a.json", [{"city": "Pune"}])
    project.sinks({"name": "screen", "type": "terminal", "source_folder": "ingest"})
    project.model("FROM src")
    assert "Pune" in project.load().stdout


@pytest.mark.parametrize(
    ("source", "word"),
    [
        *(({"type": kind}, kind) for kind in ("http", "postgres", "duckdb", "csv")),
        ({"cursor": {"cursor_type": "INC"}}, "cursor"),
        ({"bucket_name": "s3://lake"}, "bucket_name"),
    ],
)
def test_a_source_is_refused_only_when_a_model_reads_it(project, source, word):
    project.sources(project.source(), project.source(name="other", **source))
    project.model("FROM src")
    assert "is a valid Gojjam project" in project.sakia("validate").stdout
    project.model("FROM other")
    project.run().assert_refused("events.sql", "`other`", word)


def test_other_refusals(project):
    project.model("FROM src")
    project.write("gojjam_transform_settings.yml", "version: '1.0'")
    project.run().assert_refused("transform step", "--ingest")
    project.sakia("validate", "--ingest").assert_succeeded()
    project.run("--transform").assert_refused("transform step")

    project.sinks(project.sink(type="duckdb"))
    project.run("--ingest").assert_refused("`warehouse`", "`duckdb`")

    project.sinks(project.sink(write_mode="OVERWRITE"))
    project.model("FROM src", "copy/events")
    project.run("--ingest").assert_refused("both write public.events")


def test_explain_shows_each_model_and_no_secret(project):
    project.model("FROM src")
    project.model("SELECT count(*) FROM src", "totals")
    text, as_json = project.sakia("explain"), project.sakia("explain", "--json")
    assert "sink warehouse/events: postgres public.events (mode Append" in text.stdout
    ledgers = [model["spec"]["runtime"]["checkpoint"] for model in json.loads(as_json.stdout)]
    assert [ledger is not None for ledger in ledgers] == [True, False]
    for secret in (project.database.password, project.store.minio.secret_key):
        assert secret not in text.stdout + text.stderr + as_json.stdout


def test_mark_takes_over_what_gojjam_has_loaded(project):
    project.sql("CREATE TABLE events AS SELECT 1::bigint AS id")
    project.put("old.json", {"id": 1})
    project.model("FROM src")
    project.model("SELECT count(*) AS id FROM src", "totals")
    project.sakia("mark", ".", "**").assert_succeeded()
    project.put("new.json", {"id": 2})
    project.load()
    assert (project.ids(), project.ids("totals")) == ([1, 2], [2])


def test_two_models_may_append_to_one_table(project):
    project.model("SELECT id FROM src", "plain/events")
    project.model("SELECT -id AS id FROM src", "negated/events")
    for number in (1, 2):
        project.put(f"{number}.json", {"id": number})
        project.load()
    assert project.ids() == [-2, -1, 1, 2]
