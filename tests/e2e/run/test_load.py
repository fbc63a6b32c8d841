"""Ten times the usual size: the contents, the peak memory, and a cost in step with the input."""

import shutil

import duckdb
import pytest

from tests.support.capped import capped_target, run_capped
from tests.support.loader import DOCUMENT
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    STRING,
    bare_schema,
    column,
    encode,
    record,
    records,
    schema,
)
from tests.support.readers import parquet_file

pytestmark = pytest.mark.load

CPU_SECONDS = 600
# The record that each `id` stands for.
ROW = (
    "{'id': id, 'name': md5(id::TEXT), 'shop': id % 10000,"
    " 'at': strftime(TIMESTAMP '2024-01-01' + to_seconds(id), '%Y-%m-%dT%H:%M:%SZ')}"
)
WRONG_ROWS = "name IS DISTINCT FROM md5(id::TEXT) OR shop IS DISTINCT FROM id % 10000"


@pytest.fixture(autouse=True)
def leave_no_gigabytes(tmp_path, target):
    yield
    shutil.rmtree(tmp_path)
    shutil.rmtree(target.workspace)


def assert_in_step(label, run_at, size, peak_mib):
    """Runs at a tenth of `size` and at all of it. Twice the cost for each unit is still in step."""
    small, large = run_at(size // 10), run_at(size)
    print(
        f"\n{label}, {size // 10:,} and {size:,}: {small.cpu_seconds:.2f} and"
        f" {large.cpu_seconds:.2f} CPU-s, {small.peak_mib:.0f} and {large.peak_mib:.0f} MiB"
    )
    # The kernel's share depends on how much of the input its cache still holds.
    assert large.user_seconds < 20 * small.user_seconds
    assert large.peak_mib < peak_mib


def write_lines(path, value, count):
    duckdb.sql(
        f"COPY (SELECT {value} FROM range({count}) AS t(id)) TO '{path}'"
        " (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')"
    )


def tally(table):
    return (
        f"SELECT count(*), count(DISTINCT id), min(id), max(id),"
        f" count(*) FILTER (WHERE {WRONG_ROWS}) FROM {table}"
    )


def each_once(count):
    return [(count, count, 0, count - 1, 0)]


def store_records(target, count, **settings):
    declared = encode([schema({"name": STRING, "shop": INTEGER, "at": DATE_TIME})]).decode()
    message = f"to_json({{'type': 'RECORD', 'stream': 'orders', 'record': {ROW}}})"
    file = target.workspace / "messages"
    write_lines(file, f"if(id = 0, '{declared}', '') || {message}::TEXT", count)
    shutil.rmtree(target.store.path, ignore_errors=True)
    run = capped_target(target, file, "parquet", CPU_SECONDS, **settings)
    run.assert_succeeded()
    stored = f"'{target.store.path}/orders/**/*.parquet'"
    assert duckdb.sql(tally(stored)).fetchall() == each_once(count)
    return run


def test_ten_million_messages(target):
    assert_in_step("target, records", lambda count: store_records(target, count), 10**7, 200)


def test_memory_does_not_creep_with_many_uneven_streams(target):
    declared = encode([schema({"name": STRING}, stream=f"s{n}") for n in range(200)]).decode()
    stream = "'s' || floor(200 * (hash(id) / 2 ** 64) ** 2)::INT % 200"
    message = f"to_json({{'type': 'RECORD', 'stream': {stream}, 'record': {ROW}}})"
    file = target.workspace / "messages"
    peaks = []
    for count in 10**6, 10**7:
        write_lines(file, f"if(id = 0, '{declared}', '') || {message}::TEXT", count)
        shutil.rmtree(target.store.path, ignore_errors=True)
        run = capped_target(target, file, "jsonl", CPU_SECONDS, compression="gzip")
        run.assert_succeeded()
        assert duckdb.sql(tally(f"'{target.store.path}/**/*.jsonl.gz'")).fetchall() == each_once(
            count
        )
        peaks.append(run.peak_mib)
    print(f"\n200 streams: {peaks[0]:.0f} and {peaks[1]:.0f} MiB")
    assert peaks[1] < 1.2 * peaks[0]


def test_ten_thousand_live_partitions(target, folder):
    # With the folders' own value as `shop`, the check also shows that each row is in its place.
    run = store_records(target, 10**6, partition_by_field=["shop"])
    print(f"\n10,000 partitions: {run.cpu_seconds:.2f} CPU-s, {run.peak_mib:.0f} MiB")
    assert len({key.split("/")[1] for key in folder.list()}) == 10_000
    assert run.peak_mib < 300


def load_and_check(loader, count):
    run = run_capped(loader, "run", DOCUMENT, cpu_seconds=CPU_SECONDS)
    run.assert_succeeded()
    assert loader.sql(tally("events")) == each_once(count)
    return run


def test_ten_million_records_into_postgres(loader):
    loader.document("SELECT id, name, shop FROM input", sink={"mode": "overwrite"})
    (loader.workspace / "in").mkdir()

    def run_at(count):
        write_lines(loader.workspace / "in" / "a.ndjson", f"to_json({ROW})", count)
        return load_and_check(loader, count)

    assert_in_step("run, records", run_at, 10**7, 300)


def test_a_million_small_objects_into_postgres(loader):
    loader.document(runtime={"checkpoint": True})
    written = 0

    def run_at(count):
        nonlocal written
        query = f"SELECT id, to_json({ROW}) FROM range({written}, {count}) AS t(id)"
        for number, line in duckdb.sql(query).fetchall():
            if number % 1000 == 0:
                folder = loader.workspace / "in" / str(number // 1000)
                folder.mkdir(parents=True)
            (folder / f"{number}.ndjson").write_text(line)
        written = count
        loader.sql("DROP TABLE IF EXISTS events, sakia_ledger")
        return load_and_check(loader, count)

    assert_in_step("run, objects", run_at, 10**6, 600)
    again = run_capped(loader, "run", DOCUMENT, "--json", cpu_seconds=CPU_SECONDS)
    print(f"with nothing to do: {again.cpu_seconds:.2f} CPU-s, {again.peak_mib:.0f} MiB")
    assert again.summary["status"] == "nothing_to_do"
    assert again.peak_mib < 600


def wide(count):
    row = {f"c{number}": number for number in range(count)}
    return [bare_schema(dict.fromkeys(row, INTEGER)), *[record(row)] * 100]


def many_streams(count):
    names = [f"s{number}" for number in range(count)]
    rows = (row for name in names for row in records(1, stream=name))
    return [*(schema(stream=name) for name in names), *rows]


@pytest.mark.parametrize(
    ("label", "messages_of", "size", "peak_mib"),
    [
        ("columns", wide, 10_000, 300),
        ("streams", many_streams, 10_000, 500),
        ("bytes in a line", lambda size: column(STRING, "x" * size), 250_000_000, 2500),
    ],
)
def test_cost_up_to_a_limit(target, folder, label, messages_of, size, peak_mib):
    def run_at(count):
        messages = messages_of(count)
        shutil.rmtree(folder.path, ignore_errors=True)
        run = capped_target(target, target.file(encode(messages)), "parquet", CPU_SECONDS)
        run.assert_succeeded()
        sent = sorted(str(m["record"]) for m in messages if m["type"] == "RECORD")
        tables = (parquet_file(folder.read(key)).read() for key in folder.list())
        is_same = sorted(str(row) for table in tables for row in table.to_pylist()) == sent
        assert is_same  # too large for pytest to show
        return run

    assert_in_step(f"target, {label}", run_at, size, peak_mib)
