"""Reading Singer messages, good and bad."""

import codecs

import pytest

from tests.support.exact_json import Raw
from tests.support.formats import every_format, formats
from tests.support.messages import (
    INTEGER,
    ONE_RECORD,
    STRING,
    activate_version,
    bare_schema,
    column,
    encode,
    record,
    records,
    schema,
    state,
)
from tests.support.model import assert_stored

# Tokens that a lazy JSON parser would pass on unread.
BAD_TOKENS = [
    "tru",
    "nulll",
    "01",
    "1.",
    "-",
    "+1",
    "1e",
    "0x10",
    "nan",
    r'"\q"',
    r'"\u12"',
    '"raw\ttab"',
    "'a'",
    "[1,,2 3]",
    "[1,]",
    "[1}",
    '{"a" 1}',
    '{"a":1,}',
    "{a:1}",
]


def without(message, member):
    return {name: value for name, value in message.items() if name != member}


def assert_line_3_fails(target, bad_line, *words, format="jsonl", **settings):
    """Nothing after the bad line counts, and the open batch before it is dropped."""
    messages = [schema({"item": STRING}), *records(1), bad_line, *records(2), state(2)]
    run = target.run(messages, format, **settings)
    run.assert_failed(*words, line=3)
    assert (run.stdout, target.store.list()) == ("", [])


def test_empty_input_is_a_good_run(target, folder):
    assert (target.load(b"").stdout, folder.list()) == ("", [])


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(encode(ONE_RECORD).replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(encode(ONE_RECORD).rstrip(), id="no last LF"),
        pytest.param(
            b"\n" + encode(ONE_RECORD).replace(b"\n", b"\n\n \t\r\n"), id="T25-blank lines"
        ),
        pytest.param(codecs.BOM_UTF8 + encode(ONE_RECORD), id="T25-byte-order mark"),
        pytest.param(encode(ONE_RECORD, gap=" \t").replace(b"\n", b" \n "), id="white space"),
        pytest.param([dict(reversed(m.items())) for m in ONE_RECORD], id="type last"),
        pytest.param([{"x": {"type": "STATE"}, **m, "y": [1]} for m in ONE_RECORD], id="extras"),
        pytest.param(
            encode(ONE_RECORD).replace(b'"stream":"orders"', rb'"str\u0065am":"ord\u0065rs"'),
            id="escaped names",
        ),
        pytest.param([without(m, "key_properties") for m in ONE_RECORD], id="no key_properties"),
        pytest.param([{**m, "key_properties": None} for m in ONE_RECORD], id="null key_properties"),
        pytest.param([activate_version(1), *ONE_RECORD], id="T25-early ACTIVATE_VERSION"),
    ],
)
def test_harmless_variation_changes_nothing(target, folder, data):
    assert target.load(data).stdout == '{"id":1}\n'
    assert folder.rows() == [{"id": 1}]


def test_utf16_input_is_named_as_the_cause(target):
    target.run(encode(ONE_RECORD).decode().encode("utf-16")).assert_failed("UTF-16", line=1)


def test_blank_lines_count_in_line_numbers(target):
    target.run([schema(), b"", b"", record({"id": "x"})]).assert_failed_at(4, "id")


@pytest.mark.parametrize(
    "line",
    [
        b"not json",
        b'{"type":"RECORD","stream":"orders","record":{"id":',
        b'{"type":"RECORD","stream":"orders","record":{"id":1,"item":"open}}',
        b'{"type":"STATE","value":1} trailing',
        b'{"type":"STATE","value":1}{"type":"STATE","value":2}',
        b'{"type":"RECORD","stream":"orders","record":{"id":1}}}',
        b'{"type":"RECORD","stream":"orders","record":{"id":1}}\x00',
        b"[]",
        b"5",
        b"null",
    ],
)
def test_line_that_is_no_json_object_fails(target, line):
    assert_line_3_fails(target, line)


@pytest.mark.parametrize("token", BAD_TOKENS)
def test_bad_token_in_an_undeclared_property_fails(target, token):
    assert_line_3_fails(target, record({"id": 1, "extra": Raw(token)}))


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(record({"id": Raw("01")}), id="declared number"),
        pytest.param(record({"id": 1, "item": Raw(r'"\q"')}), id="declared string"),
        pytest.param(record({"id": 1}, extra=Raw("tru")), id="extra member"),
        pytest.param(state({"a": Raw("[1,,2]")}), id="STATE"),
    ],
)
@formats("jsonl", "parquet")
def test_bad_token_anywhere_fails_even_without_validation(target, line, format):
    assert_line_3_fails(target, line, format=format, validate_records=False)


