"""Parquet files of many writers into created tables, compared with what pyarrow reads."""

import json
import math
import struct
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.corpus import CORPUS
from tests.support.loader import Loader

FILES = sorted((CORPUS / "parquet").glob("*.parquet")) if CORPUS else []
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
CALENDAR_CYCLE = timedelta(days=146_097)


def micros_since_epoch(text):
    """Of ISO 8601 text, whose year may be past Python's last."""
    year, rest = text.split("-", 1)
    cycles, year = divmod(int(year) - 2000, 400)
    instant = datetime.fromisoformat(f"{2000 + year}-{rest}")
    since_epoch = instant.replace(tzinfo=instant.tzinfo or UTC) - EPOCH
    return (since_epoch + cycles * CALENDAR_CYCLE) // timedelta(microseconds=1)


def expected(scalar):
    """What pyarrow read, in a form that compares by value."""
    if not scalar.is_valid:
        return None
    if pa.types.is_map(scalar.type):
        return {str(entry[0].as_py()): expected(entry[1]) for entry in scalar.values}
    if pa.types.is_list(scalar.type):
        return [expected(item) for item in scalar.values]
    if pa.types.is_struct(scalar.type):
        return {name: expected(item) for name, item in scalar.items()}
    if pa.types.is_timestamp(scalar.type):
        return scalar.cast(pa.timestamp("us", scalar.type.tz)).value
    value = scalar.as_py()
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    return "NaN" if isinstance(value, float) and math.isnan(value) else value


def found(value, type_):
    """The same form, from the JSON that the server makes of a value."""
    if value is None:
        return None
    if pa.types.is_map(type_):
        return {key: found(item, type_.item_type) for key, item in value.items()}
    if pa.types.is_list(type_):
        return [found(item, type_.value_type) for item in value]
    if pa.types.is_struct(type_):
        return {name: found(item, type_.field(name).type) for name, item in value.items()}
    if pa.types.is_timestamp(type_):
        return micros_since_epoch(value)
    if pa.types.is_floating(type_) and value != "NaN":
        is_double = type_ == pa.float64()
        return float(value) if is_double else struct.unpack("f", struct.pack("f", float(value)))[0]
    return int(value) if pa.types.is_integer(type_) else value


@pytest.fixture(scope="module")
def corpus_database(postgres):
    return postgres.new_database()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_file_loads_with_the_values_that_pyarrow_reads(path, tmp_path, corpus_database):
    loader = Loader(tmp_path, corpus_database)
    loader.sql("DROP TABLE IF EXISTS events")
    loader.put(path.name, path.read_bytes())
    loader.document(format="parquet")
    loader.load()

    table = pq.read_table(path, coerce_int96_timestamp_unit="us")
    assert list(loader.column_types()) == table.column_names
    # COPY can put a short row into an earlier page, so the rows are compared in any order.
    texts = loader.sql("SELECT to_json(events.*)::text FROM events")
    rows = [json.loads(text, parse_float=Decimal, parse_int=Decimal) for (text,) in texts]
    row_type = pa.struct(table.schema)
    assert in_order(found(row, row_type) for row in rows) == in_order(
        map(expected, table.to_struct_array())
    )


def in_order(rows):
    return sorted(json.dumps(row, sort_keys=True, default=str) for row in rows)
