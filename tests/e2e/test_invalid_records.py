"""Taps that break their own schemas: `on_invalid_record` and `validate_records`."""

from tests.support.exact_json import Raw
from tests.support.formats import every_format
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    MONEY,
    array_of,
    column,
    object_of,
    record,
    records,
    schema,
    state,
)
from tests.support.stores import Folder
from tests.support.target import FIXED_KEYS

REJECT = {"on_invalid_record": "reject"}


def test_message_names_both_ways_on(target):
    target.run(column(INTEGER, "x")).assert_failed("on_invalid_record", "validate_records", line=2)


@every_format
def test_invalid_record_is_set_aside_whole_and_the_run_goes_on(target, folder, format):
    messages = [*column(INTEGER, 1, "x", 3), record({"item": 4}), state("done")]
    run = target.load(messages, format, **REJECT)
    assert (folder.ids(), run.states) == ([1, 3], ["done"])
    assert folder.rejected() == [(3, "item", {"id": 2, "item": "x"}), (5, "id", {"item": 4})]
    assert [reject["key_properties"] for reject in folder.rejects()] == [{"id": 2}, {}]
    assert "2 records" in run.stderr and "2 rejects" in run.stderr


@every_format
def test_record_that_fails_half_way_leaves_no_part_of_its_row(target, folder, format):
    messages = column(DATE_TIME, "2030-01-02", "never", "2030-01-03")
    target.load(messages, format, datetime_error_treatment="error", **REJECT)
    assert (folder.ids(), len(folder.rejects())) == ([1, 3], 1)


def test_batch_of_rejects_alone_makes_no_data_object_and_takes_no_number(target, folder):
    target.load(column(INTEGER, "x", "y", 3), "parquet", max_batch_size=1, **FIXED_KEYS, **REJECT)
    assert folder.data_keys() == ["orders/orders-part-00001.parquet"]
    assert len(folder.rejects()) == 2


def test_state_waits_for_the_rejects(target, folder):
    folder.write("_rejects", b"a file in the way of the folder")
    run = target.run([*column(INTEGER, "x"), state("late")], **REJECT)
    assert (run.code, run.states) == (1, [])


def test_broken_json_is_never_set_aside(target):
    target.run([schema(), b'{"type": "RECORD"'], **REJECT).assert_failed("JSON", line=2)


def test_rejects_can_go_elsewhere(s3_target, bucket, tmp_path):
    elsewhere = Folder(tmp_path / "private")
    s3_target.load(column(INTEGER, 1, "x"), rejects_destination=str(elsewhere.path), **REJECT)
    assert (bucket.ids(), bucket.rejects(), len(elsewhere.rejects())) == ([1], [], 1)


def test_stream_cannot_take_the_folder_of_the_rejects(target):
    run = target.run([schema(stream="_rejects"), *records(1, stream="_rejects")])
    run.assert_failed("_rejects", "__alias__", line=1)


ODD = {
    "a": {"type": "varchar", "pattern": "(", "multipleOf": 0, "nullable": True},
    "b": {"type": ["int", "integer"]},
    "c": {"$ref": "other.json#/c"},
    "d": 5,
}


@every_format
def test_unknown_keywords_and_type_names_are_ignored_without_validation(target, folder, format):
    messages = [schema(ODD), record({"id": 1, "a": "x", "b": 2, "c": "y", "d": "z"})]
    target.load(messages, format, validate_records=False)
    assert [str(value) for value in folder.rows()[0].values()] == ["1", "x", "2", "y", "z"]


def test_value_that_its_column_cannot_hold_is_null_with_the_original_in_rejects(target, folder):
    declared = {"n": INTEGER, "m": MONEY, "o": object_of(l=array_of(INTEGER))}
    wrong = {"n": "5", "m": Raw("1.005"), "o": {"l": [1, "two"]}}
    target.load([schema(declared), record({"id": 1, **wrong})], "parquet", validate_records=False)
    assert folder.rows() == [{"id": 1, "n": None, "m": None, "o": {"l": [1, None]}}]
    assert [(2, "m", wrong["m"]), (2, "n", "5"), (2, "o.l[1]", "two")] == folder.rejected()
