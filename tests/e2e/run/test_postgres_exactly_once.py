"""Kills, races and lost replies, after each of which a table holds its source's rows once."""

import signal
import time
from contextlib import ExitStack
from dataclasses import replace
from random import Random

import pytest

from tests.support.loader import DOCUMENT, wait_until
from tests.support.postgres_proxy import STRAND_SERVER, PostgresProxy
from tests.support.relay import DROP_REPLY, DROP_REQUEST

ROWS_PER_OBJECT = 2000
PENDING_OBJECTS = 4
KILLS_PER_MODE = 50
RUNTIMES = {
    "one-transaction": {"checkpoint": True},
    "groups": {"checkpoint": True, "commit": "object", "connections": 2},
}
each_runtime = pytest.mark.parametrize("runtime", RUNTIMES.values(), ids=RUNTIMES.keys())


def rows_of(number):
    ids = range(number * ROWS_PER_OBJECT, (number + 1) * ROWS_PER_OBJECT)
    return [(id_, f"row {id_} of {number}") for id_ in ids]


def put_objects(loader, numbers):
    for number in numbers:
        loader.put(
            f"{number}.parquet", [{"id": id_, "note": note} for id_, note in rows_of(number)]
        )


def assert_holds(loader, objects):
    assert loader.rows("id, note") == [row for number in range(objects) for row in rows_of(number)]


def recorded_objects(connection):
    """Checks, in one snapshot, that the table has as many rows as the ledger stands for."""
    ((entries, rows),) = connection.execute(
        "SELECT (SELECT count(*) FROM sakia_ledger), (SELECT count(*) FROM events)"
    )
    assert rows == entries * ROWS_PER_OBJECT
    return entries


def wait_for_session(connection, running, name, condition="true"):
    """Until the session with this application name meets `condition`, or the run ends."""
    sql = f"SELECT FROM pg_stat_activity WHERE application_name = %s AND {condition}"
    while running.child.poll() is None and not connection.execute(sql, [name]).rowcount:
        time.sleep(0.001)


@each_runtime
def test_kills_at_seeded_instants_lose_and_repeat_no_row(loader, runtime):
    # A sequence does not roll back, so it shows whether kills came while rows were under way.
    loader.sql("CREATE TABLE events (id bigint, note text, attempt serial)")
    loader.document(format="parquet", runtime=runtime)
    rng = Random(1)
    objects = PENDING_OBJECTS
    put_objects(loader, range(objects))
    loader.load()
    kills = 0
    # From a run's connecting to its exit. It grows with each kill and shrinks with each miss, so
    # that the instants cover the whole run on a machine of any speed.
    span_seconds = 0.05
    with loader.database.connect() as connection:
        while kills < KILLS_PER_MODE:
            wanted = recorded_objects(connection) + PENDING_OBJECTS
            put_objects(loader, range(objects, wanted))
            objects = wanted
            name = loader.environment["PGAPPNAME"] = f"run {rng.random()}"
            with loader.start("run", DOCUMENT) as running:
                wait_for_session(connection, running, name)
                time.sleep(rng.random() * span_seconds)
                running.child.kill()
                run = running.wait()
            killed = run.code == -signal.SIGKILL
            assert killed or run.code == 0, run.stderr
            kills += killed
            span_seconds *= 1.05 if killed else 0.7
    loader.load()
    assert_holds(loader, objects)
    assert loader.rows("max(attempt) > count(*)") == [(True,)]


@each_runtime
@pytest.mark.parametrize("table_exists", [True, False], ids=["existing", "created"])
def test_four_racing_loads_load_each_row_once(loader, runtime, table_exists):
    objects = 24
    put_objects(loader, range(objects))
    if table_exists:
        loader.sql("CREATE TABLE events (id bigint, note text)")
    loader.document(format="parquet", runtime=runtime)
    with ExitStack() as stack:
        racers = [stack.enter_context(loader.start("run", DOCUMENT)) for _ in range(4)]
        for racer in racers:
            racer.wait().assert_succeeded()
    assert_holds(loader, objects)


