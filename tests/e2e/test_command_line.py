"""Flags, configuration files, logs and the closing summary."""

import re

import pytest

from tests.support.formats import every_format
from tests.support.messages import DATE_TIME, ONE_RECORD, encode, record, records, schema
from tests.support.target import FIXED_KEYS, SAKIA_TARGET, TARGET_S3

both_programs = pytest.mark.parametrize(
    "program", [TARGET_S3, SAKIA_TARGET], ids=["target-s3", "sakia target"]
)

# Gives an INFO line (the summary) and a WARNING (an undeclared property).
CHATTY = [schema(), record({"id": 1, "surprise": 1})]


@both_programs
def test_stores_stdin_and_prints_only_state(target, folder, program):
    target.program = program
    run = target.load(ONE_RECORD)
    assert folder.rows() == [{"id": 1}]
    assert run.stdout == '{"id":1}\n'


@both_programs
def test_version_needs_no_configuration(target, program):
    target.program = program
    run = target.command("--version")
    run.assert_succeeded()
    assert re.match(r"target-s3 v\d+\.\d+\.\d+", run.stdout)


@both_programs
def test_help_lists_the_flags_on_stdout(target, program):
    target.program = program
    run = target.command("--help")
    run.assert_succeeded()
    assert {"--config", "--input", "--version"} <= set(re.findall(r"--\w+", run.stdout))


@both_programs
def test_unknown_flag_is_refused(target, program):
    target.program = program
    target.command("--config", target.config(), "--frobnicate").assert_refused("--frobnicate")


def test_there_are_no_short_flags(target):
    target.command("-c", target.config()).assert_refused()


def test_config_flag_takes_an_equals_sign(target, folder):
    target.command(f"--config={target.config()}", stdin=ONE_RECORD).assert_succeeded()
    assert folder.ids() == [1]


def test_input_file_is_read_in_place_of_stdin(target, folder):
    path = target.file(encode([schema(), *records(7)]))
    run = target.command("--config", target.config(), "--input", path, stdin=ONE_RECORD)
    run.assert_succeeded()
    assert folder.ids() == [7]


def test_input_dash_means_stdin(target, folder):
    target.command("--config", target.config(), "--input", "-", stdin=ONE_RECORD).assert_succeeded()
    assert folder.ids() == [1]


def test_missing_input_file_is_refused(target):
    run = target.command("--config", target.config(), "--input", "absent.singer")
    run.assert_refused("absent.singer")


def test_run_without_configuration_is_refused(target):
    target.command(stdin=ONE_RECORD).assert_refused()


def test_missing_configuration_file_is_refused(target):
    target.command("--config", "absent.json").assert_refused("absent.json")


@pytest.mark.parametrize("content", [b"", b'{"format": ', b"[]", b'"text"'])
def test_configuration_that_is_no_json_object_is_refused(target, content):
    path = target.file(content)
    target.command("--config", path).assert_refused(path)


def test_inline_json_is_taken_for_a_file_name(target):
    inline = '{"destination": "lake", "format": {"format_type": "jsonl"}}'
    target.command("--config", inline, stdin=ONE_RECORD).assert_refused()


def test_later_configuration_file_wins_key_by_key(target, folder):
    first = target.config("jsonl", prefix="first", compression="none", **FIXED_KEYS)
    second = target.file({"prefix": "second", "format": {"format_type": "csv"}})
    target.command("--config", first, "--config", second, stdin=ONE_RECORD).assert_succeeded()
    assert folder.list() == ["second/orders/orders-part-00001.csv"]


def test_merge_of_configuration_files_is_shallow(target):
    second = target.file({"format": {"format_csv": {}}})
    target.command("--config", target.config(), "--config", second).assert_refused("format_type")


def test_config_env_is_refused_by_name(target):
    target.command("--config", target.config(), "--config", "ENV").assert_refused("ENV")


def test_setting_variables_are_ignored_without_config_env(target, folder):
    target.environment["TARGET_S3_PREFIX"] = "from-environment"
    target.load(ONE_RECORD, **FIXED_KEYS)
    assert folder.list() == ["orders/orders-part-00001.jsonl.gz"]


def test_log_lines_have_time_level_logger_and_text(target):
    lines = target.load(CHATTY).stderr.splitlines()
    shape = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} \| [A-Z]+ *\| \S+ *\| .+"
    assert lines
    assert [line for line in lines if not re.fullmatch(shape, line)] == []


@pytest.mark.parametrize(
    ("variables", "levels"),
    [
        ({}, ["INFO", "WARNING"]),
        ({"TARGET_S3_LOGLEVEL": "debug"}, ["INFO", "WARNING"]),
        ({"TARGET_S3_LOGLEVEL": "Warning"}, ["WARNING"]),
        ({"TARGET_S3_LOGLEVEL": "ERROR"}, []),
        ({"LOGLEVEL": "critical"}, []),
        ({"LOGLEVEL": "error", "TARGET_S3_LOGLEVEL": "info"}, ["INFO", "WARNING"]),
    ],
    ids=str,
)
def test_environment_sets_the_log_level(target, variables, levels):
    target.environment.update(variables)
    run = target.load(CHATTY)
    assert [level for level in ("INFO", "WARNING") if run.logged(level)] == levels
    assert run.stdout == ""


@every_format
def test_summary_counts_records_objects_bytes_and_rejects_per_stream(target, folder, format):
    messages = [
        schema(),
        schema({"at": DATE_TIME}, stream="users"),
        schema(stream="idle"),
        *records(1, 2, 3, 4, 5),
        record({"id": 1, "at": "never"}, stream="users"),
    ]
    summary = target.load(messages, format, max_batch_size=2).logged("INFO")
    for stream, count, objects, rejects in (
        ("orders", 5, 3, 0),
        ("users", 1, 1, 1),
        ("idle", 0, 0, 0),
    ):
        size = sum(len(folder.read(key)) for key in folder.data_keys(stream))
        text = f"'{stream}': {count} records, {objects} objects, {size} bytes, {rejects} rejects"
        assert len([line for line in summary if f"stream {text}" in line]) == 1, summary
