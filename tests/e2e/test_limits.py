"""Input at a stated limit is taken; past it, it is refused by name in bounded memory and time."""

import json
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.capped import capped_target, run_capped
from tests.support.exact_json import Raw
from tests.support.loader import DOCUMENT, Loader, parquet
from tests.support.messages import (
    INTEGER,
    bare_schema,
    column,
    encode,
    object_of,
    record,
    schema,
)

pytestmark = pytest.mark.capped

# A line of 256 MiB, in a buffer that doubles.
LONG_LINE_MIB = 900
SMALL_MIB = 300
TO_PARQUET = {"type": "object_store", "url": "out/", "format": {"type": "parquet"}}


@cache
def endless():
    """64 GiB of one letter, in 2 MB of zstd."""
    return pa.compress(b"x" * 2**26, "zstd", asbytes=True) * 1024


def nested(depth):
    return "[" * depth + "]" * depth


def assert_stopped(run, *words, peak_mib=SMALL_MIB, **place):
    run.assert_failed(*words, **place)
    assert run.peak_mib < peak_mib


@pytest.fixture
def load(tmp_path):
    """Loads one object into Parquet."""
    loader = Loader(tmp_path)

    def run(name, content, query=None):
        loader.put(name, content)
        loader.document(query, format=name.split(".")[1], sink=TO_PARQUET)
        return run_capped(loader, "run", DOCUMENT)

    return run


@pytest.fixture
def send(target):
    return lambda messages, *arguments, **settings: capped_target(
        target, target.file(encode(messages)), *arguments, **settings
    )


def test_an_endless_line_of_messages(target):
    assert_stopped(capped_target(target, "/dev/zero"), "256 MiB", line=1, peak_mib=LONG_LINE_MIB)


def test_an_endless_line_of_text_records(target):
    with Path("/dev/zero").open("rb") as zeros:
        run = run_capped(target, "put", "--records", "out/", stdin=zeros)
    assert_stopped(run, "256 MiB", line=1, peak_mib=LONG_LINE_MIB)


def test_a_batch_file_that_expands_without_end(target, send):
    file = target.file(endless())
    batch = {"type": "BATCH", "stream": "orders", "encoding": {"format": "jsonl"}}
    run = send([schema(), {**batch, "manifest": [file]}])
    assert_stopped(run, "256 MiB", line=2, peak_mib=LONG_LINE_MIB)


@pytest.mark.parametrize(
    ("format", "start"),
    [("ndjson", b'{"a":"'), ("json", b'[{"a":"'), ("csv", b""), ("csv", b'a,b\n1,"')],
)
def test_an_object_that_expands_without_end(load, format, start):
    run = load(f"a.{format}.zst", pa.compress(start, "zstd", asbytes=True) + endless())
    assert_stopped(run, f"a.{format}.zst", "256 MiB", peak_mib=LONG_LINE_MIB)


def test_a_long_value_that_parquet_stores_once_for_many_rows_streams(load, tmp_path):
    rows, length = 1000, 2**20
    values = pa.DictionaryArray.from_arrays([0] * rows, ["x" * length])
    content = parquet(pa.table({"v": values}), store_schema=False, write_statistics=False)
    run = load("a.parquet", content, "SELECT sum(length(v))::BIGINT AS n FROM input")
    run.assert_succeeded()
    assert pq.read_table(tmp_path / "out").to_pylist() == [{"n": rows * length}]
    assert run.peak_mib < 800


@pytest.mark.parametrize("flags", [["target", "--config"], ["put", "a", "--config"], ["validate"]])
def test_an_endless_file_of_settings(target, flags):
    assert_stopped(run_capped(target, *flags, "/dev/zero"), "over the limit", code=2)


@pytest.mark.parametrize("flags", [["target"], ["put", "a"]])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (nested(500_000), "64 levels"),
        (json.dumps(dict.fromkeys(range(500_000))), "10000 members"),
        (json.dumps([{}] * 500_000), "10000 members"),
    ],
    ids=["deep", "keys", "objects"],
)
def test_settings_that_are_too_deep_or_wide(target, flags, content, words):
    file = target.file(f'{{"stream_map_config": {content}, "more": 1}}'.encode())
    assert_stopped(run_capped(target, *flags, "--config", file), file, words, code=2)


