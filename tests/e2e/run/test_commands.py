"""The commands around a load: their flags, what they print, and how they exit."""

import json
import os
import re
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import duckdb
import pytest

from tests.support.loader import DOCUMENT, SAKIA, TABLE, numbered, wait_until
from tests.support.minio import LOOPBACK

COMMANDS = ["run", "validate", "explain", "status", "mark", "reset", "init"]


@pytest.fixture
def two_objects(loader):
    loader.put("a.ndjson", numbered(0, 2))
    loader.put("b.ndjson", numbered(2, 5))
    loader.document(runtime={"checkpoint": True})
    return loader


def states(loader):
    objects = loader.sakia("status", DOCUMENT, "--json").summary["objects"]
    return {entry["url"].rpartition("/")[2]: entry["state"] for entry in objects}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_ends_with_examples(offline, command):
    run = offline.sakia(command, "--help")
    run.assert_succeeded()
    examples = run.stdout.rpartition("Examples:\n")[2].strip().splitlines()
    assert examples
    assert all(line.strip().startswith(f"sakia {command}") for line in examples)


@pytest.mark.parametrize(
    "flags",
    [
        *(["--shard", text] for text in ("4/4", "1", "0/0", "0/2x", "")),
        ["--smoke", "--dry-run"],
        ["--smoke", "--smoke-rows", "0"],
        ["--smoke-rows", "5"],
        ["--log-format", "xml"],
        ["--sinks", "other.yml"],
    ],
    ids=" ".join,
)
def test_a_wrong_flag_exits_2(offline, flags):
    offline.document(sink={"type": "terminal"})
    offline.run(*flags).assert_refused(flags[0])


@pytest.mark.parametrize("words", ["ai status", "transform test x", "inspect connector --json"])
def test_pramens_other_commands_are_refused_by_name(offline, words):
    offline.sakia(*words.split()).assert_refused(f"`{words.split()[0]}`", "not supported")


def test_init_writes_a_project_that_runs_and_never_overwrites_it(offline):
    offline.sakia("init").assert_succeeded()
    assert offline.sakia("run").stdout.startswith("run complete: 5 rows in / 4 rows out")
    assert offline.load().stdout.startswith("nothing to do: all 2 work unit(s)")
    with duckdb.connect(offline.workspace / "warehouse.duckdb") as database:
        rows = database.sql("SELECT id, city, hour(placed_at) FROM shop.orders ORDER BY id")
        assert rows.fetchall() == [
            (1, "Aswan", 9),
            (3, "Oslo", 13),
            (4, "Hue", 8),
            (5, "Aswan", 17),
        ]

    offline.write(DOCUMENT, "mine")
    offline.sakia("init").assert_failed(DOCUMENT, "exists", code=3)
    assert (offline.workspace / DOCUMENT).read_text() == "mine"


def test_the_json_summary_has_stable_fields(two_objects):
    two_objects.put("notes.txt", "skipped")
    summary = two_objects.load("--json", "--shard", "0/1").summary
    (sink,) = summary.pop("sinks")
    for field in ("seconds", "batches", "bytes_out"):
        assert summary.pop(field) > 0
    assert summary == {
        "status": "complete",
        "pipeline": "events",
        "shard": "0/1",
        "objects_listed": 2,
        "objects_pending": 2,
        "objects_changed": 0,
        "objects_skipped": 1,
        "objects_left_out": 0,
        "objects_loaded": 2,
        "bytes_pending": sum(len(two_objects.store.read(f"in/{n}.ndjson")) for n in "ab"),
        "rows_in": 5,
        "rows_out": 5,
        "rows_stored": 5,
    }
    assert (sink["id"], sink["target"], sink["rows_out"]) == ("sink", TABLE, 5)
    assert two_objects.load("--json").summary["status"] == "nothing_to_do"

    two_objects.put("c.ndjson", "{broken")
    failed = two_objects.run("--json")
    assert (failed.summary["status"], failed.summary["exit_code"], failed.code) == ("failed", 1, 1)
    assert "c.ndjson" in failed.summary["error"]
    failed.assert_failed("sakia: run failed: ", "c.ndjson")


def test_a_dry_run_changes_nothing(two_objects):
    assert two_objects.load("--dry-run").stdout.startswith("dry run complete: 2 of 2 object(s)")
    assert not two_objects.has_table()
    assert not two_objects.has_table("public.sakia_ledger")


def test_no_checkpoint_loads_everything_again(two_objects):
    two_objects.load()
    two_objects.load("--no-checkpoint")
    assert two_objects.ids() == sorted([*range(5)] * 2)