def test_a_shard_does_not_wait_for_another(loader):
    objects = 8
    loader.sql("CREATE TABLE events (id bigint, note text)")
    loader.document(format="parquet", runtime={"checkpoint": True})
    put_objects(loader, [0])
    loader.load()
    put_objects(loader, range(1, objects))
    with commit_trap(loader.database.port) as trap:
        direct = loader.environment
        loader.environment = direct | through(trap, loader)
        with loader.start("run", DOCUMENT, "--shard", "0/2") as first:
            wait_until(lambda: trap.held)
            loader.environment = direct
            loader.load("--shard", "1/2")
            assert ROWS_PER_OBJECT < len(loader.ids()) < objects * ROWS_PER_OBJECT
            trap.release()
            first.wait().assert_succeeded()
    assert_holds(loader, objects)


def commit_trap(port):
    """A proxy that holds COMMIT."""
    proxy = PostgresProxy(port)
    proxy.hold(lambda request: request.sql == "COMMIT")
    return proxy


def through(trap, loader):
    return {"PRAMEN_POSTGRES_DSN": replace(loader.database, port=trap.port).dsn}


@pytest.fixture
def trapped(loader):
    """A run that has sent COMMIT for the second of two objects, and the trap that holds it."""
    loader.document(format="parquet", runtime={"checkpoint": True})
    put_objects(loader, [0])
    loader.load()
    put_objects(loader, [1])
    with commit_trap(loader.database.port) as trap:
        loader.environment |= through(trap, loader)
        with loader.start("run", DOCUMENT) as running:
            wait_until(lambda: trap.held)
            yield running, trap


def test_a_lost_reply_to_commit_is_found_to_be_a_success(loader, trapped):
    running, trap = trapped
    trap.release(DROP_REPLY)
    running.wait().assert_succeeded()
    assert_holds(loader, 2)
    assert "nothing to do" in loader.load().stdout


def test_a_lost_commit_is_found_to_have_loaded_nothing_and_is_made_again(loader, trapped):
    running, trap = trapped
    trap.release(STRAND_SERVER)
    run = running.wait()
    run.assert_succeeded()
    assert "nothing was committed; starting over" in run.stderr
    assert_holds(loader, 2)


@pytest.mark.parametrize("committed", [False, True], ids=["before", "after"])
def test_a_kill_on_either_side_of_commit_loads_once(loader, trapped, committed):
    running, trap = trapped
    running.child.kill()
    running.wait()
    trap.release(DROP_REPLY if committed else DROP_REQUEST)
    assert ("nothing to do" in loader.load().stdout) == committed
    assert_holds(loader, 2)


def test_a_load_waits_for_a_migration_and_uses_the_new_type(loader):
    loader.sql("CREATE TABLE events (id bigint)")
    loader.put("a.ndjson", [{"id": 42}])
    loader.document()
    loader.environment["PGAPPNAME"] = "migrated"
    with loader.database.connect() as migration, loader.database.connect() as watcher:
        migration.execute("BEGIN; ALTER TABLE events ALTER id TYPE double precision")
        with loader.start("run", DOCUMENT) as running:
            wait_for_session(watcher, running, "migrated", "wait_event_type = 'Lock'")
            migration.execute("COMMIT")
            running.wait().assert_succeeded()
    assert loader.ids() == [42.0]


def test_readers_of_an_overwritten_table_see_all_old_rows_and_do_not_wait(loader):
    loader.sql("CREATE TABLE events AS SELECT generate_series(1, 3) AS id")
    loader.put("a.ndjson", [{"id": 7}])
    loader.document(sink={"mode": "overwrite"})
    with commit_trap(loader.database.port) as trap, loader.database.connect() as old_snapshot:
        old_snapshot.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        loader.environment |= through(trap, loader)
        with loader.start("run", DOCUMENT) as running:
            wait_until(lambda: trap.held)
            assert loader.ids() == [1, 2, 3]
            trap.release()
            running.wait().assert_succeeded()
        assert list(old_snapshot.execute("TABLE events")) == [(1,), (2,), (3,)]
    assert loader.ids() == [7]
