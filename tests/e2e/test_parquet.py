"""Parquet columns for declared properties."""

import math
import random
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.exact_json import JsonText, Raw
from tests.support.messages import (
    BOOLEAN,
    DATE,
    DATE_TIME,
    INTEGER,
    MONEY,
    NUMBER,
    STRING,
    TIME,
    array_of,
    column,
    encode,
    nullable,
    object_of,
    record,
    records,
    schema,
    state,
)
from tests.support.model import TIMESTAMP
from tests.support.readers import parquet_file

NULL = {"type": "null"}
WHOLE = {"type": "integer"}
MOMENT_TEXT = "2024-03-05T06:07:08Z"
MOMENT = datetime(2024, 3, 5, 6, 7, 8, tzinfo=UTC)
MIXED = ["text", "5", 5, Raw("1.50"), True, {"a": [1, None]}, [1, "two"], None]
MIXED_AS_TEXT = ["text", "5", "5", "1.50", "true", '{"a":[1,null]}', '[1,"two"]', None]


def steps_of(step):
    return nullable("number", multipleOf=Raw(step))


def case(name, declared, arrow_type, values, stored=None):
    """A row of the type table. Values come back as they went in, unless `stored` is given."""
    return pytest.param(declared, arrow_type, values, stored or values, id=name)


def decimals(name, step, scale, *digits):
    values, stored = list(map(Raw, digits)), list(map(Decimal, digits))
    return case(name, steps_of(step), pa.decimal128(38, scale), values, stored)


COLUMNS = [
    case("integer", WHOLE, pa.int64(), [0, -(2**63), 2**63 - 1]),
    case("C10-large integers", INTEGER, pa.int64(), [2147483648, 1900000000123, 9007199254740993]),
    case("T22-whole fractions", INTEGER, pa.int64(), [1.0, Raw("1e2"), Raw("-0")], [1, 100, 0]),
    case(
        "T22-whole fractions beyond a double",
        INTEGER,
        pa.int64(),
        [Raw("9007199254740993.0")],
        [9007199254740993],
    ),
    case(
        "number", NUMBER, pa.float64(), [0.1, -2.5e-300, 5e-324, 0.30000000000000004, 2**53, None]
    ),
    decimals("step 0.01", "0.01", 2, "1234.56", "-0.07", "5", "1.5e1", "2.500", "9" * 36 + ".99"),
    decimals("step 0.25", "0.25", 2, "0.75"),
    decimals("step 1", "1", 0, "12", "-" + "9" * 38),
    decimals("step 100", "100", 0, "1200"),
    decimals("step 1e-27", "1e-27", 27, "1234.5", "1e-27"),
    case("step 1e-28", steps_of("1e-28"), pa.string(), [Raw("0.25")], ["0.25"]),
    case("T23-step 1e-38", steps_of("1e-38"), pa.string(), [Raw("1234.5")], ["1234.5"]),
    case(
        "T37-decimal list items",
        array_of(MONEY),
        pa.list_(pa.decimal128(38, 2)),
        [[0.1, 19.99]],
        [[Decimal("0.10"), Decimal("19.99")]],
    ),
    case("boolean", BOOLEAN, pa.bool_(), [True, False, None]),
    case("string", STRING, pa.string(), ["a", "", None]),
    case(
        "C12-date-time",
        DATE_TIME,
        TIMESTAMP,
        [None, "1970-01-01T00:00:00Z"],
        [None, datetime(1970, 1, 1, tzinfo=UTC)],
    ),
    case("date", DATE, pa.date32(), ["2024-03-05"], [date(2024, 3, 5)]),
    case("T37-time", TIME, pa.time64("us"), ["06:07:08"], [time(6, 7, 8)]),
    *(
        case(f"T37-{name}", nullable("string", format=name), pa.string(), [text])
        for name, text in [
            ("uuid", "ba9fbc04-ca98-4530-98b9-5df4f42228b7"),
            ("uri", "urn:isbn:0451450523"),
            ("singer.decimal", "1.10"),
        ]
    ),
    case(
        "nested dates",
        object_of(at=DATE_TIME, days=array_of(DATE)),
        pa.struct([("at", pa.string()), ("days", pa.list_(pa.string()))]),
        [{"at": MOMENT_TEXT, "days": ["0000-00-00"]}],
    ),
    case(
        "T37-struct",
        object_of(a=NUMBER, b=object_of(c=MONEY)),
        pa.struct([("a", pa.float64()), ("b", pa.struct([("c", pa.decimal128(38, 2))]))]),
        [{"b": {"c": 1.25}, "a": 0.5}, {}, {"b": {}}, None],
        [
            {"a": 0.5, "b": {"c": Decimal("1.25")}},
            {"a": None, "b": None},
            {"a": None, "b": {"c": None}},
            None,
        ],
    ),
    *(
        case(name, declared, pa.string(), values, [JsonText(value) for value in values])
        for name, declared, values in [
            ("T37-object without properties", nullable("object"), [{"z": Raw("1.50"), "a": " "}]),
            ("T37-object with empty properties", object_of(), [{"a": {"b": [1]}}, {}]),
            ("array without items", nullable("array"), [[1, "a", {"b": None}], []]),
            ("array with empty items", array_of({}), [[1, "a"]]),
        ]
    ),
    case(
        "T37-lists",
        array_of(array_of(NUMBER)),
        pa.list_(pa.list_(pa.float64())),
        [[[0.5, None], [], None], [], None],
    ),
    case("T7-integer or number", nullable("integer", "number"), pa.float64(), [1.75, 2]),
    case(
        "T7-nested integer or number",
        array_of(object_of(n=nullable("integer", "number"))),
        pa.list_(pa.struct([("n", pa.float64())])),
        [[{"n": 1.75}]],
    ),
    case(
        "T37-type list",
        nullable("string", "number", "boolean", "object", "array"),
        pa.string(),
        MIXED,
        MIXED_AS_TEXT,
    ),
    case("T6-anyOf of one type", {"anyOf": [NULL, WHOLE]}, pa.int64(), [1, None]),
    case("T6-anyOf of numbers", {"anyOf": [WHOLE, NUMBER]}, pa.float64(), [1.75, 2]),
    case(
        "T6-anyOf of two types", {"anyOf": [WHOLE, BOOLEAN]}, pa.string(), [1, True], ["1", "true"]
    ),
    case(
        "T6-anyOf of an object",
        {"anyOf": [object_of(a=INTEGER), NULL]},
        pa.struct([("a", pa.int64())]),
        [{"a": 1}, None],
    ),
    case("anyOf of a date-time", {"anyOf": [DATE_TIME, NULL]}, TIMESTAMP, [MOMENT_TEXT], [MOMENT]),
    case("oneOf of one type", {"oneOf": [WHOLE, NULL]}, pa.int64(), [1, None]),
    case("oneOf of two types", {"oneOf": [WHOLE, STRING]}, pa.string(), [1, "a"], ["1", "a"]),
    case("local $ref", {"$ref": "#/properties/id"}, pa.int64(), [7]),
    case("no type", {"description": "anything"}, pa.string(), MIXED, MIXED_AS_TEXT),
    case("T22-true as a schema", True, pa.string(), MIXED, MIXED_AS_TEXT),
    case("null alone", NULL, pa.string(), [None]),
]


