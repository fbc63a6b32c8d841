"""The side object that keeps whatever a data object cannot hold."""

import re

from tests.support.exact_json import Raw
from tests.support.formats import column_formats, every_format
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    STRING,
    array_of,
    bare_schema,
    column,
    object_of,
    record,
    schema,
    state,
)
from tests.support.stores import UUID4
from tests.support.target import FIXED_KEYS

BAD_DATE = column(DATE_TIME, "never")


def test_reject_tells_where_what_and_why(target, folder):
    messages = [
        schema({"region": STRING, "at": DATE_TIME}, keys=["region", "id"]),
        state(0),
        record({"at": "never", "id": 7, "region": 'the "north"'}),
    ]
    target.load(messages)
    (reject,) = folder.rejects()
    assert reject.pop("reason")
    assert reject == {
        "stream": "orders",
        "line": 3,
        "field": "at",
        "value": "never",
        "key_properties": {"region": 'the "north"', "id": 7},
    }


def test_reject_of_a_stream_without_keys_has_empty_key_properties(target, folder):
    target.load(column(DATE_TIME, "never", keys=[]))
    assert [reject["key_properties"] for reject in folder.rejects()] == [{}]


@every_format
def test_rejects_lie_outside_the_streams_folder_as_gzip_with_a_uuid(any_target, format):
    any_target.load(BAD_DATE, format, prefix="p", compression="none", **FIXED_KEYS)
    rejects_key, data_key = any_target.store.list()
    assert re.fullmatch(rf"p/_rejects/orders/[^/]*{UUID4}[^/]*\.ndjson\.gz", rejects_key)
    assert data_key == f"p/orders/orders-part-00001.{format}"
    assert any_target.store.rejected() == [(2, "item", "never")]


def test_second_run_with_fixed_keys_keeps_the_first_runs_rejects(target, folder):
    for _ in range(2):
        target.load(BAD_DATE, **FIXED_KEYS)
    assert folder.rejected() == [(2, "item", "never")] * 2


def test_rejects_are_written_under_a_raw_stream_name(target, folder):
    target.load(BAD_DATE, use_raw_stream_name=True)
    assert folder.rejected() == [(2, "item", "never")]


@column_formats
def test_T10_undeclared_values_go_to_rejects_unless_null(target, folder, format):
    values = ["x", None, Raw("1.50"), {"a": [1, None]}, False, ""]
    target.load(column(None, *values), format)
    assert [list(row) for row in folder.rows()] == [["id"]] * len(values)
    lines = enumerate(values, 2)
    assert folder.rejected() == [(n, "item", value) for n, value in lines if value is not None]


def test_T10_nested_undeclared_values_go_to_rejects_with_their_path(target, folder):
    declared = object_of(b=array_of(object_of(known=INTEGER)))
    value = {"b": [{"known": 1}, {"c": None}, {"c": [1], "known": 2}], "d": "x"}
    target.load(column(declared, value), "parquet")
    assert folder.items() == [{"b": [{"known": 1}, {"known": None}, {"known": 2}]}]
    assert folder.rejected() == [(2, "item.b[2].c", [1]), (2, "item.d", "x")]


@column_formats
def test_T10_schema_with_no_column_fails_at_its_first_record(target, folder, format):
    run = target.run([bare_schema({}), state(0), record({"a": 1}), state(1)], format)
    run.assert_failed("'orders'", line=3)
    assert 1 not in run.states
    assert folder.list() == []


@column_formats
def test_T10_schema_with_no_column_and_no_record_is_fine(target, folder, format):
    assert target.load([bare_schema({}), state(0)], format).states == [0]
    assert folder.list() == []
