"""The `_sdc` columns and `_PROCESS_DATE`."""

import re
from datetime import UTC, datetime

import pyarrow as pa

from tests.support.formats import every_format, formats
from tests.support.messages import DATE_TIME, INTEGER, STRING, column, record, records, schema
from tests.support.model import TIMESTAMP, instant

SDC_TIMES = ["_sdc_extracted_at", "_sdc_received_at", "_sdc_batched_at", "_sdc_deleted_at"]
SDC_INTEGERS = ["_sdc_sequence", "_sdc_table_version", "_sdc_sync_started_at"]
SDC = SDC_TIMES + SDC_INTEGERS


def as_instant(value):
    """A stored time from any format. No offset means UTC."""
    return instant(value if isinstance(value, str) else value.isoformat())


def milliseconds(moment):
    return int(moment.timestamp() * 1000)


@every_format
def test_added_columns_come_last_and_in_order(target, folder, format):
    messages = column(STRING, "a", additionalProperties=False)
    target.load(messages, format, add_record_metadata=True, include_process_date=True)
    assert [list(row) for row in folder.rows()] == [["id", "item", *SDC, "_PROCESS_DATE"]]
    assert folder.rejects() == []


def test_empty_record_gets_the_added_columns(target, folder):
    target.load([schema(keys=[]), record({})], add_record_metadata=True, include_process_date=True)
    assert [list(row) for row in folder.rows()] == [[*SDC, "_PROCESS_DATE"]]


def test_added_columns_are_typed_in_parquet(target, folder):
    target.load(
        [schema(), *records(1)], "parquet", add_record_metadata=True, include_process_date=True
    )
    *metadata, process_date = folder.arrow_schema().types[1:]
    assert metadata == [TIMESTAMP] * len(SDC_TIMES) + [pa.int64()] * len(SDC_INTEGERS)
    assert pa.types.is_timestamp(process_date)


@every_format
def test_metadata_comes_from_the_message_or_is_null(target, folder, format):
    deleted = {"id": 1, "_sdc_deleted_at": "2024-03-06T00:00:00Z"}
    messages = [
        schema(),
        record(deleted, version=1700000000000, time_extracted="2024-03-05T06:07:08.5+02:00"),
        *records(2),
    ]
    target.load(messages, format, add_record_metadata=True)
    full, bare = (
        [row["_sdc_extracted_at"], row["_sdc_deleted_at"], row["_sdc_table_version"]]
        for row in folder.rows()
    )
    times = ["2024-03-05T06:07:08.500000+02:00", "2024-03-06T00:00:00+00:00"]
    assert full[:2] == (list(map(instant, times)) if format == "parquet" else times)
    assert int(full[2]) == 1700000000000
    assert bare == [None, None, None]


@every_format
def test_clock_columns_lie_within_the_run(target, folder, format):
    start = datetime.now(UTC)
    target.load(
        [schema(), *records(1)], format, add_record_metadata=True, include_process_date=True
    )
    end = datetime.now(UTC)
    (row,) = folder.rows()
    for name in ("_sdc_received_at", "_sdc_batched_at", "_PROCESS_DATE"):
        assert start <= as_instant(row[name]) <= end, name
    started, sequence = int(row["_sdc_sync_started_at"]), int(row["_sdc_sequence"])
    assert milliseconds(start) <= started <= sequence <= milliseconds(end)


def test_clock_columns_are_spelled_as_in_the_python_target(target, folder):
    target.load([schema(), *records(1)], add_record_metadata=True, include_process_date=True)
    (row,) = folder.rows()
    local = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{6})?"
    assert re.fullmatch(local + r"\+00:00", row["_sdc_received_at"])
    assert re.fullmatch(local + r"\+00:00", row["_sdc_batched_at"])
    assert re.fullmatch(local, row["_PROCESS_DATE"])


@formats("jsonl", "parquet")
def test_each_clock_column_marks_its_own_moment(target, folder, format):
    settings = {"add_record_metadata": True, "include_process_date": True, "max_batch_size": 2}
    with target.start(format, **settings) as process:
        process.send([schema(), *records(1)])
        process.catch_up(folder)
        pause = datetime.now(UTC)
        process.send(records(2, 3))
        process.finish().assert_succeeded()

    def after_the_pause(name):
        return [as_instant(row[name]) >= pause for row in folder.rows()]

    assert after_the_pause("_sdc_received_at") == [False, True, True]
    assert after_the_pause("_sdc_batched_at") == [False, False, True]
    assert after_the_pause("_PROCESS_DATE") == [True, True, True]
    assert len({row["_sdc_sync_started_at"] for row in folder.rows()}) == 1


def test_sequence_never_decreases_and_batched_at_is_one_per_object(target, folder):
    target.load(column(STRING, *["x" * 1000] * 5000), add_record_metadata=True, max_batch_size=1500)
    batches = folder.batches()
    sequence = [row["_sdc_sequence"] for batch in batches for row in batch]
    assert sequence == sorted(sequence)
    assert [len({row["_sdc_batched_at"] for row in batch}) for batch in batches] == [1, 1, 1, 1]


@every_format
def test_metadata_column_that_the_tap_has_keeps_its_place(target, folder, format):
    own = {"_sdc_sequence": INTEGER, "_sdc_deleted_at": DATE_TIME, "item": STRING}
    members = {"id": 1, "_sdc_sequence": 5, "_sdc_deleted_at": None, "item": "a"}
    target.load([schema(own), record(members)], format, add_record_metadata=True)
    others = [name for name in SDC if name not in own]
    assert [list(row) for row in folder.rows()] == [[*members, *others]]


def test_unparseable_time_extracted_follows_the_treatment(target, folder):
    target.load([schema(), record({"id": 1}, time_extracted="never")], add_record_metadata=True)
    assert folder.rows()[0]["_sdc_extracted_at"] is None
    assert folder.rejected() == [(2, "_sdc_extracted_at", "never")]


@every_format
def test_T9_metadata_from_the_tap_is_kept_with_the_setting_off(target, folder, format):
    own = {"_sdc_deleted_at": DATE_TIME, "_sdc_sequence": INTEGER}
    members = {"id": 1, "_sdc_deleted_at": "2024-03-05T06:07:08+00:00", "_sdc_sequence": 5}
    target.load([schema(own, required=list(own)), record(members, version=3)], format)
    (row,) = folder.rows()
    assert list(row) == list(members)
    assert as_instant(row["_sdc_deleted_at"]) == instant(members["_sdc_deleted_at"])
    assert int(row["_sdc_sequence"]) == 5


def test_C2_process_date_joins_a_record_with_a_date_time(target, folder):
    target.load(column(DATE_TIME, "2031-05-06T07:08:09.123456+02:00"), include_process_date=True)
    (row,) = folder.rows()
    assert list(row) == ["id", "item", "_PROCESS_DATE"]
    assert row["item"] == "2031-05-06T07:08:09.123456+02:00"


@every_format
def test_process_date_replaces_one_that_the_tap_sends(target, folder, format):
    start = datetime.now(UTC)
    messages = [
        schema({"_PROCESS_DATE": DATE_TIME}),
        record({"id": 1, "_PROCESS_DATE": "2001-01-01"}),
    ]
    target.load(messages, format, include_process_date=True)
    (row,) = folder.rows()
    assert list(row) == ["id", "_PROCESS_DATE"]
    assert as_instant(row["_PROCESS_DATE"]) >= start
