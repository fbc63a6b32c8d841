"""`--config ENV`, `./.env`, `--about`, and settings that are misspelled."""

import json
import re
from pathlib import Path

import pytest

from tests.support.messages import ONE_RECORD, records, schema

ROOT = Path(__file__).resolve().parents[2]


def run_with(target, *arguments, messages=ONE_RECORD, **variables):
    target.environment |= {f"TARGET_S3_{name}": value for name, value in variables.items()}
    return target.command("--config", "ENV", *arguments, stdin=messages)


def prefix_of(store):
    (key,) = store.list()
    return key[: key.index("/orders/")]


def test_t32_variables_alone_are_enough_and_are_read_by_type(target, folder):
    run_with(
        target,
        messages=[schema(), *records(1, 2, 3)],
        DESTINATION=str(folder.path),
        FORMAT_FORMAT_TYPE="csv",
        MAX_BATCH_SIZE="2",
        MAX_BATCH_AGE="0.5",
        APPEND_UUID="Off",
        APPEND_DATE_TO_PREFIX="false",
        APPEND_DATE_TO_FILENAME="0",
        PARTITION_BY="a=1, b=2",
        PARTITION_BY_FIELD="[]",
        STREAM_MAPS='{"orders": {"x": "str(id)"}}',
        COMPRESSION_LEVEL="",
        PREFIX="007",
    ).assert_succeeded()
    assert folder.list() == [f"007/orders/a=1/b=2/orders-part-0000{n}.csv.gz" for n in (1, 2)]
    assert folder.batches()[1] == [{"id": "3", "x": "3"}]


def test_variables_beat_files_wherever_the_flag_stands_and_nested_ones_merge(s3_target, bucket):
    provider = bucket.cloud_provider(aws_bucket="no-such-bucket")
    config = s3_target.config(prefix="file", cloud_provider=provider)
    run = run_with(
        s3_target, "--config", config, PREFIX="variable", CLOUD_PROVIDER_AWS_AWS_BUCKET=bucket.name
    )
    run.assert_succeeded()
    assert prefix_of(bucket) == "variable"


def test_variables_and_dotenv_are_ignored_without_the_flag(target, folder):
    target.environment["TARGET_S3_PREFIX"] = "variable"
    (target.workspace / ".env").write_text("TARGET_S3_COMPRESSION=none\n")
    target.load(ONE_RECORD, prefix="file")
    assert (prefix_of(folder), folder.list()[0][-3:]) == ("file", ".gz")


@pytest.mark.parametrize(
    ("name", "text"),
    [("APPEND_UUID", "hunter2"), ("MAX_BATCH_SIZE", "hunter2"), ("FORMAT", '{"a": hunter2')],
)
def test_wrong_variable_is_named_but_not_quoted(target, name, text):
    run = run_with(target, "--config", target.config(), **{name: text})
    run.assert_refused(f"TARGET_S3_{name}")
    assert "hunter2" not in run.stderr


@pytest.mark.parametrize(
    ("text", "prefix"),
    [
        ("TARGET_S3_PREFIX=plain", "plain"),
        ("\ufeff# a comment\r\n\r\nexport TARGET_S3_PREFIX = a b  # why\r\n", "a b"),
        ("TARGET_S3_PREFIX=old\nTARGET_S3_PREFIX=a#b=c\n", "a#b=c"),
        ('TARGET_S3_PREFIX="a \\"b\\" # c" # d\n', 'a "b" # c'),
        ("OTHER='two\nlines'\nTARGET_S3_PREFIX='é ${HOME}'\n", "é ${HOME}"),
    ],
)
def test_t31_dotenv_is_read(target, folder, text, prefix):
    (target.workspace / ".env").write_bytes(text.encode())
    run_with(target, "--config", target.config()).assert_succeeded()
    assert prefix_of(folder) == prefix


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_of_settings_are_read_however_they_were_saved(target, folder, encoding, line_end):
    def saved(*lines):
        return ("\ufeff" + line_end.join(lines)).encode(encoding)

    (target.workspace / ".env").write_bytes(saved("TARGET_S3_PREFIX=été", "# note", "A=1"))
    config = target.file(saved("{", '"partition_by": ["🦆"]', "}"))
    run_with(target, "--config", target.config(), "--config", config).assert_succeeded()
    assert folder.list()[0].startswith("été/orders/🦆/")


def test_a_variable_that_nests_without_end_is_refused(target):
    deep = '{"a":' + "[" * 60_000 + "]" * 60_000 + "}"
    run_with(target, "--config", target.config(), STREAM_MAP_CONFIG=deep).assert_refused("JSON")


def test_t31_real_environment_beats_dotenv(target, folder):
    (target.workspace / ".env").write_text("TARGET_S3_PREFIX=file\n")
    run_with(target, "--config", target.config(), PREFIX="real").assert_succeeded()
    assert prefix_of(folder) == "real"


@pytest.mark.parametrize("line", ['KEY="hunter2', "KEY hunter2", "KEY='a'hunter2"])
def test_broken_dotenv_line_is_named_but_not_quoted(target, line):
    (target.workspace / ".env").write_text(f"A=1\n{line}\n")
    run = run_with(target, "--config", target.config())
    run.assert_refused(".env", "line 2")
    assert "hunter2" not in run.stderr


def test_near_miss_of_a_setting_is_pointed_out(target):
    format = {"format_type": "jsonl", "format_parqet": {}}
    config = target.config(format, max_batchsize=1, Prefix="p", something_else=1)
    run = run_with(target, "--config", config, COMPRESION="none")
    pairs = [re.findall(r"'(\w+)'", line) for line in run.logged("WARNING")]
    assert sorted(pairs) == [
        ["Prefix", "prefix"],
        ["TARGET_S3_COMPRESION", "TARGET_S3_COMPRESSION"],
        ["format_parqet", "format_parquet"],
        ["max_batchsize", "max_batch_size"],
    ]


def about(target, *arguments):
    run = target.command("--about", *arguments)
    run.assert_succeeded()
    return run.stdout


def test_about_as_json(target):
    text = about(target, "--format", "JSON")
    described = json.loads(text)
    assert text == json.dumps(described, indent=2, ensure_ascii=False) + "\n"
    assert described["name"] == "target-s3"
    assert described["supported_python_versions"] == []
    assert {"about", "stream-maps", "schema-flattening", "batch"} < set(described["capabilities"])
    settings = described["settings"]["properties"]
    assert settings["max_batch_size"]["default"] == 10000
    aws = settings["cloud_provider"]["properties"]["aws"]["properties"]
    assert aws["aws_secret_access_key"]["secret"] is True


def test_about_as_text(target):
    assert [line.split(":")[0] for line in about(target).splitlines()] == [
        "Name",
        "Description",
        "Version",
        "SDK Version",
        "Supported Python Versions",
        "Capabilities",
        "Settings",
    ]


def test_reference_page_is_about_as_markdown(target):
    page = (ROOT / "docs" / "target-settings.md").read_text()
    assert page == about(target, "--format=markdown"), "run `make format`"
