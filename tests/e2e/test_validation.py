"""Checking records against their schema and key list."""

import pyarrow as pa
import pytest

from tests.support.exact_json import Raw
from tests.support.formats import every_format, formats, text_formats
from tests.support.messages import (
    BOOLEAN,
    DATE_TIME,
    INTEGER,
    MONEY,
    NUMBER,
    STRING,
    array_of,
    column,
    nullable,
    object_of,
    record,
    records,
    schema,
    state,
)

# A schema, a value that it allows, and one that it does not.
RULES = {
    "no coercion to integer": (INTEGER, 1, "1"),
    "no coercion to string": (STRING, "1", 1),
    "no coercion to boolean": (BOOLEAN, True, 1),
    "no number as a date-time": (DATE_TIME, "2024-03-05", 1709618828),
    "null": ({"type": "string"}, "", None),
    "T22-whole fraction": (INTEGER, 1.0, 1.5),
    "enum": ({"enum": ["open", 1]}, 1.0, "paid"),
    "const": ({"const": {"a": [1]}}, {"a": [1]}, {"a": [True]}),
    "exact maximum": (nullable("integer", maximum=2**53), 2**53, 2**53 + 1),
    "exclusiveMinimum": (nullable("number", exclusiveMinimum=0), 1e-300, 0),
    "T22-draft 4 maximum": (nullable("number", maximum=5, exclusiveMaximum=True), 4.5, 5),
    "T22-draft 4 minimum": (nullable("number", minimum=-5, exclusiveMinimum=True), -4.5, -5),
    "T22-draft 4 inclusive": (nullable("number", maximum=5, exclusiveMaximum=False), 5, 5.5),
    "exact multipleOf": (MONEY, 19.99, Raw("19.990000000000000001")),
    "T23-tiny multipleOf": (nullable("number", multipleOf=Raw("1e-38")), 1234.5, Raw("1e-39")),
    "maxLength in characters": (nullable("string", maxLength=2), "🦆ö", "abc"),
    "pattern": (nullable("string", pattern="^a+$"), "aa", "ab"),
    "uniqueItems": (nullable("array", uniqueItems=True), [1, 2], [1, 1.0]),
    "required": (nullable("object", required=["a"]), {"a": None}, {}),
    "additionalProperties": (
        {**object_of(a=INTEGER), "additionalProperties": False},
        {"a": 1},
        {"b": 1},
    ),
    "oneOf": ({"oneOf": [INTEGER, NUMBER]}, 1.5, 1),
    "if": ({"if": {"type": "string"}, "then": {"minLength": 2}}, 1, "a"),
    "local $ref": ({"$ref": "#/properties/id"}, 1, "1"),
    "unknown keywords": (nullable("integer", inclusion="available", sql={"type": 1}), 1, "1"),
}


@formats("jsonl", "csv", "parquet")
@pytest.mark.parametrize(("declared", "good", "bad"), RULES.values(), ids=RULES)
def test_first_invalid_record_fails_the_run(target, folder, format, declared, good, bad):
    run = target.run([*column(declared, good, bad, bad), state(3)], format)
    run.assert_failed_at(3, "item")
    assert (run.stdout, folder.list()) == ("", [])


@every_format
def test_error_gives_the_path_of_a_nested_field(target, format):
    declared = object_of(b=array_of(object_of(c=INTEGER)))
    run = target.run(column(declared, {"b": [{"c": 1}, {}, {"c": "x"}]}), format)
    run.assert_failed_at(2, "item.b[2].c")
    assert len(run.logged("(ERROR|CRITICAL)")) == 1


@every_format
def test_missing_required_property_is_named(target, format):
    messages = [schema({"customer": STRING}, required=["customer"]), *records(1)]
    target.run(messages, format).assert_failed_at(2, "customer")


@every_format
def test_forbidden_property_is_named(target, format):
    target.run(column(None, 1, additionalProperties=False), format).assert_failed_at(2, "item")


def test_keywords_of_the_whole_record_apply(target):
    messages = column(INTEGER, 1, dependencies={"item": ["currency"]})
    target.run(messages).assert_failed("'orders'", line=2)


@pytest.mark.parametrize("validate", [True, False])
@pytest.mark.parametrize("properties", [{"region": STRING}, {}], ids=["declared", "undeclared"])
def test_missing_key_property_fails(target, validate, properties):
    messages = [schema(properties, keys=["id", "region"]), record({"id": 1, "region": "north"})]
    run = target.run([*messages, *records(2)], validate_records=validate)
    run.assert_failed_at(3, "region")


def test_null_and_repeated_keys_are_all_kept(target, folder):
    target.load([schema(), *records(None, 1, 1)])
    assert folder.rows() == [{"id": None}, {"id": 1}, {"id": 1}]


@pytest.mark.parametrize("name", ["uuid", "email", "ipv4", "regex", "uri"])
def test_T24_formats_are_not_asserted(target, folder, name):
    target.load(column(nullable("string", format=name), "(not valid"))
    assert folder.items() == ["(not valid"]


@formats("jsonl", "parquet")
def test_undeclared_property_is_warned_of_once(target, format):
    rows = [record({"id": n, "colour": "x" * 1000, "weight": 1}) for n in range(3000)]
    warnings = "\n".join(target.load([schema(), *rows], format).logged("WARNING"))
    assert (warnings.count("colour"), warnings.count("weight")) == (1, 1)


def test_remote_ref_is_refused_and_never_fetched(target, proxy):
    run = target.run(column({"$ref": f"{proxy.endpoint}/item.json"}, 1))
    run.assert_failed("'orders'", line=1)
    assert proxy.requests == []


@pytest.mark.parametrize(
    "declared",
    [{"$ref": "#/definitions/absent"}, {"$ref": "#/properties/item"}, {"pattern": "(open"}],
    ids=["dangling $ref", "circular $ref", "broken pattern"],
)
def test_unusable_schema_fails_cleanly(target, folder, declared):
    target.run(column(declared, "a")).assert_failed("'orders'")
    assert folder.list() == []


@text_formats
def test_without_validation_text_holds_any_value(target, folder, format):
    target.load(column(INTEGER, "one", required=["absent"]), format, validate_records=False)
    assert (folder.items(), folder.rejects()) == (["one"], [])


@pytest.mark.parametrize(
    ("declared", "arrow_type", "misfit"),
    [
        (INTEGER, pa.int64(), "one"),
        (INTEGER, pa.int64(), Raw("1.5")),
        (MONEY, pa.decimal128(38, 2), Raw("1.005")),
        (BOOLEAN, pa.bool_(), 1),
        (object_of(a=INTEGER), pa.struct([("a", pa.int64())]), [1]),
        (array_of(INTEGER), pa.list_(pa.int64()), {"a": 1}),
    ],
    ids=str,
)
def test_without_validation_parquet_moves_a_misfit_to_rejects(
    target, folder, declared, arrow_type, misfit
):
    target.load(column(declared, misfit), "parquet", validate_records=False)
    assert (folder.item_type(), folder.items()) == (arrow_type, [None])
    assert folder.rejected() == [(2, "item", misfit)]


def test_without_validation_parquet_holds_a_value_that_only_breaks_a_limit(target, folder):
    target.load(column(nullable("integer", maximum=5), 6), "parquet", validate_records=False)
    assert (folder.items(), folder.rejects()) == ([6], [])
