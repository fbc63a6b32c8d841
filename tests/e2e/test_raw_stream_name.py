"""`use_raw_stream_name`: one fixed key per stream, which only a complete run replaces."""

import signal

import pytest

from tests.support.formats import column_formats, every_format, json_formats, text_formats
from tests.support.messages import STRING, column, encode, record, records, schema, state
from tests.support.readers import read_rows
from tests.support.stores import ids_of

RAW = {"use_raw_stream_name": True, "max_batch_size": 2}
OLD = b"what the last run wrote"


def stored_ids(store, format, key="orders"):
    return ids_of(read_rows(store.content(key), format))


@every_format
def test_T2_all_batches_form_one_object(any_target, format):
    store = any_target.store
    store.write("orders", OLD)
    run = any_target.load([schema(), *records(1, 2, 3, 4, 5), state(5)], format, **RAW)
    assert store.list() == ["orders"]
    assert stored_ids(store, format) == [1, 2, 3, 4, 5]
    assert run.states == [5]


def test_override_partitions_and_dates_fall_away(target, folder):
    messages = [schema(), schema(stream="users"), *records(1), *records(2, stream="users")]
    target.load(messages, prefix="p", stream_name_path_override="x", partition_by=["a=b"], **RAW)
    assert {key: stored_ids(folder, "jsonl", key) for key in folder.list()} == {
        "p/orders": [1],
        "p/users": [2],
    }


@text_formats
@pytest.mark.parametrize(("codec", "stream"), [("gzip", "orders.gz"), ("zstd", "orders.zst")])
def test_text_is_compressed_when_the_name_says_so(target, folder, format, codec, stream):
    messages = [schema(stream=stream), *records(1, 2, 3, stream=stream)]
    target.load(messages, format, compression=codec, **RAW)
    assert stored_ids(folder, format, stream) == [1, 2, 3]


def test_stream_without_records_writes_nothing(target, folder):
    folder.write("orders", OLD)
    target.load([schema()], **RAW)
    assert folder.read("orders") == OLD


def test_T2_state_and_object_wait_for_the_end_of_input(target, folder):
    with target.start(max_batch_age=0.001, **RAW) as process:
        process.send([schema(), state("empty"), *records(1, 2), state("two")])
        process.wait_for_state("empty")
        process.let_settle()
        assert process.states == ["empty"]
        assert "orders" not in folder.list()
        process.send(records(3))
        run = process.finish()
    run.assert_succeeded()
    assert run.states == ["empty", "two"]
    assert stored_ids(folder, "jsonl") == [1, 2, 3]


@json_formats
def test_T2_json_takes_a_change_of_columns(target, folder, format):
    target.load([schema(), *records(1), schema({"note": STRING}), *records(2)], format, **RAW)
    assert stored_ids(folder, format) == [1, 2]


@column_formats
def test_T2_change_of_columns_fails_and_keeps_the_old_object(target, folder, format):
    folder.write("orders", OLD)
    messages = [schema(), *records(1, 2), state(2), schema({"note": STRING}), *records(3)]
    run = target.run(messages, format, **RAW)
    run.assert_failed("'orders'")
    assert (run.stdout, folder.list(), folder.read("orders")) == ("", ["orders"], OLD)


@column_formats
def test_T2_schema_change_that_keeps_the_columns_is_fine(target, folder, format):
    target.load([schema(), *records(1), schema(required=["id"]), *records(2)], format, **RAW)
    assert stored_ids(folder, format) == [1, 2]


def test_bad_record_keeps_the_old_object(any_target):
    store = any_target.store
    store.write("orders", OLD)
    run = any_target.run([schema(), *records(1, 2), state(2), record({"id": "three"})], **RAW)
    run.assert_failed_at(5, "id")
    assert (run.stdout, store.list(), store.read("orders")) == ("", ["orders"], OLD)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=repr)
def test_signal_keeps_the_old_object(any_target, number):
    store = any_target.store
    store.write("orders", OLD)
    # Far more than a pipe holds, so most of it has been read when `send` returns.
    messages = encode([*column(STRING, *["x" * 10_000] * 300), state("all")])
    with any_target.start(**RAW) as process:
        process.send(messages)
        run = process.signal(number)
    assert (run.stdout, store.read("orders")) == ("", OLD)
    if number != signal.SIGKILL:
        assert (run.code, store.list()) == (128 + number, ["orders"])