@pytest.mark.parametrize(("declared", "arrow_type", "values", "stored"), COLUMNS)
def test_column_has_its_type_and_values(target, folder, declared, arrow_type, values, stored):
    target.load(encode(column(declared, *values), gap=" "), "parquet")
    assert folder.item_type() == arrow_type
    assert folder.items() == stored
    assert folder.rejects() == []


def test_recursive_ref_loads(target, folder):
    node = {"$ref": "#/definitions/node"}
    definitions = {"node": object_of(name=STRING, next=node)}
    chain = {"name": "first", "next": {"name": "second", "next": {"name": "third"}}}
    target.load(column(node, chain, definitions=definitions), "parquet")
    assert "third" in str(folder.items())
    assert folder.rejects() == []


def test_columns_follow_the_schema_and_are_all_optional(target, folder):
    properties = {"z": WHOLE, "a": STRING, "m": BOOLEAN}
    messages = [schema(properties, required=["id", "z"]), record({"m": True, "z": 2, "id": 1})]
    target.load(messages, "parquet")
    fields = [(field.name, field.nullable) for field in folder.arrow_schema()]
    assert fields == [("id", True), ("z", True), ("a", True), ("m", True)]
    assert folder.rows() == [{"id": 1, "z": 2, "a": None, "m": True}]


def test_file_has_one_row_group_with_statistics_dictionaries_and_the_arrow_schema(target, folder):
    target.load(column(STRING, *["open", "paid"] * 2500), "parquet")
    metadata = parquet_file(folder.only_object()).metadata
    assert (metadata.num_row_groups, metadata.format_version) == (1, "2.6")
    assert b"ARROW:schema" in metadata.metadata
    ids, statuses = metadata.row_group(0).column(0), metadata.row_group(0).column(1)
    assert (ids.statistics.min, ids.statistics.max) == (1, 5000)
    assert (statuses.statistics.min, statuses.statistics.max) == ("open", "paid")
    assert "RLE_DICTIONARY" in statuses.encodings


def test_few_long_values_that_repeat_are_stored_once(target, folder):
    target.load(column(STRING, *["long " * 8000] * 100), "parquet", compression="none")
    assert len(folder.only_object()) < 50_000
    assert folder.items() == ["long " * 8000] * 100


