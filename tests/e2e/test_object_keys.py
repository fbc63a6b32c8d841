"""The names of objects."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.formats import every_format
from tests.support.messages import ONE_RECORD, STRING, records, schema, state
from tests.support.readers import read_rows
from tests.support.stores import UUID4, ids_of
from tests.support.target import ABSENT, FIXED_KEYS

UNPADDED_MICROSECONDS = r"(0|[1-9]\d{0,5})"


def grains(grain):
    return {"append_date_to_prefix_grain": grain, "append_date_to_filename_grain": grain}


# Keys as strftime patterns, with <uuid> and <us> for the parts that cannot be foreseen.
KEYS = {
    "defaults": (
        {"append_uuid": ABSENT},
        "p/orders/%Y/%m/%d/orders%Y%m%d-part-00001-<uuid>.jsonl.gz",
    ),
    "parquet": (
        {"append_uuid": ABSENT, "format": "parquet"},
        "p/orders/%Y/%m/%d/orders%Y%m%d-part-00001-<uuid>.parquet",
    ),
    "year": (grains("year"), "p/orders/%Y/orders%Y-part-00001.jsonl.gz"),
    "month": (grains("month"), "p/orders/%Y/%m/orders%Y%m-part-00001.jsonl.gz"),
    "day": (grains("day"), "p/orders/%Y/%m/%d/orders%Y%m%d-part-00001.jsonl.gz"),
    "hour": (grains("hour"), "p/orders/%Y/%m/%d/%H/orders%Y%m%d-%H-part-00001.jsonl.gz"),
    "minute": (grains("minute"), "p/orders/%Y/%m/%d/%H/%M/orders%Y%m%d-%H%M-part-00001.jsonl.gz"),
    "second": (
        grains("second"),
        "p/orders/%Y/%m/%d/%H/%M/%S/orders%Y%m%d-%H%M%S-part-00001.jsonl.gz",
    ),
    "microsecond": (
        grains("microsecond"),
        "p/orders/%Y/%m/%d/%H/%M/%S/<us>/orders%Y%m%d-%H%M%S<us>-part-00001.jsonl.gz",
    ),
    "named folders": (
        {"partition_name_enabled": True, "append_date_to_prefix_grain": "microsecond"},
        "p/orders/year=%Y/month=%m/day=%d/hour=%H/minute=%M/second=%S/microsecond=<us>"
        "/orders%Y%m%d-part-00001.jsonl.gz",
    ),
    "partition_by": (
        {"partition_name_enabled": True, "partition_by": ["tenant=${TENANT}", "dt=x"]},
        "p/orders/tenant=${TENANT}/dt=x/year=%Y/month=%m/day=%d/orders%Y%m%d-part-00001.jsonl.gz",
    ),
    "path override": (
        {"stream_name_path_override": "base/table"},
        "p/base/table/%Y/%m/%d/table%Y%m%d-part-00001.jsonl.gz",
    ),
    "no dates": ({**FIXED_KEYS, "compression": "none"}, "p/orders/orders-part-00001.jsonl"),
    "no date folders": (
        {"append_date_to_prefix": False},
        "p/orders/orders%Y%m%d-part-00001.jsonl.gz",
    ),
    "no date in the name": (
        {"append_date_to_filename": False},
        "p/orders/%Y/%m/%d/orders-part-00001.jsonl.gz",
    ),
    "raw stream name": ({"use_raw_stream_name": True}, "p/orders"),
}


def key_pattern(template, moment):
    pattern = re.escape(moment.strftime(template))
    return pattern.replace("<uuid>", UUID4).replace("<us>", UNPADDED_MICROSECONDS)


@pytest.mark.parametrize(("settings", "template"), KEYS.values(), ids=KEYS)
def test_key_follows_the_settings_and_the_utc_clock(s3_target, bucket, settings, template):
    s3_target.environment["TENANT"] = "never-expanded"
    start = datetime.now(UTC)
    s3_target.load(ONE_RECORD, **{"prefix": "p", "append_uuid": False, **settings})
    seconds = range((datetime.now(UTC) - start).seconds + 2)
    patterns = [key_pattern(template, start + timedelta(seconds=n)) for n in seconds]
    (key,) = bucket.list()
    assert any(re.fullmatch(pattern, key) for pattern in patterns), key


def test_key_has_the_time_of_the_first_record_of_its_batch(target, folder):
    with target.start(**grains("microsecond")) as process:
        process.send([schema(), state("started")])
        process.wait_for_state("started")
        before = datetime.now(UTC)
        process.send(records(1))
        process.catch_up(folder)
        after = datetime.now(UTC)
        process.send(records(2))
        process.finish().assert_succeeded()
    (key,) = folder.data_keys()
    _, *units, name = key.split("/")
    moment = datetime(*map(int, units), tzinfo=UTC)
    assert before <= moment <= after
    assert name.startswith(f"orders{moment:%Y%m%d-%H%M%S}{moment.microsecond}-part-")


@pytest.mark.parametrize(
    "stream", ["my orders", "a?b#c:d", "a+b%20c&d=e", "größe-注文", "db/table"]
)
def test_stream_name_reaches_the_key_unescaped(any_target, stream):
    any_target.load([schema(stream=stream), *records(1, stream=stream)], **FIXED_KEYS)
    leaf = stream.rpartition("/")[2]
    assert any_target.store.list() == [f"{stream}/{leaf}-part-00001.jsonl.gz"]


def test_each_stream_counts_its_own_parts_from_one(target, folder):
    messages = [schema(), schema(stream="users"), *records(1, 2), *records(1, stream="users")]
    target.load(messages, max_batch_size=1, **FIXED_KEYS)
    assert folder.list() == [
        "orders/orders-part-00001.jsonl.gz",
        "orders/orders-part-00002.jsonl.gz",
        "users/users-part-00001.jsonl.gz",
    ]


def test_C1_second_run_adds_objects_and_replaces_none(any_target):
    store, messages = any_target.store, [schema(), *records(1, 2, 3, 4, 5)]
    any_target.load(messages, max_batch_size=2, append_date_to_filename_grain="day")
    assert store.id_batches() == [[1, 2], [3, 4], [5]]
    first_keys = set(store.list())

    any_target.load(messages, max_batch_size=2, append_date_to_filename_grain="day")
    assert first_keys < set(store.list())
    assert store.id_batches() == [[1, 2], [1, 2], [3, 4], [3, 4], [5], [5]]
    assert len({re.search(UUID4, key)[0] for key in store.list()}) == 6


def test_second_run_without_uuid_replaces_matching_keys_only(any_target):
    any_target.load([schema(), *records(1, 2)], max_batch_size=1, **FIXED_KEYS)
    any_target.load([schema(), *records(9)], max_batch_size=1, **FIXED_KEYS)
    assert any_target.store.id_batches() == [[9], [2]]


@every_format
def test_T3_counter_runs_on_across_a_schema_change(target, folder, format):
    messages = [schema(), *records(1), schema({"note": STRING}), *records(2)]
    target.load(messages, format, compression="none", **FIXED_KEYS)
    assert folder.list() == [f"orders/orders-part-0000{n}.{format}" for n in (1, 2)]
    assert folder.id_batches() == [[1], [2]]


def test_T3_streams_under_one_override_share_a_counter_in_closing_order(target, folder):
    messages = [
        schema(),
        schema(stream="users"),
        *records(1),
        *records(2, 3, stream="users"),
        *records(4),
        *records(5, stream="users"),
    ]
    target.load(messages, max_batch_size=2, stream_name_path_override="all", **FIXED_KEYS)
    stored = {key: ids_of(read_rows(folder.content(key), "jsonl")) for key in folder.list()}
    assert stored == {
        "all/all-part-00001.jsonl.gz": [2, 3],
        "all/all-part-00002.jsonl.gz": [1, 4],
        "all/all-part-00003.jsonl.gz": [5],
    }


@pytest.mark.parametrize(
    ("settings", "start"),
    [
        ({}, "orders/orders"),
        ({"prefix": ""}, "orders/orders"),
        ({"prefix": "/"}, "orders/orders"),
        ({"prefix": "p/"}, "p/orders/orders"),
        ({"prefix": "/p/q//"}, "p/q/orders/orders"),
        ({"stream_name_path_override": "/base/table/"}, "base/table/table"),
    ],
    ids=str,
)
def test_T35_slashes_at_the_ends_make_no_folder(s3_target, bucket, settings, start):
    s3_target.load(ONE_RECORD, **settings, **FIXED_KEYS)
    assert bucket.list() == [f"{start}-part-00001.jsonl.gz"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("prefix", "a//b"),
        ("prefix", "a/./b"),
        ("prefix", "../beside"),
        ("stream_name_path_override", "a/../b"),
        ("partition_by", [".."]),
        ("partition_by", ["a", ""]),
    ],
    ids=str,
)
def test_T35_empty_or_dot_folder_in_a_setting_is_refused(target, name, value):
    target.run(ONE_RECORD, **{name: value}).assert_refused(name)
    assert list(target.workspace.rglob("*.gz")) == []


@pytest.mark.parametrize("stream", ["../beside", "a//b", "a/./b", "."])
def test_T35_empty_or_dot_folder_in_a_stream_name_fails(target, stream):
    run = target.run([schema(stream=stream), *records(1, stream=stream), state(1)])
    run.assert_failed(f"'{stream}'")
    assert run.stdout == ""
    assert list(target.workspace.rglob("*.gz")) == []