def test_a_text_record_that_is_too_deep(target):
    file = target.file(f'{{"x": {nested(500_000)}, "Name": "a", "Value": "b"}}'.encode())
    with Path(file).open("rb") as line:
        assert_stopped(run_capped(target, "put", "--records", "out/", stdin=line), "too deep")


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet"])
def test_nesting_of_a_message(send, format):
    send(column({}, Raw(nested(510))), format).assert_succeeded()
    assert_stopped(send(column({}, Raw(nested(511))), format), "512 levels", line=2)


@pytest.mark.parametrize("format", ["ndjson", "json"])
def test_nesting_of_an_object(load, format):
    load(f"a.{format}", f'{{"a":{nested(511)}}}').assert_succeeded()
    assert_stopped(load(f"a.{format}", f'{{"a":{nested(10**6)}}}'), "512 levels", line=1)


def names(count):
    return [f"c{number}" for number in range(count)]


def test_columns_of_a_schema(send, folder):
    row = dict.fromkeys(names(10_000), 1)
    send([bare_schema(dict.fromkeys(row, INTEGER)), record(row)], "parquet").assert_succeeded()
    assert folder.rows() == [row]
    too_wide = [bare_schema(dict.fromkeys(names(10_001), INTEGER))]
    assert_stopped(send(too_wide, "parquet"), "10000 properties", line=1)


def test_columns_of_an_object(load):
    load("a.csv", ",".join(names(10_000)) + "\n" + "1," * 9_999 + "1\n").assert_succeeded()
    assert_stopped(load("a.csv", "," * 10**7 + "a\n"), "a.csv", "10000 columns")
    assert_stopped(load("a.ndjson", [{name: 1} for name in names(10_001)]), "a.ndjson", "10000")


def test_streams(send):
    run = send([schema(stream=name) for name in names(10_001)])
    assert_stopped(run, "10000 streams", line=10_001)


def chain(link, length, last):
    """A SCHEMA whose `item` is the first of some definitions, each with a `$ref` to the next."""
    links = {f"d{n}": link({"$ref": f"#/definitions/d{n + 1}"}) for n in range(length)}
    definitions = {**links, f"d{length}": last}
    return schema({"item": {"$ref": "#/definitions/d0"}}, definitions=definitions)


FIRST = {"$ref": "#/definitions/d0"}
FLAT = {"flattening_enabled": True, "flattening_max_depth": 100}


def ten_members(inner):
    return object_of(**dict.fromkeys(names(10), inner))


@pytest.mark.parametrize(
    ("declared", "format", "settings", "words"),
    [
        (chain(lambda inner: inner, 2, FIRST), "jsonl", {}, "leads back to itself"),
        (chain(lambda inner: {"allOf": [inner]}, 2, FIRST), "jsonl", {}, "without end"),
        (chain(lambda inner: {"anyOf": [inner] * 10}, 20, INTEGER), "jsonl", {}, "expand to over"),
        (chain(lambda inner: {"allOf": [inner] * 10}, 20, INTEGER), "jsonl", {}, "too many steps"),
        (chain(ten_members, 20, INTEGER), "parquet", {}, "100000 properties"),
        (chain(ten_members, 20, INTEGER), "jsonl", FLAT, "100000 properties"),
    ],
    ids=["ref", "cycle", "anyOf", "allOf", "members", "flattened"],
)
def test_a_schema_that_refers_to_itself_or_multiplies(send, declared, format, settings, words):
    assert_stopped(send([declared, record({"id": 1, "item": 1})], format, **settings), words)


def test_branches_that_double_at_each_level_of_a_record(send):
    declared = chain(lambda inner: {"oneOf": [{"items": inner}] * 2}, 1, FIRST)
    assert_stopped(send([declared, record({"id": 1, "item": Raw(nested(99))})]), "too many steps")


def test_the_deepest_schema_checks_the_deepest_record(send):
    declared = chain(lambda inner: {"anyOf": [inner]}, 31, {"items": FIRST})
    send([declared, record({"id": 1, "item": Raw(nested(510))})]).assert_succeeded()


def test_yaml_that_multiplies_its_aliases(target):
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 50))
    file = target.file(("a0: &a0 x\n" + "".join(levels)).encode())
    assert_stopped(run_capped(target, "validate", file), "32 MiB", code=2)
