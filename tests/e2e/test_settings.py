"""Which settings are accepted and refused, and those whose effect has no file of its own."""

import pytest

from tests.support.formats import every_format, formats, text_formats
from tests.support.messages import ONE_RECORD, STRING, column, records, schema, state
from tests.support.readers import parquet_file
from tests.support.target import ABSENT, FIXED_KEYS

FIRST_KEY = "orders/orders-part-00001.jsonl.gz"

# Text on which a higher compression level pays.
PROSE = [" ".join(f"word{number * step % 211}" for step in range(30)) for number in range(2000)]


def test_configuration_of_the_python_target_works_unchanged(s3_target, bucket):
    s3_target.load(
        ONE_RECORD,
        {
            "format_type": "json",
            "format_parquet": {"get_schema_from_tap": True, "validate": False},
            "format_json": {},
            "format_csv": {},
        },
        compression="gzip",
        datetime_error_treatment="null",
        prefix="path/to/output",
        stream_name_path_override="StreamName",
        include_process_date=False,
        append_date_to_prefix=True,
        partition_name_enabled=False,
        use_raw_stream_name=False,
        append_date_to_prefix_grain="day",
        append_date_to_filename=True,
        append_date_to_filename_grain="microsecond",
        append_uuid=True,
        flattening_enabled=False,
        flattening_max_depth=2,
        max_batch_age=5,
        max_batch_size=10000,
        partition_by=["tenant=${TENANT}"],
    )
    assert bucket.rows("path/to/output/StreamName/tenant=${TENANT}") == [{"id": 1}]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("append_date_to_filename", 1),
        ("append_date_to_filename_grain", "week"),
        ("append_date_to_prefix", "yes"),
        ("append_date_to_prefix_grain", "DAY"),
        ("append_uuid", "false"),
        ("add_record_metadata", "true"),
        ("batch_size_rows", "many"),
        ("compression", "bzip2"),
        ("compression_level", "high"),
        ("datetime_error_treatment", "ignore"),
        ("destination", 5),
        ("destination", "carrier-pigeon://lake"),
        ("include_process_date", []),
        ("load_method", "merge"),
        ("max_batch_age", "5"),
        ("max_batch_bytes", -1),
        ("max_batch_size", "10"),
        ("max_batch_size", 2.5),
        ("max_memory_mb", -1),
        ("partition_by", "a=b"),
        ("partition_by", [1]),
        ("partition_name_enabled", 0),
        ("prefix", 5),
        ("process_activate_version_messages", "no"),
        ("stream_name_path_override", ["a"]),
        ("use_raw_stream_name", "true"),
        ("validate_records", "false"),
    ],
    ids=str,
)
def test_wrong_value_is_refused_by_name_before_any_input(target, folder, name, value):
    target.run([state(0), *ONE_RECORD], **{name: value}).assert_refused(name)
    assert folder.list() == []


@pytest.mark.parametrize(
    ("format", "name"),
    [
        pytest.param(ABSENT, "format", id="T33-absent"),
        pytest.param({}, "format_type", id="no type"),
        pytest.param({"format_type": "avro"}, "format_type", id="unknown type"),
        pytest.param(["jsonl"], "format", id="list"),
        pytest.param(
            {"format_type": "parquet", "format_parquet": {"get_schema_from_tap": "no"}},
            "get_schema_from_tap",
            id="mistyped option",
        ),
    ],
)
def test_wrong_format_is_refused_by_name(target, format, name):
    target.run(ONE_RECORD, format).assert_refused(name)


def test_T33_missing_cloud_provider_is_refused_with_no_input(target):
    target.run([], destination=ABSENT).assert_refused("cloud_provider")


def test_T33_flattening_without_a_depth_is_refused(target):
    target.run([], flattening_enabled=True).assert_refused("flattening_max_depth")


def test_T33_null_means_the_default(target, folder):
    names = ["max_batch_size", "max_batch_age", "compression", "stream_maps", "prefix"]
    target.load([schema(), *records(1, 2)], **dict.fromkeys(names), **FIXED_KEYS)
    assert folder.list() == [FIRST_KEY]
    assert folder.ids() == [1, 2]