@every_format
@pytest.mark.parametrize("bad", [b"\xff", b"\xc0\xaf", b"\xed\xa0\x80"], ids=bytes.hex)
def test_T38_bytes_that_are_not_utf8_fail(target, format, bad):
    line = encode([record({"id": 1, "item": "a?b"})]).rstrip().replace(b"?", bad)
    assert_line_3_fails(target, line, format=format)


@pytest.mark.parametrize(
    ("message", "word"),
    [
        pytest.param(without(state(1), "type"), "type", id="no type"),
        pytest.param({"type": "METRIC"}, "METRIC", id="unknown type"),
        pytest.param({**state(1), "type": "state"}, "state", id="lower-case type"),
        pytest.param({"type": 5}, "type", id="number as type"),
        pytest.param(without(state(1), "value"), "value", id="STATE without value"),
        pytest.param(without(record({"id": 1}), "stream"), "stream", id="RECORD without stream"),
        pytest.param(without(record({}), "record"), "record", id="RECORD without record"),
        pytest.param(record([1]), "orders", id="list as record"),
        pytest.param(record({"id": 1}, stream="users"), "users", id="RECORD before SCHEMA"),
        pytest.param(without(schema(), "stream"), "stream", id="SCHEMA without stream"),
        pytest.param(without(schema(), "schema"), "schema", id="SCHEMA without schema"),
        pytest.param({**schema(), "schema": {}}, "properties", id="SCHEMA without properties"),
        pytest.param(without(activate_version(1), "version"), "version", id="no version"),
        pytest.param(
            {"type": "BATCH", "stream": "orders", "encoding": {"format": "jsonl"}},
            "manifest",
            id="BATCH without files",
        ),
    ],
)
def test_malformed_message_fails(target, message, word):
    assert_line_3_fails(target, message, word)


def test_input_that_stops_in_mid_line_fails(target):
    run = target.run(encode([schema(), *records(1, 2)])[:-3])
    run.assert_failed(line=3)


def test_nesting_beyond_any_stack_fails_cleanly(target):
    assert_line_3_fails(target, record({"id": 1, "extra": Raw("[" * 500_000 + "]" * 500_000)}))


def test_schema_may_have_no_properties(target, folder):
    target.load([bare_schema({}), record({}), record({"a": 1})])
    assert folder.rows() == [{}, {"a": 1}]


def test_activate_version_warns_once_and_touches_nothing(target, folder):
    run = target.load([schema(), *records(1), activate_version(5), *records(2)])
    assert len(run.logged("WARNING")) == 1
    assert folder.id_batches() == [[1, 2]]


def test_activate_version_can_be_turned_off(target, folder):
    messages = [schema(), *records(1), activate_version(5), *records(2)]
    target.load(messages, process_activate_version_messages=False)
    assert folder.id_batches() == [[1, 2]]


@every_format
def test_C14_repeated_schema_keeps_the_batch_open(target, folder, format):
    first = schema({"a": INTEGER, "b": STRING})
    reordered = {
        **first,
        "schema": dict(reversed(schema({"b": STRING, "a": INTEGER})["schema"].items())),
    }
    target.load([first, *records(1, 2), first, *records(3), reordered, *records(4)], format)
    assert folder.id_batches() == [[1, 2, 3, 4]]


@every_format
def test_changed_schema_starts_a_new_object_with_its_own_columns(target, folder, format):
    target.load([*column(INTEGER, 1), *column(STRING, "a"), *column(INTEGER, 2)], format)
    assert [[str(row["item"]) for row in batch] for batch in folder.batches()] == [
        ["1"],
        ["a"],
        ["2"],
    ]


def test_changed_key_list_starts_a_new_object(target, folder):
    target.load([schema(), *records(1), schema(keys=[]), *records(2)])
    assert folder.id_batches() == [[1], [2]]


def test_records_are_checked_against_the_newest_schema(target):
    target.run([*column(INTEGER, 1), *column(STRING, 1)]).assert_failed_at(4, "item")


def test_T4_old_batch_closes_at_the_schema_message(target, folder):
    with target.start(max_batch_size=2) as process:
        process.send([schema(), *records(1), state(1), schema({"note": STRING})])
        process.wait_for_state(1)
        assert folder.id_batches() == [[1]]
        process.send(records(2, 3))
        process.finish().assert_succeeded()
    assert folder.id_batches() == [[1], [2, 3]]


@every_format
def test_many_interleaved_streams_stay_apart(target, folder, format):
    streams = [f"stream{number}" for number in range(40)]
    messages = [schema({stream: INTEGER}, stream=stream) for stream in streams]
    messages += [record({"id": n, name: n * 7}, stream=name) for n in range(5) for name in streams]
    run = target.load(messages, format, max_batch_size=3)
    assert_stored(folder, run, messages, format, max_batch_size=3)