def test_a_renamed_pipeline_stops_until_load_all(two_objects):
    two_objects.load()
    two_objects.document(name="renamed", runtime={"checkpoint": True})
    two_objects.run().assert_failed("sakia mark", "--load-all", code=(1, 2))
    assert len(two_objects.ids()) == 5
    two_objects.load("--load-all")
    assert len(two_objects.ids()) == 10


def test_status_mark_and_reset(two_objects):
    two_objects.load()
    two_objects.put("c.ndjson", "{broken")
    status = two_objects.sakia("status", DOCUMENT).stdout
    assert re.fullmatch(
        r"events: 1 of 3 object\(s\) pending \(7 B\)\n  pending .*c.ndjson\n", status
    )
    assert two_objects.sakia("status", DOCUMENT, "--all").stdout.count("  loaded ") == 2

    assert two_objects.sakia("mark", DOCUMENT, "c.*").stdout.startswith("marked 1 object(s)")
    two_objects.sakia("reset", DOCUMENT, "a.ndjson").assert_refused("--yes")
    assert set(states(two_objects).values()) == {"loaded"}

    two_objects.sakia("reset", DOCUMENT, "a.ndjson", "--yes").assert_succeeded()
    assert states(two_objects) == {
        "a.ndjson": "pending",
        "b.ndjson": "loaded",
        "c.ndjson": "loaded",
    }
    two_objects.load()
    assert two_objects.ids() == [0, 0, 1, 1, 2, 3, 4]


@pytest.mark.parametrize(("answer", "state"), [(b"\n", "loaded"), (b"Y\n", "pending")])
def test_reset_asks_on_a_terminal(two_objects, answer, state):
    two_objects.load()
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    run = subprocess.run(
        [SAKIA, "reset", DOCUMENT, "*"],
        stdin=terminal,
        capture_output=True,
        cwd=two_objects.workspace,
        env=two_objects.environment,
        timeout=30,
    )
    os.close(keyboard)
    os.close(terminal)
    assert b"[y/N]" in run.stderr
    assert set(states(two_objects).values()) == {state}


def test_where_the_connection_comes_from(two_objects):
    environment = two_objects.environment
    dsn = environment.pop("PRAMEN_POSTGRES_DSN")
    two_objects.run().assert_refused("PRAMEN_POSTGRES_DSN", "PGHOST")
    environment |= two_objects.database.environment()
    two_objects.load()

    two_objects.document(sink={"dsnEnv": "WAREHOUSE"})
    two_objects.run().assert_refused("WAREHOUSE", "not set")
    environment |= {"WAREHOUSE": dsn, "PGDATABASE": "absent"}
    two_objects.load()
    assert len(two_objects.ids()) == 10


def test_log_formats_and_levels(two_objects):
    run = two_objects.sakia("--log-format", "json", "run", DOCUMENT)
    events = {line["message"]: line for line in map(json.loads, run.stderr.splitlines())}
    consulted = events["checkpoint store consulted"]
    assert (consulted["level"], consulted["total_units"], consulted["pending_units"]) == (
        "INFO",
        2,
        2,
    )
    assert {"timestamp", "target"} <= consulted.keys()
    assert events["run starting"]["pipeline"] == "events"

    assert two_objects.load("--no-checkpoint").stderr != ""
    assert two_objects.load("--no-checkpoint", "--log-format", "silent").stderr == ""
    two_objects.environment["RUST_LOG"] = "warn,hyper=debug"
    assert two_objects.load("--no-checkpoint").stderr == ""


def test_counters_go_to_a_collector_whose_failure_is_only_a_warning(two_objects):
    received = {}

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received[self.path] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_error(503)

    with HTTPServer((LOOPBACK, 0), Collector) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        two_objects.environment["PRAMEN_OTLP_ENDPOINT"] = f"http://{LOOPBACK}:{server.server_port}/"
        run = two_objects.load()
    assert "OTLP" in run.logged("WARNING")[0]
    metrics = received["/v1/metrics"]["resourceMetrics"][0]["scopeMetrics"][0]["metrics"]
    (point,) = {metric["name"]: metric for metric in metrics}["pramen.rows_out"]["sum"][
        "dataPoints"
    ]
    assert point["asInt"] == "5"
    assert point["attributes"] == [{"key": "pipeline", "value": {"stringValue": "events"}}]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_a_run_that_waits_for_a_lock(two_objects, number):
    two_objects.sql(f"CREATE TABLE {TABLE} (id bigint)")
    with two_objects.database.connect() as other, other.transaction():
        other.execute(f"LOCK {TABLE}")
        with two_objects.start("run", DOCUMENT) as running:
            wait_until(two_objects.waits_for_a_lock)
            running.child.send_signal(number)
            running.wait().assert_failed("sakia: run failed: run cancelled", code=128 + number)
    assert two_objects.ids() == []