def test_null_turns_off_a_boolean_that_defaults_to_true(target, folder):
    target.load(ONE_RECORD, **dict.fromkeys(FIXED_KEYS))
    assert folder.list() == [FIRST_KEY]


@pytest.mark.parametrize(
    "settings",
    [
        {"no_such_setting": {"at": "all"}},
        {"stream_maps": {}, "stream_map_config": {"salt": "x"}},
        {"flattening_enabled": True, "flattening_max_depth": 0},
        {"flattening_separator": ".", "flattening_max_key_length": 30},
        {"faker_config": {"seed": 1}},
        {"batch_config": {"storage": {"root": "batches"}}},
        {"load_method": "append-only"},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_setting_without_effect_is_accepted(target, folder, settings):
    target.load(ONE_RECORD, **settings)
    assert folder.rows() == [{"id": 1}]


@pytest.mark.parametrize("method", ["upsert", "overwrite"])
def test_other_load_methods_warn_and_only_append(target, folder, method):
    target.load(ONE_RECORD)
    run = target.load(ONE_RECORD, load_method=method)
    assert [line for line in run.logged("WARNING") if "load_method" in line]
    assert folder.ids() == [1, 1]


@text_formats
@pytest.mark.parametrize(("codec", "suffix"), [("gzip", ".gz"), ("zstd", ".zst"), ("none", "")])
def test_compression_wraps_text(target, folder, format, codec, suffix):
    target.load(ONE_RECORD, format, compression=codec, **FIXED_KEYS)
    assert folder.list() == [f"orders/orders-part-00001.{format}{suffix}"]
    assert folder.ids() == [1]


@pytest.mark.parametrize(
    ("codec", "stored"),
    [
        pytest.param(ABSENT, "GZIP", id="default"),
        ("gzip", "GZIP"),
        ("zstd", "ZSTD"),
        ("snappy", "SNAPPY"),
        ("none", "UNCOMPRESSED"),
    ],
)
def test_compression_is_the_column_codec_in_parquet(target, folder, codec, stored):
    target.load(column(STRING, *PROSE), "parquet", compression=codec, **FIXED_KEYS)
    assert folder.list() == ["orders/orders-part-00001.parquet"]
    group = parquet_file(folder.only_object()).metadata.row_group(0)
    assert [group.column(index).compression for index in range(2)] == [stored, stored]
    assert folder.items() == PROSE


@text_formats
def test_snappy_is_refused_for_text(target, format):
    target.run(ONE_RECORD, format, compression="snappy").assert_refused("compression")


@formats("jsonl", "parquet")
@pytest.mark.parametrize(("codec", "highest"), [("gzip", 9), ("zstd", 19)])
def test_higher_compression_level_stores_fewer_bytes(new_target, format, codec, highest):
    def size_at(level):
        target = new_target()
        target.load(column(STRING, *PROSE), format, compression=codec, compression_level=level)
        assert target.store.items() == PROSE
        return sum(len(target.store.read(key)) for key in target.store.list())

    assert size_at(highest) < size_at(1)


@pytest.mark.parametrize(("codec", "level"), [("gzip", 0), ("gzip", 10), ("zstd", 0), ("zstd", 20)])
def test_compression_level_out_of_range_is_refused(target, codec, level):
    run = target.run(ONE_RECORD, compression=codec, compression_level=level)
    run.assert_refused("compression_level")


@pytest.mark.parametrize("spelling", ["{path}", "{path}/", "file://{path}", "{name}", "./{name}"])
def test_destination_names_a_local_folder(target, folder, spelling):
    destination = spelling.format(path=folder.path, name=folder.path.name)
    target.load(ONE_RECORD, destination=destination, prefix="p", **FIXED_KEYS)
    assert folder.list() == [f"p/{FIRST_KEY}"]


@every_format
def test_destination_that_is_a_file_fails_without_state(target, format):
    path = target.file(b"not a folder")
    run = target.run(ONE_RECORD, format, destination=path)
    run.assert_failed(path, code=(1, 2))
    assert run.stdout == ""
