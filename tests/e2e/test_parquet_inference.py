"""Parquet columns for undeclared properties, under `get_schema_from_tap: false`."""

from decimal import Decimal

import pyarrow as pa
import pytest

from tests.support.exact_json import JsonText, Raw, dumps, loads
from tests.support.messages import DATE_TIME, MONEY, bare_schema, column, record, schema
from tests.support.model import TIMESTAMP


def parquet(**options):
    return {"format_type": "parquet", "format_parquet": options}


INFERRED = parquet(get_schema_from_tap=False)
CAST = parquet(get_schema_from_tap=False, validate=True)


@pytest.mark.parametrize("format", [INFERRED, CAST], ids=["inferred", "cast"])
def test_T14_declared_columns_come_first_then_the_others_as_they_appear(target, folder, format):
    messages = [
        schema({"price": MONEY, "at": DATE_TIME}),
        record({"z": 1, "price": 2, "id": 1}),
        record({"id": 2, "m": True, "a": "x", "z": 2}),
    ]
    target.load(messages, format)
    assert [(field.name, field.type) for field in folder.arrow_schema()] == [
        ("id", pa.int64()),
        ("price", pa.decimal128(38, 2)),
        ("at", TIMESTAMP),
        ("z", pa.int64()),
        ("m", pa.bool_()),
        ("a", pa.string()),
    ]
    assert [(row["z"], row["m"], row["a"]) for row in folder.rows()] == [
        (1, None, None),
        (2, True, "x"),
    ]
    assert folder.rejects() == []


@pytest.mark.parametrize(
    ("values", "arrow_type"),
    [
        ([None, True, False], pa.bool_()),
        ([1, None, 2**63 - 1], pa.int64()),
        ([2, 2.75], pa.float64()),
        (["a", "", "2024-03-05T06:07:08Z"], pa.string()),
        ([[], [1, None], None], pa.list_(pa.int64())),
        ([[{"a": 1}], [{"a": 0.5}]], pa.list_(pa.struct([("a", pa.float64())]))),
    ],
    ids=str,
)
def test_T14_column_holds_all_values_of_the_batch(target, folder, values, arrow_type):
    target.load(column(None, *values), INFERRED)
    assert (folder.item_type(), folder.items()) == (arrow_type, values)
    assert folder.rejects() == []


@pytest.mark.parametrize(
    "digits",
    [["0.12345678901234567890123", "1"], ["9007199254740993", "0.5"], [str(2**70 + 1)]],
    ids=str,
)
def test_T14_numbers_that_a_double_would_change_become_decimals(target, folder, digits):
    target.load(column(None, *map(Raw, digits)), INFERRED)
    assert pa.types.is_decimal(folder.item_type())
    assert folder.items() == list(map(Decimal, digits))


def test_T14_struct_has_the_members_of_all_values(target, folder):
    target.load(column(None, {"b": 1}, {"a": "x"}), INFERRED)
    assert folder.item_type() == pa.struct([("b", pa.int64()), ("a", pa.string())])
    assert folder.items() == [{"b": 1, "a": None}, {"b": None, "a": "x"}]


def test_T14_mixed_values_become_json_text(target, folder):
    target.load(column(None, 1, "1", Raw("1.50"), False, {"a": [1]}, None), INFERRED)
    assert folder.items() == ["1", '"1"', "1.50", "false", '{"a":[1]}', None]


@pytest.mark.parametrize("value", [{}, Raw("1e400")], ids=str)
def test_T14_value_that_no_parquet_type_holds_becomes_json_text(target, folder, value):
    target.load(column(None, value), INFERRED)
    assert folder.items() == [JsonText(value)]


def test_T14_each_batch_is_inferred_by_itself(target, folder):
    target.load(column(None, 1, "one"), INFERRED, max_batch_size=1)
    assert [table["item"].type for table in folder.tables()] == [pa.int64(), pa.string()]
    assert folder.items() == [1, "one"]


@pytest.mark.parametrize(
    ("values", "arrow_type", "stored", "rejected"),
    [
        ([1, "3", 3.0, None, 2.75, "x"], pa.int64(), [1, 3, 3, None, None, None], [4, 5]),
        (["a", 5, None], pa.string(), ["a", "5", None], []),
        ([True, "false", "maybe", None], pa.bool_(), [True, False, None, None], [2]),
        ([0.5, 2, 2**53 + 1], pa.float64(), [0.5, 2.0, None], [2]),
        ([{"a": 1}, {"b": [2]}, [3]], pa.string(), ['{"a":1}', '{"b":[2]}', "[3]"], []),
    ],
    ids=["integer", "string", "boolean", "number", "object"],
)
def test_T14_validate_keeps_the_first_type_for_the_run(
    target, folder, values, arrow_type, stored, rejected
):
    target.load(column(None, *values), CAST, max_batch_size=2)
    assert (folder.item_type(), folder.items()) == (arrow_type, stored)
    assert folder.rejected() == [
        (2 + index, "item", loads(dumps(values[index]))) for index in rejected
    ]


def test_schema_without_properties_is_inferred_whole(target, folder):
    target.load([bare_schema({}), record({"a": 1})], INFERRED)
    assert folder.rows() == [{"a": 1}]


def test_validate_alone_infers_nothing(target, folder):
    target.load(column(None, 1), parquet(validate=True))
    assert folder.rows() == [{"id": 1}]
    assert folder.rejected() == [(2, "item", 1)]
