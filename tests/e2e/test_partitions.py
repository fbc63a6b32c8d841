"""`partition_by_field`: Hive folders from each record's own values."""

import pyarrow as pa
import pyarrow.dataset as ds
import pytest

from tests.support.formats import every_format
from tests.support.messages import DATE_TIME, INTEGER, STRING, column, record, schema
from tests.support.target import FIXED_KEYS

DEFAULT = "__HIVE_DEFAULT_PARTITION__"


def ids_by_folder(store):
    found = {}
    for key, ids in zip(store.data_keys(), store.id_batches(), strict=True):
        found.setdefault(key.split("/", 1)[1].rsplit("/", 1)[0], []).extend(ids)
    return found


@every_format
def test_records_go_to_the_folders_of_their_values(any_target, format):
    messages = [
        schema({"country": STRING, "at": DATE_TIME}),
        record({"id": 1, "country": "de", "at": "2030-01-02T23:30:00-02:00"}),
        record({"id": 2, "country": "fr", "at": "2030-01-02"}),
        record({"id": 3, "country": "de", "at": "2030-01-03T10:00:00Z"}),
        record({"id": 4, "country": None}),
    ]
    fields = ["country", "at:day"]
    any_target.load(messages, format, partition_by=["t=x"], partition_by_field=fields, **FIXED_KEYS)
    assert ids_by_folder(any_target.store) == {
        "t=x/country=de/at_day=2030-01-03": [1, 3],
        "t=x/country=fr/at_day=2030-01-02": [2],
        f"t=x/country={DEFAULT}/at_day={DEFAULT}": [4],
    }


@pytest.mark.parametrize(
    ("grain", "text"), [("year", "0930"), ("month", "0930-11"), ("hour", "0930-11-02-07")]
)
def test_grains(target, folder, grain, text):
    messages = column(DATE_TIME, "0930-11-02T07:08:09Z")
    target.load(messages, partition_by_field=[f"item:{grain}"], **FIXED_KEYS)
    assert ids_by_folder(folder) == {f"item_{grain}={text}": [1]}


def test_any_text_stays_one_folder_and_a_hive_reader_gets_it_back(target, folder):
    texts = ["a/b", "../..", "x=y", "50%", "a b+c", "é\n\x00", "?#*\\", "%2F"]
    target.load(column(STRING, *texts), "parquet", partition_by_field=["item"], **FIXED_KEYS)
    assert {key.count("/") for key in folder.list()} == {2}
    hive = ds.partitioning(pa.schema({"item": pa.string()}), flavor="hive")
    dataset = ds.dataset(folder.path / "orders", partitioning=hive)
    named = [ds.get_partition_keys(part.partition_expression) for part in dataset.get_fragments()]
    assert sorted(keys["item"] for keys in named) == sorted(texts)


def test_each_partition_has_batches_of_its_own_size(target, folder):
    messages = column(INTEGER, 0, 1, 0, 0, 1)
    target.load(messages, partition_by_field=["item"], max_batch_size=2, **FIXED_KEYS)
    assert folder.id_batches() == [[1, 3], [2, 5], [4]]


def test_memory_bound_closes_partitions_early_and_loses_nothing(target, folder):
    messages = column(STRING, *(f"{number % 50:0200}" for number in range(10_000)))
    target.load(messages, partition_by_field=["item"], max_memory_mb=1, **FIXED_KEYS)
    found = ids_by_folder(folder)
    assert found == {f"item={n:0200}": list(range(n + 1, 10_001, 50)) for n in range(50)}
    assert len(folder.data_keys()) >= 100


def test_value_too_long_for_a_folder_fails_by_name(target):
    run = target.run(column(STRING, "x" * 300), partition_by_field=["item"])
    run.assert_failed_at(2, "'item'")


def test_field_that_the_schema_lacks_is_pointed_out(target):
    run = target.load(column(STRING, "x"), partition_by_field=["iten"])
    assert "'iten'" in run.logged("WARNING")[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"partition_by_field": ["at:week"]},
        {"partition_by_field": [""]},
        {"partition_by_field": ["a"], "use_raw_stream_name": True},
    ],
)
def test_wrong_setting_is_refused(target, settings):
    target.run([], **settings).assert_refused("partition_by_field")
