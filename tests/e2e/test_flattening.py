"""`flattening_enabled`: nested members become top-level ones."""

import json
import random
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.support.exact_json import Raw
from tests.support.formats import column_formats, every_format
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    NUMBER,
    STRING,
    array_of,
    column,
    nullable,
    object_of,
    record,
    schema,
)

NESTED = {"o": object_of(a=INTEGER, p=object_of(q=NUMBER)), "l": array_of(INTEGER)}
ONE = [schema(NESTED), record({"id": 1, "o": {"a": 2, "p": {"q": Raw("1.50")}}, "l": [1, 2]})]


def depth(levels=1, **settings):
    return {"flattening_enabled": True, "flattening_max_depth": levels, **settings}


def flat(target, messages, format="jsonl", levels=1, **settings):
    target.load(messages, format, **depth(levels, **settings))
    return target.store.rows()


@every_format
def test_members_are_lifted_in_place_and_the_rest_becomes_json(target, format):
    (row,) = flat(target, ONE, format)
    assert list(row) == ["id", "o__a", "o__p", "l"]
    assert (int(row["o__a"]), row["o__p"], row["l"]) == (2, '{"q": 1.50}', "[1, 2]")


def test_depth_and_separator(target):
    (row,) = flat(target, ONE, levels=2, flattening_separator=".")
    assert list(row) == ["id", "o.a", "o.p.q", "l"]


def test_depth_zero_changes_nothing(target):
    assert flat(target, ONE, levels=0)[0]["l"] == [1, 2]


def test_t33_depth_is_required(target):
    target.run(ONE, flattening_enabled=True).assert_refused("flattening_max_depth")


NULL_AND_EMPTY = [schema(NESTED), record({"id": 1, "o": None}), record({"id": 2, "o": {}})]


def test_null_object_stays_in_json_and_an_empty_one_leaves_nothing(target, folder):
    assert target.load(NULL_AND_EMPTY, **depth()).logged("WARNING") == []
    assert folder.rows() == [{"id": 1, "o": None}, {"id": 2}]


@column_formats
def test_null_object_is_null_in_each_lifted_column(target, folder, format):
    rows = flat(target, NULL_AND_EMPTY, format)
    assert [(row["o__a"], row["o__p"]) for row in rows] == [(None, None)] * 2
    assert folder.rejects() == []


def test_lifted_date_is_parsed(target):
    (row,) = flat(target, column(object_of(at=DATE_TIME), {"at": "2030-01-02 03:04Z"}), "parquet")
    assert row["item__at"] == datetime(2030, 1, 2, 3, 4, tzinfo=UTC)


def test_local_reference_is_followed(target):
    messages = column(
        {"$ref": "#/definitions/o"}, {"a": 1}, definitions={"o": object_of(a=INTEGER)}
    )
    assert flat(target, messages, "parquet") == [{"id": 1, "item__a": 1}]


def test_undeclared_object_is_lifted_too(target):
    rows = flat(target, column(None, {"a": {"b": 1}, "c": 2}))
    assert rows == [{"id": 1, "item__a": '{"b": 1}', "item__c": 2}]


@every_format
@pytest.mark.parametrize("declared", [nullable("object"), object_of(), {"description": "any"}])
def test_t12_object_of_unknown_members_is_one_json_string(target, folder, declared, format):
    assert flat(target, column(declared, {"a": 1}), format)[0]["item"] == '{"a": 1}'
    assert folder.rejects() == []


def test_t12_union_keeps_its_schema(target):
    declared = {"anyOf": [array_of(INTEGER), {"type": "null"}]}
    assert flat(target, column(declared, [1, 2]), "parquet")[0]["item"] == [1, 2]


def test_object_that_may_be_a_string_keeps_a_column_of_its_own(target):
    declared = nullable("object", "string", properties={"a": INTEGER})
    rows = flat(target, column(declared, {"a": 1}, "none"), "parquet")
    assert [(row["item__a"], row["item"]) for row in rows] == [(1, None), (None, "none")]


def test_t12_validation_sees_the_record_before_flattening(target):
    messages = column(object_of(a=INTEGER), {"a": 1}, {"a": "x"}, required=["item"])
    target.run(messages, **depth()).assert_failed_at(3, "item.a")


def test_two_schema_paths_with_one_name_fail_at_the_schema(target):
    messages = [schema({"o": object_of(a=INTEGER), "o__a": INTEGER})]
    target.run(messages, **depth()).assert_failed_at(1, "o__a")


def test_t12_clash_within_a_record_fails(target):
    messages = [schema({"o": object_of(a=INTEGER)}), record({"id": 1, "o": {"a": 1}, "o__a": 2})]
    target.run(messages, **depth()).assert_failed_at(2, "o__a")


@pytest.mark.parametrize(
    ("parent", "child", "limit", "name"),
    [
        ("customer_billing_address", "street", 20, "cba__street"),
        ("billingAddress", "street", 20, "ba__street"),
        ("line_2_item", "address", 10, "l2i__add"),
        ("address", "id", 11, "add__id"),
        ("address", "id", 12, "address__id"),
    ],
)
def test_long_name_is_shortened_from_the_left(target, parent, child, limit, name):
    messages = [
        schema({parent: object_of(**{child: STRING})}),
        record({"id": 1, parent: {child: "x"}}),
    ]
    assert flat(target, messages, flattening_max_key_length=limit) == [{"id": 1, name: "x"}]


def test_json_strings_are_spelled_as_python_spells_them(target):
    generator = random.Random(5)
    letters = 'a/"\\\n\t\b\x00\x7f\x80é€😀\ud800'
    texts = ["".join(generator.choices(letters, k=6)) for _ in range(100)]
    values = [[text, {text: None}] for text in texts]
    escaped = [Raw(json.dumps(value).replace("/", "\\/").replace("e9", "E9")) for value in values]
    plain = [Raw(json.dumps(v, ensure_ascii=False).replace("\ud800", "\\ud800")) for v in values]
    rows = flat(target, column(array_of({}), *escaped, *plain))
    assert [row["item"] for row in rows] == [json.dumps(value) for value in values] * 2


def test_numbers_are_spelled_as_pythons_decimal_prints_them(target):
    numbers = [
        f"{sign}{digits}{exponent}"
        for sign in ("", "-")
        for digits in ("0.0", "1.50", "120.5", "0.000001", "0.0000001", "0.00000000", "10.0000001")
        for exponent in ("", "e0", "e1", "E+3", "e-2", "e-9", "e400")
    ]
    rows = flat(target, column(array_of({}), *[[Raw(number)] for number in [*numbers, "-0"]]))
    assert [row["item"] for row in rows] == [f"[{Decimal(n)}]" for n in numbers] + ["[0]"]


def test_added_column_can_be_removed_by_its_flat_name(target, folder):
    target.load(
        column(STRING, "a"),
        add_record_metadata=True,
        flattening_enabled=True,
        flattening_max_depth=1,
        flattening_separator="_",
        stream_maps={"orders": {"_sdc_batched_at": None}},
    )
    (row,) = folder.rows()
    assert ("_sdc_received_at" in row, "_sdc_batched_at" in row) == (True, False)
