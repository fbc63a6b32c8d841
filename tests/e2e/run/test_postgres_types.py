"""Values into the real column types of a PostgreSQL table."""

import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pytest

from tests.support.exact_json import Raw
from tests.support.loader import Loader

USER_TYPES = """
    CREATE TYPE mood AS ENUM ('sad', 'ok');
    CREATE TYPE pair AS (a integer, b text);
    CREATE DOMAIN price AS numeric(6,2) CHECK (VALUE >= 0);
    CREATE DOMAIN code AS varchar(3);
    CREATE DOMAIN address AS inet;
"""
ID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
NOON = datetime(2026, 1, 5, 12)

# The column's type, a value in DuckDB's SQL, and the text of what the column must then hold.
FITS = [
    ("boolean", "true", "true"),
    ("boolean", "' No '", "false"),
    ("boolean", "1", "true"),
    ("smallint", "(-128)::tinyint", "-128"),
    ("smallint", "32767::bigint", "32767"),
    ("integer", "65535::usmallint", "65535"),
    ("integer", "3.0::double", "3"),
    ("integer", "12.00", "12"),
    ("integer", "'1e3'", "1000"),
    ("bigint", "(-2147483648)::integer", "-2147483648"),
    ("bigint", "9223372036854775807::ubigint", "9223372036854775807"),
    ("bigint", "(-9223372036854775808)::hugeint", "-9223372036854775808"),
    ("real", "0.1::float", "0.1"),
    ("real", "0.123456789::double", "0.12345679"),
    ("real", "'-inf'::double", "-Infinity"),
    ("double precision", "42::bigint", "42"),
    ("double precision", "'nan'::double", "NaN"),
    ("double precision", "1.25", "1.25"),
    ("double precision", "'5e-324'", "5e-324"),
    ("numeric", "1.50", "1.50"),
    ("numeric", "0.1::double", "0.1"),
    ("numeric", "0.1::float", "0.1"),
    ("numeric", "'inf'::double", "Infinity"),
    ("numeric", f"'{2**128 - 1}'::uhugeint", str(2**128 - 1)),
    ("numeric", f"'{1 - 2**127}'::hugeint", str(1 - 2**127)),
    ("numeric(10,2)", "70000::bigint", "70000.00"),
    ("numeric(10,2)", "-1.005", "-1.01"),
    ("numeric(3,-2)", "12345", "12300"),
    ("text", "'ä\t\\N😀'", "ä\t\\N😀"),
    ("text", "''", ""),
    ("text", "9007199254740993", "9007199254740993"),
    ("text", "12.50", "12.50"),
    ("text", "TIMESTAMP '2026-01-05 10:00:00.5'", "2026-01-05T10:00:00.5"),
    ("text", f"'{ID}'::uuid", ID),
    ("varchar(3)", "'äöü'", "äöü"),
    ("char(3)", "'a'", "a"),
    ("name", "'a b'", "a b"),
    ("bytea", "'\\x00\\xFF'::blob", "\\x00ff"),
    ("uuid", f"'{ID}'::uuid", ID),
    ("uuid", f"'{{{ID.upper().replace('-', '')}}}'", ID),
    ("json", "'{\"a\":  1.10}'", '{"a":  1.10}'),
    ("jsonb", "'[1.10]'::json", "[1.10]"),
    ("jsonb", "{a: [1, NULL], b: 'x\"y', c: 1.50}", '{"a": [1, null], "b": "x\\"y", "c": 1.50}'),
    ("jsonb", "MAP {1: DATE '2026-01-05'}", '{"1": "2026-01-05"}'),
    ("date", "DATE '1999-12-31'", "1999-12-31"),
    ("date", "DATE '0044-03-15 (BC)'", "0044-03-15 BC"),
    ("date", "DATE 'infinity'", "infinity"),
    ("date", "TIMESTAMP '1969-12-31'", "1969-12-31"),
    ("date", "'2026-01-05'", "2026-01-05"),
    ("time", "TIME '23:59:59.999999'", "23:59:59.999999"),
    ("time", "'10:00:00'", "10:00:00"),
    ("timetz", "TIMETZ '10:00:00+05:30'", "10:00:00+05:30"),
    ("timestamp", "TIMESTAMP '9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
    ("timestamp", "TIMESTAMP_NS '1969-12-31 23:59:59.999999501'", "1970-01-01 00:00:00"),
    ("timestamp", "TIMESTAMP_S '2026-01-05 10:00:01'", "2026-01-05 10:00:01"),
    ("timestamp", "'2026-01-05T10:00:00+02:00'", "2026-01-05 08:00:00"),
    ("timestamp", "DATE '2026-01-05'", "2026-01-05 00:00:00"),
    ("timestamp(0)", "TIMESTAMP '2026-01-05 10:00:00.6'", "2026-01-05 10:00:01"),
    ("timestamptz", "TIMESTAMPTZ '2026-01-05 10:00:00+02'", "2026-01-05 08:00:00+00"),
    ("timestamptz", "TIMESTAMP '2026-01-05 10:00:00'", "2026-01-05 10:00:00+00"),
    ("timestamptz", "'2026-01-05 10:00:00'", "2026-01-05 10:00:00+00"),
    ("timestamptz", "TIMESTAMPTZ '-infinity'", "-infinity"),
    ("interval", "INTERVAL '14 months 3 days -1.5 seconds'", "1 year 2 mons 3 days -00:00:01.5"),
    ("interval", "INTERVAL '2562047 hours'", "2562047:00:00"),
    ("interval", "INTERVAL '100000000 hours'::varchar", "100000000:00:00"),
    ("interval", "'P1DT2H'", "1 day 02:00:00"),
    ("integer[]", "[1, NULL, 3]", "{1,NULL,3}"),
    ("integer[]", "[]::integer[]", "{}"),
    ("integer[]", "[[1, 2], [3, 4]]", "{{1,2},{3,4}}"),
    ("integer[]", "'{1,2}'", "{1,2}"),
    ("real[]", "array_value(1.5, 2.5)", "{1.5,2.5}"),
    ("text[]", "['a,b', 'NULL', NULL]", '{"a,b","NULL",NULL}'),
    ("numeric(4,1)[]", "[1.25]", "{1.3}"),
    ("date[]", "['2026-01-05']", "{2026-01-05}"),
    ("jsonb[]", "[[1], [2, 3]]", '{[1],"[2, 3]"}'),
    ("mood", "'ok'", "ok"),
    ("mood", "'ok'::ENUM ('ok', 'sad')", "ok"),
    ("mood[]", "['sad', 'ok']", "{sad,ok}"),
    ("price", "3", "3.00"),
    ("price[]", "[3]", "{3.00}"),
    ("code", "'abc'", "abc"),
]
# These have no binary encoder, and go through the server's cast.
CASTS = [
    ("inet", "'192.0.2.0/24'", "192.0.2.0/24"),
    ("inet[]", "['192.0.2.1', NULL]", "{192.0.2.1,NULL}"),
    ("address", "'192.0.2.0/24'", "192.0.2.0/24"),
    ("bit(3)", "'101'", "101"),
    ("int4range", "'[1,5]'", "[1,6)"),
    ("money", "12.5", "$12.50"),
    ("oid", "7", "7"),
    ("pair", "'(1,x)'", "(1,x)"),
    ("point", "'(1,2)'", "(1,2)"),
    ("tsvector", "'b a'", "'a' 'b'"),
]

# The column's type, a value that it cannot take, and a part of the message.
MISFITS = [
    ("boolean", "2", "2"),
    ("smallint", "32768", "32768"),
    ("integer", "-2147483649", "-2147483649"),
    ("bigint", "9223372036854775808::ubigint", "9223372036854775808"),
    ("bigint", "1.5::double", "1.5"),
    ("bigint", "'nan'::double", "NaN"),
    ("bigint", "'12 apples'", "12 apples"),
    ("bigint", "DATE '2026-01-05'", "date32"),
    ("real", "1e39::double", "1e+39"),
    ("numeric(4,2)", "99.995", "99.995"),
    ("varchar(3)", "'abc '", '"abc "'),
    ("code[]", "['abcd']", "abcd"),
    ("text", "'a' || chr(0)", "NUL"),
    ("uuid", "'a0eebc99'", "a0eebc99"),
    ("jsonb", "'{oops'", "oops"),
    ("date", "TIMESTAMP '2026-01-05 10:00:00'", "time of day"),
    ("date", "'01/02/2026'", "01/02/2026"),
    ("timestamptz", "'today'", "today"),
    ("timestamp", "DATE '300000-01-01'", "out of range"),
    ("time", "'10:00:00+02:00'", "offset"),
    ("integer[]", "[[1], [2, 3]]", "[[1],[2,3]]"),
    ("mood", "'glad'", "glad"),
    ("price", "-1", "price_check"),
    ("inet", "'300.0.0.1'", "300.0.0.1"),
]


def create_table(loader, types):
    columns = ", ".join(f"c{i} {type_}" for i, type_ in enumerate(types))
    loader.sql(f"CREATE TABLE events (id integer PRIMARY KEY, {columns})")


@pytest.mark.parametrize(
    ("cases", "sink"),
    [(FITS, {}), (CASTS, {}), (FITS + CASTS, {"mode": "upsert", "keys": ["id"]})],
    ids=["binary", "cast", "upsert"],
)
def test_values_and_nulls_take_the_type_of_their_column(loader, cases, sink):
    loader.sql(USER_TYPES)
    create_table(loader, [type_ for type_, _, _ in cases])
    loader.put("a.ndjson", [{"id": 1}, {"id": 2}])
    values = ", ".join(f"{value} AS c{i}" for i, (_, value, _) in enumerate(cases))
    loader.document(
        f"SELECT id, fixed.* FROM input LEFT JOIN (SELECT {values}) AS fixed ON id = 1", sink=sink
    )
    # No value may depend on the session's own zone.
    loader.environment["PGTZ"] = "Asia/Tokyo"
    loader.load()

    full, empty = loader.rows(", ".join(["id", *(f"c{i}::text" for i in range(len(cases)))]))
    assert [(*case[:2], text) for case, text in zip(cases, full[1:], strict=True)] == cases
    assert set(empty[1:]) == {None}


@pytest.fixture(scope="module")
def shared_loader(tmp_path_factory, postgres):
    loader = Loader(tmp_path_factory.mktemp("types"), postgres.new_database())
    loader.sql(USER_TYPES)
    loader.put("a.ndjson", [{"id": 1}])
    return loader


@pytest.mark.parametrize(("type_", "value", "words"), MISFITS)
def test_a_value_that_does_not_fit_fails_by_column_and_value(shared_loader, type_, value, words):
    loader = shared_loader
    loader.sql("DROP TABLE IF EXISTS events")
    create_table(loader, [type_])
    loader.document(f"SELECT id, {value} AS c0 FROM input")
    loader.run().assert_failed("public.events", '"c0"', words)
    assert loader.rows() == []


@pytest.mark.parametrize("shape", ["%s", "[NULL, {a: array_value(-%s)}]", "MAP {1: %s}"])
def test_an_interval_too_long_for_arrow_is_refused(loader, shape):
    loader.put("a.ndjson", [{"id": 1}])
    loader.document(f"SELECT {shape % 'to_hours(2562047 + id)'} AS span FROM input")
    loader.run().assert_failed('"span"', "292 years")


def test_a_created_table_has_a_type_for_each_of_parquets(loader):
    columns = [
        (pa.bool_(), True, "boolean"),
        (pa.int8(), -128, "smallint"),
        (pa.uint8(), 255, "smallint"),
        (pa.int16(), -32768, "smallint"),
        (pa.uint16(), 65535, "integer"),
        (pa.int32(), -(2**31), "integer"),
        (pa.uint32(), 2**32 - 1, "bigint"),
        (pa.int64(), -(2**63), "bigint"),
        (pa.uint64(), 2**64 - 1, "numeric"),
        (pa.float32(), 1.5, "real"),
        (pa.float64(), math.pi, "double precision"),
        (pa.decimal128(38, 10), Decimal("-" + "9" * 28 + "." + "9" * 10), "numeric"),
        (pa.decimal256(30, 5), Decimal("1" * 25 + ".12345"), "numeric"),
        (pa.string(), "ä", "text"),
        (pa.large_string(), "ö", "text"),
        (pa.dictionary(pa.int32(), pa.string()), "ü", "text"),
        (pa.null(), None, "text"),
        (pa.binary(), b"\0\xff", "bytea"),
        (pa.uuid(), UUID(ID), "uuid"),
        (pa.date32(), date(1, 1, 1), "date"),
        (pa.time32("ms"), time(1, 2, 3, 4000), "time without time zone"),
        (pa.time64("ns"), time(1, 2, 3, 4), "time without time zone"),
        (pa.timestamp("ms"), NOON, "timestamp without time zone"),
        (pa.timestamp("ns"), NOON, "timestamp without time zone"),
        (pa.timestamp("ns", "Asia/Tokyo"), NOON.replace(tzinfo=UTC), "timestamp with time zone"),
        (pa.duration("ms"), timedelta(seconds=-90), "interval"),
        (pa.list_(pa.int32()), [1, None], "jsonb"),
        (pa.struct({"a": pa.string()}), {"a": "x"}, "jsonb"),
    ]
    arrays = {
        f"c{i}": pa.array([value.bytes if isinstance(value, UUID) else value, None], type_)
        for i, (type_, value, _) in enumerate(columns)
    }
    loader.put("a.parquet", pa.table(arrays))
    loader.document(format="parquet")
    loader.load()
    assert list(loader.column_types().values()) == [name for _, _, name in columns]
    assert loader.rows() == [tuple(value for _, value, _ in columns), (None,) * len(columns)]


def test_json_keeps_its_digits_in_a_json_column(loader):
    loader.sql("CREATE TABLE events (id integer, body jsonb)")
    loader.put("a.ndjson", [{"id": 1, "body": {"a": Raw("1.10"), "b": 10**30}}])
    loader.document()
    loader.load()
    assert loader.rows("body::text") == [(f'{{"a": 1.10, "b": {10**30}}}',)]


@pytest.mark.parametrize(
    ("type_", "good", "bad"), [("text", "a", "a\0b"), ("jsonb", "1", "{"), ("inet", "::1", "x")]
)
def test_a_refused_value_is_traced_to_its_object(loader, type_, good, bad):
    loader.sql(f"CREATE TABLE events (id integer, s {type_})")
    loader.put("a.ndjson", [{"id": number, "s": good} for number in range(30_000)])
    loader.put("b.ndjson", [{"id": 1, "s": bad}])
    loader.put("c.ndjson", [{"id": 2, "s": good}])
    loader.document()
    loader.run().assert_failed("b.ndjson", '"s"')
    assert loader.rows() == []
