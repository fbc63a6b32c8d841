"""What JSON, JSONL and CSV objects hold."""

import pytest

from tests.support.exact_json import JsonText, Raw, loads
from tests.support.formats import column_formats, every_format, formats, json_formats, text_formats
from tests.support.messages import (
    BOOLEAN,
    DATE_TIME,
    INTEGER,
    NUMBER,
    STRING,
    array_of,
    bare_schema,
    column,
    encode,
    nullable,
    object_of,
    record,
    records,
    schema,
    state,
)

AWKWARD_TEXT = [
    "",
    " padded ",
    'a "quoted" word',
    '"',
    "a,b",
    "line\nfeed",
    "carriage\rreturn",
    "back\\slash\\",
    "\x00\x01\t\x1f\x7f",
    "null",
    "Köln 注文 🦆 \u2028\ufeff",
]


def test_jsonl_has_one_line_per_record_each_ending_in_lf(target, folder):
    target.load([schema(), *records(1, 2)], "jsonl")
    assert folder.only_object().replace(b" ", b"") == b'{"id":1}\n{"id":2}\n'


def test_json_has_one_list_per_object(target, folder):
    target.load([schema(), *records(1, 2, 3)], "json", max_batch_size=2)
    lists = [loads(folder.content(key)) for key in folder.data_keys()]
    assert lists == [[{"id": 1}, {"id": 2}], [{"id": 3}]]


@every_format
@pytest.mark.parametrize("ascii_only", [False, True], ids=["utf-8", "escaped"])
def test_strings_come_back_unchanged(target, folder, format, ascii_only):
    target.load(encode(column(STRING, *AWKWARD_TEXT), ascii_only=ascii_only), format)
    assert folder.items() == AWKWARD_TEXT


@json_formats
def test_members_keep_their_order_and_absent_ones_stay_absent(target, folder, format):
    properties = {"a": INTEGER, "b": {**INTEGER, "default": 7}, "c": INTEGER, "at": DATE_TIME}
    members = {"c": 3, "at": None, "id": 1, "a": None}
    target.load([schema(properties), record(members)], format)
    assert [list(row.items()) for row in folder.rows()] == [list(members.items())]


@json_formats
def test_C8_undeclared_properties_are_kept(target, folder, format):
    members = {"id": 1, "extra": "x", "known": {"a": 1, "more": [{"deep": True}]}}
    target.load([schema({"known": object_of(a=INTEGER)}), record(members)], format)
    assert folder.rows() == [members]
    assert folder.rejects() == []


@every_format
def test_last_of_two_equal_keys_wins(target, folder, format):
    repeated = Raw(r'{"id":1,"item":5,"item":"first","\u0069tem":"last"}')
    target.load([schema({"item": STRING}), record(repeated)], format)
    assert folder.items() == ["last"]


@formats("json", "jsonl", "parquet")
def test_last_of_two_equal_keys_wins_in_a_nested_object(target, folder, format):
    repeated = Raw('[{"a":[1,2],"b":1,"a":[3]}]')
    target.load(column(array_of(object_of(a=array_of(INTEGER), b=INTEGER)), repeated), format)
    assert folder.items() == [[{"a": [3], "b": 1}]]


@json_formats
def test_last_of_two_equal_undeclared_keys_wins(target, folder, format):
    target.load([schema(), record(Raw('{"id":1,"x":0,"x":{"y":1,"y":2}}'))], format)
    assert folder.rows() == [{"id": 1, "x": {"y": 2}}]


@text_formats
def test_numbers_keep_their_digits(target, folder, format):
    digits = ["1.10", "1e3", "1E+3", "0.0000001", "-0", "-0.0", "1e400", "9" * 50, "0." + "3" * 40]
    target.load(column(NUMBER, *map(Raw, digits)), format)
    assert folder.items() == (digits if format == "csv" else [loads(text) for text in digits])
    assert folder.rejects() == []


def test_C5_number_with_a_tiny_step_is_written_as_it_came(target, folder):
    target.load(column(nullable("number", multipleOf=Raw("1e-38")), Raw("7654321.25")))
    assert folder.items() == [Raw("7654321.25")]


@text_formats
@pytest.mark.parametrize("word", ["NaN", "Infinity", "-Infinity"])
def test_C13_non_finite_number_fails_with_line_and_field(target, folder, format, word):
    run = target.run([*column(NUMBER, 1, Raw(word)), state(2)], format)
    run.assert_failed_at(3, "item")
    assert (run.stdout, folder.list()) == ("", [])


@text_formats
def test_C13_nested_non_finite_number_fails(target, folder, format):
    run = target.run(column(nullable("object"), {"deep": [1, Raw("NaN")]}), format)
    run.assert_failed_at(2, "item")
    assert folder.list() == []


@json_formats
def test_T38_lone_surrogate_stays_escaped_in_json(target, folder, format):
    target.load(column(STRING, Raw(r'"a\ud800b"')), format)
    assert folder.items() == ["a\ud800b"]
    assert folder.rejects() == []


@column_formats
def test_T38_lone_surrogate_is_replaced_and_kept_in_rejects(target, folder, format):
    texts = [r'"a\ud800b"', r'"\udc00"', r'"\ud83e\udd86"', r'"\ud800\u0041"']
    target.load(column(STRING, *map(Raw, texts)), format)
    assert folder.items() == ["a\ufffdb", "\ufffd", "🦆", "\ufffdA"]
    assert folder.rejected() == [
        (2, "item", "a\ud800b"),
        (3, "item", "\udc00"),
        (5, "item", "\ud800A"),
    ]


def test_C4_T20_csv_columns_follow_the_schema(target, folder):
    declaration = bare_schema(dict.fromkeys("abc", INTEGER))
    target.load([declaration, record({"a": 1, "c": 3}), record({"c": 6, "b": 5, "a": 4})], "csv")
    assert folder.only_object() == b"a,b,c\n1,,3\n4,5,6\n"


def test_csv_has_a_header_in_every_object(target, folder):
    target.load([schema(), *records(1, 2, 3)], "csv", max_batch_size=2)
    assert [folder.content(key) for key in folder.data_keys()] == [b"id\n1\n2\n", b"id\n3\n"]


def test_csv_tells_null_from_the_empty_string(target, folder):
    target.load([*column(STRING, None, ""), *records(3)], "csv")
    assert folder.only_object() == b'id,item\n1,\n2,""\n3,\n'


def test_csv_spells_booleans_in_lower_case(target, folder):
    target.load(column(BOOLEAN, True, False), "csv")
    assert folder.items() == ["true", "false"]


def test_csv_quotes_column_names(target, folder):
    names = ["a,b", 'say "hi"', "two\nlines"]
    target.load([schema(dict.fromkeys(names, INTEGER)), *records(1)], "csv")
    assert [list(row) for row in folder.rows()] == [["id", *names]]


def test_csv_holds_objects_and_lists_as_compact_json(target, folder):
    values = [{"a": Raw("1.50"), "undeclared": 'x, "y"'}, [1, [None, True]], {}, []]
    declared = nullable("object", "array", properties={"a": NUMBER})
    target.load(encode(column(declared, *values), gap=" \t"), "csv")
    assert folder.items() == [JsonText(value) for value in values]
    assert folder.rejects() == []