def test_each_row_group_chooses_its_own_encodings(target, folder):
    values = ["open"] * 3000 + [f"{n} {'long ' * 30}" for n in range(3000)] + ["paid"] * 3000
    target.load(column(STRING, *values), "parquet", max_batch_size=3000, use_raw_stream_name=True)
    file = parquet_file(folder.read(*folder.list()))
    chunks = [file.metadata.row_group(n).column(1) for n in range(3)]
    assert [chunk.has_dictionary_page for chunk in chunks] == [True, False, True]
    assert [chunk.is_stats_set and chunk.statistics.max for chunk in chunks] == [
        "open",
        False,
        "paid",
    ]
    assert file.read()["item"].to_pylist() == values


def test_statistics_of_text_are_the_bounds_of_its_bytes(target, folder):
    rng = random.Random(1)

    def text():
        letters = rng.choices("\0aé", k=rng.randrange(3))
        return rng.choice([None, *(stem + "".join(letters) for stem in ("", "aaaaaa", "é" * 4))])

    values = [text() for _ in range(1500)]
    target.load(column(STRING, *values), "parquet", max_batch_size=3)
    files = [parquet_file(folder.read(key)) for key in folder.list()]
    assert len(files) == 500
    for file in files:
        stored = file.read().column(1).to_pylist()
        present = sorted(value.encode() for value in stored if value is not None)
        found = file.metadata.row_group(0).column(1).statistics
        assert (found.null_count, found.has_min_max) == (stored.count(None), bool(present))
        assert not present or (found.min_raw, found.max_raw) == (present[0], present[-1])


def test_statistics_of_text_in_a_struct_count_its_nulls(target, folder):
    values = [{"city": "Lyon"}, None, {"city": None}, {"city": "Bonn"}]
    target.load(column(object_of(city=STRING), *values), "parquet")
    found = parquet_file(folder.only_object()).metadata.row_group(0).column(1).statistics
    assert (found.null_count, found.min, found.max) == (2, "Bonn", "Lyon")


def test_physical_types_suit_readers_other_than_arrow(target, folder):
    properties = {"price": MONEY, "at": DATE_TIME, "clock": TIME, "tags": array_of(STRING)}
    target.load([schema(properties), *records(1)], "parquet")
    _, price, at, clock, tags = parquet_file(folder.only_object()).schema
    assert (price.physical_type, price.length) == ("FIXED_LEN_BYTE_ARRAY", 16)
    assert "Timestamp(isAdjustedToUTC=true, timeUnit=microseconds" in str(at.logical_type)
    assert "timeUnit=microseconds" in str(clock.logical_type)
    assert tags.path == "tags.list.element"


def test_C3_files_of_one_schema_open_together(target, folder):
    values = [[], [{"k": "x"}], None]
    target.load(column(array_of(object_of(k=STRING)), *values), "parquet", max_batch_size=1)
    assert folder.item_type() == pa.list_(pa.struct([("k", pa.string())]))
    paths = [str(folder.path / key) for key in folder.data_keys()]
    assert len(paths) == 3
    assert pq.read_table(paths)["item"].to_pylist() == values


def test_non_finite_numbers_are_stored(target, folder):
    target.load(column(NUMBER, Raw("NaN"), Raw("Infinity"), Raw("-Infinity")), "parquet")
    nan, *infinities = folder.items()
    assert math.isnan(nan)
    assert infinities == [math.inf, -math.inf]


@pytest.mark.parametrize(
    ("declared", "value", "field"),
    [
        pytest.param(INTEGER, 2**63, "item", id="integer above int64"),
        pytest.param(INTEGER, -(2**63) - 1, "item", id="integer below int64"),
        pytest.param(INTEGER, Raw("1e19"), "item", id="exponent above int64"),
        pytest.param(NUMBER, 2**53 + 1, "item", id="integer that a double would change"),
        pytest.param(NUMBER, Raw("1e400"), "item", id="T13-above a double"),
        pytest.param(MONEY, 10**36, "item", id="above 38 digits"),
        pytest.param(object_of(n=array_of(INTEGER)), {"n": [1, 2**64]}, "item.n[1]", id="nested"),
    ],
)
def test_number_that_does_not_fit_fails_and_leaves_no_object(
    target, folder, declared, value, field
):
    run = target.run([*column(declared, None, value), state(2)], "parquet")
    run.assert_failed_at(3, field)
    assert (run.stdout, folder.list()) == ("", [])


def test_T13_digits_beyond_a_double_are_rounded_and_kept_in_rejects(target, folder):
    digits = ["0.123456789012345678", "0.12345678901234567", "0.000000000000000000000125"]
    target.load(column(NUMBER, *map(Raw, digits)), "parquet")
    assert folder.items() == list(map(float, digits))
    assert folder.rejected() == [(2, "item", Raw(digits[0]))]
