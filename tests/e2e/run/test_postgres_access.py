"""Connections, rights, names, and the kinds of table that can be loaded."""

import secrets
from dataclasses import replace

import pytest

from tests.support.loader import Loader, numbered
from tests.support.postgres import make_certificate, running_postgres


def test_tls_verifies_the_server(tmp_path, postgres):
    with running_postgres(tls=True) as server:
        loader = Loader(tmp_path, server)
        loader.put("a.ndjson", numbered(0, 50_000))
        loader.document()

        def run_with(settings, database=server):
            loader.environment["PRAMEN_POSTGRES_DSN"] = f"{database.dsn}?{settings}"
            run = loader.run()
            assert database.password not in run.stdout + run.stderr
            return run

        verified = f"sslmode=verify-full&sslrootcert={server.certificate}"
        stranger = make_certificate(tmp_path)
        run_with("sslmode=disable").assert_failed("no encryption")
        run_with(f"sslmode=verify-full&sslrootcert={stranger}").assert_failed("verify failed")
        run_with(verified, replace(server, host="localhost")).assert_failed("match host name")
        run_with("sslmode=require", postgres).assert_failed("does not support SSL")
        assert not loader.has_table()
        run_with(verified).assert_succeeded()
        assert loader.ids() == list(range(50_000))


@pytest.mark.parametrize("password", ["wrong-s3cret", "s3cret%zz"])
def test_a_password_that_fails_is_not_printed(loader, password):
    loader.environment["PRAMEN_POSTGRES_DSN"] = replace(loader.database, password=password).dsn
    loader.put("a.ndjson", numbered(0, 1))
    loader.document()
    run = loader.run()
    run.assert_failed("password", code=(1, 2))
    assert "s3cret" not in run.stdout + run.stderr


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


@pytest.mark.parametrize("mode", ["append", "upsert", "overwrite"])
def test_names_with_quotes_and_semicolons_stay_names(loader, mode):
    schema, table, ledger = 'S"; DROP TABLE kept; --', "t'); -- {} $1 \\", 'l"; é'
    key, value, added = 'k"; DROP TABLE kept; --', "v', %s {0}", "a\"'; b"
    loader.sql("CREATE TABLE kept ()")
    sink = {"target": f"{schema}.{table}", "mode": mode, "addColumns": True}
    if mode == "upsert":
        sink |= {"keys": [key], "orderBy": value}
    loader.document(sink=sink, runtime={"checkpoint": {"table": ledger}})
    loader.put("a\"',;{}\\ $1.ndjson", [{key: 1, value: "'); --"}])
    loader.load()
    loader.put("NULL.ndjson", [{key: 2, value: "\\.", added: True}])
    loader.load()

    name = f"{quoted(schema)}.{quoted(table)}"
    assert loader.rows(table=name) == [(1, "'); --", None), (2, "\\.", True)]
    assert list(loader.column_types(name.replace("'", "''"))) == [key, value, added]
    assert loader.rows("count(*)", f"{quoted(schema)}.{quoted(ledger)}") == [(2,)]
    assert loader.has_table("kept")


@pytest.fixture
def role(loader):
    """The name of a role with no rights, as which `loader` runs."""
    name = f"loader_{secrets.token_hex(4)}"
    loader.sql(f"CREATE ROLE {name} LOGIN PASSWORD '{loader.database.password}'")
    loader.environment["PRAMEN_POSTGRES_DSN"] = replace(loader.database, user=name).dsn
    return name


def test_a_role_that_may_not_create_the_ledger_gets_sql_that_works(loader, role):
    loader.sql(f"CREATE TABLE events (id bigint); GRANT INSERT (id) ON events TO {role}")
    loader.put("a.ndjson", numbered(0, 3))
    loader.document(runtime={"checkpoint": True})
    run = loader.run()
    run.assert_failed("public.sakia_ledger", "administrator")
    assert loader.ids() == []

    loader.sql(run.stderr[run.stderr.index("CREATE SCHEMA") :])
    loader.load()
    assert "nothing to do" in loader.load().stdout
    assert loader.ids() == [0, 1, 2]


def test_row_level_security_is_obeyed(loader, role):
    loader.sql(f"""
        CREATE TABLE events (id bigint); GRANT INSERT ON events TO {role};
        ALTER TABLE events ENABLE ROW LEVEL SECURITY;
        CREATE POLICY small ON events WITH CHECK (id < 3)""")
    loader.document()
    loader.put("a.ndjson", numbered(0, 3))
    loader.load()
    loader.put("b.ndjson", numbered(3, 4))
    loader.run().assert_failed("row-level security")
    assert loader.ids() == [0, 1, 2]


@pytest.mark.parametrize(
    "definition",
    [
        "CREATE TABLE base (id bigint); CREATE VIEW events AS TABLE base",
        "CREATE TABLE events (id bigint) PARTITION BY LIST (id);"
        " CREATE TABLE one PARTITION OF events FOR VALUES IN (1);"
        " CREATE TABLE rest PARTITION OF events DEFAULT",
        "CREATE TABLE events (gone text, id bigint GENERATED ALWAYS AS IDENTITY,"
        " twice bigint GENERATED ALWAYS AS (id * 2) STORED); ALTER TABLE events DROP gone",
    ],
    ids=["view", "partitioned", "generated"],
)
def test_other_kinds_of_table_load(loader, definition):
    loader.sql(definition)
    loader.put("a.ndjson", numbered(0, 3))
    loader.document()
    loader.load()
    assert loader.ids() == [0, 1, 2]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("RENAME CONSTRAINT sakia_ledger_format_1 TO sakia_ledger_format_2", "format 2"),
        ("DROP CONSTRAINT sakia_ledger_format_1", "not a ledger"),
    ],
)
def test_a_ledger_of_another_format_is_refused(loader, change, words):
    loader.document(runtime={"checkpoint": True})
    loader.put("a.ndjson", numbered(0, 1))
    loader.load()
    loader.sql(f"ALTER TABLE sakia_ledger {change}")
    loader.put("b.ndjson", numbered(1, 2))
    loader.run().assert_failed("public.sakia_ledger", words)
    assert loader.ids() == [0]
