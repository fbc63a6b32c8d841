"""Parquet, NDJSON, JSON and CSV objects, as users really have them."""

import gzip
import json
import random
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.support.loader import ndjson, numbered, parquet

ROWS = [(1, "Zoë, A"), (2, None)]
SPELLINGS = {
    "ndjson": [
        '{"id":1,"name":"Zoë, A"}\n{"id":2}',
        '\ufeff{"name":"Zo\\u00eb, A","id":1}\r\n\r\n  \r\n{"id":2,"name":null}\r\n',
        '\r{"id":1,"name":"Zoë, A"} \r\r{"id":2}\r',
        '{"id":1,\r"name":"Zoë, A"}\n{"id":2}',
    ],
    "json": [
        '[{"id":1,"name":"Zoë, A"},{"id":2}]',
        '\ufeff[\r\n {\r\n "id": 1,\r\n "name": "Zoë, A"\r\n },\r\n {"id": 2}\r\n]\r\n',
        '{"id":1,\n"name":"Zoë, A"}\n{"id":2}\n',
    ],
    "csv": [
        'id,name\n1,"Zoë, A"\n2,\n',
        "\ufeffid;name\r\n1;Zoë, A\r\n\r\n;\r\n2;",
        "id; name\n1; Zoë, A\n2; \n",
        '"id"| "name"\n1| "Zoë, A"\n2|\n',
        "sep=|\nid|name\n1|Zoë, A\n2|\n",
        'Orders of May\n\nid,name\n1,"Zoë, A"\n2,\n',
        "Orders, May;;\r\n;;\r\nid;name;\r\n1;Zoë, A;\r\n2;;\r\n",
        ',\nid,name\n1,"Zoë, A"\n2,\n',
        "id\t name \t\r1\tZoë, A\t\r2\t\t\r",
    ],
}


@pytest.mark.parametrize("format", SPELLINGS)
def test_every_spelling_and_codec_gives_the_same_rows(loader, format):
    for number, text in enumerate(SPELLINGS[format]):
        plain = text.encode()
        loader.put(f"{number}.{format}", plain)
        loader.put(f"{number}.{format}.gz", gzip.compress(plain[:9]) + gzip.compress(plain[9:]))
        loader.put(f"{number}.{format}.zst", pa.compress(plain, "zstd", asbytes=True))
        loader.put(f"{number}-wide.{format}", text.removeprefix("\ufeff").encode("utf-16"))
    loader.document(format=format)
    loader.load()
    assert loader.rows() == sorted(ROWS * 4 * len(SPELLINGS[format]), key=lambda row: row[0])
    assert loader.column_types() == {"id": "bigint", "name": "text"}


@pytest.mark.parametrize(
    ("text", "skipped", "columns"),
    [
        ("Orders of May\ncity,name\nBonn,Ann\n", 1, ["city", "name"]),
        ("Orders\nMay\ncity,name\nBonn,Ann\n", 2, ["city", "name"]),
        ("Orders of May,\ncity,name\nBonn,Ann\n", 1, ["city", "name"]),
        ("Sales,,\ncity,2023,2024\nBonn,1,2\n", 1, ["city", "2023", "2024"]),
        ("id,\n1,Ann\n", 0, ["id", "column2"]),
    ],
)
def test_a_row_that_may_be_a_title_or_the_header_needs_skip_lines(loader, text, skipped, columns):
    loader.put("a.csv", text)
    loader.document(format="csv")
    loader.run().assert_failed("a.csv", "skipLines")
    loader.document(format={"type": "csv", "skipLines": skipped})
    loader.load()
    assert (list(loader.column_types()), len(loader.rows())) == (columns, 1)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (",total\n0,1.5\n", [(1.5, 0)]),
        ("zip;total\n007;1,5\n", [("007", "1,5")]),
        ("note\nfine\na;b\n", [("a;b",), ("fine",)]),
        ("id,name,,,,\n1,Ann,,,,\n", [(1, "Ann")]),
    ],
)
def test_a_sparse_or_single_header_is_no_title(loader, text, rows):
    loader.put("a.csv", text)
    loader.document(format="csv")
    loader.load()
    assert loader.rows() == rows


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_list_is_cut_between_its_records_whatever_their_text(loader, indent):
    draw = random.Random(1)
    pieces = [*'"\\{}[]|,\n', "plain", "a longer run of plain letters"]
    texts = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(5000)]
    records = [{"id": n, "text": text, "more": [{"text": text}]} for n, text in enumerate(texts)]
    loader.put("a.json", json.dumps(records, indent=indent).encode())
    loader.document("SELECT id, text, more[1].text AS again FROM input", format="json")
    loader.load()
    assert loader.rows() == [(n, text, text) for n, text in enumerate(texts)]


def test_utf16_is_read_across_pieces_that_split_its_pairs(loader):
    text = "a" + "🦆" * 100_000
    loader.put("a.csv", f"\ufeffv\n{text}\n{text}\n".encode("utf-16-be"))
    loader.document(format="csv")
    loader.load()
    assert loader.rows() == [(text,)] * 2


def parquet_of_text(*values):
    """With these bytes as strings, whether or not they are UTF-8."""
    return parquet(pa.table({"id": range(len(values)), "a": pa.array(values).view(pa.string())}))


@pytest.mark.parametrize(
    ("name", "content", "word", "line"),
    [
        ("z.ndjson", b'{"id":1}\n\n{"id":tru}\n', "JSON", 3),
        ("z.ndjson", b'{"id":1}\r{"id":2}\r\n{"id":x}\r\n', "JSON", 3),
        ("z.ndjson", b'[{"id":1}]\n', "format.type json", 1),
        ("z.ndjson", b'[\n {"id":1}\n]\n', "format.type json", 1),
        ("z.ndjson", b'{\r\n "id":1\r\n}', "format.type json", 1),
        ("z.ndjson", '{"id":1}'.encode("utf-16")[:-1], "broken UTF-16", None),
        ("z.ndjson.gz", gzip.compress(ndjson(numbered(0, 999)))[:-20], "cut short", None),
        ("z.ndjson.gz", gzip.compress(b"{}")[:-8] + bytes(8), "checksum differs", None),
        ("z.ndjson.gz", gzip.compress(b"{}") + b"more than a header", "damaged", None),
        ("z.json", b'[{"id":1},\n{"id":2}', "cut short", 2),
        ("z.json", b'[{"id":1},\n5]', "alone or in a list", 2),
        ("z.csv", b'id,a\n1,"x\ny"\n2,x,3\n', "3 fields", 4),
        ("z.csv", b"id,a\n1,x\n2,\xe9\n", "UTF-8", 3),
        ("z.parquet", parquet(numbered(0, 9))[:-9], "", None),
        ("z.parquet", parquet_of_text(b"a", b"\xe9"), "UTF8", None),
        ("z.parquet", parquet_of_text(b"a\xc3", None, b"", b"\xa9"), "UTF8", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_object_is_named_and_nothing_commits(loader, name, content, word, line):
    format = name.split(".")[1]
    for number in range(70):  # more than are looked at before the load starts
        loader.put(f"a{number}.{format}", "id\n0\n" if format == "csv" else [{"id": 0}])
    loader.put(name, content)
    loader.document(format=format)
    loader.run().assert_failed(name, word, line=line)
    assert not loader.has_table()


@pytest.mark.parametrize("format", ["ndjson", "parquet"])
@pytest.mark.parametrize("commit", ["run", "object"])
def test_a_column_that_is_new_or_wider_in_the_last_object_loads(loader, format, commit):
    for number in range(70):
        loader.put(f"a{number}.{format}", [{"id": number, "x": 1}])
    loader.put(f"z.{format}", [{"id": 70, "x": 1.5, "late": "here"}])
    loader.sql("CREATE TABLE events (id int, x float8, late text)")
    loader.document(format=format, runtime={"commit": commit})
    assert loader.load("--json").summary["rows_out"] == 71
    assert loader.rows() == [*((number, 1, None) for number in range(70)), (70, 1.5, "here")]


def test_large_objects_of_each_format_are_read_by_ranges(s3_loader):
    rows = [{"id": i, "text": f'{i * 7919:x} "a",\n' * 4} for i in range(60_000)]
    csv = "".join(f'{row["id"]},"{row["text"].replace('"', '""')}"\n' for row in rows)
    contents = {
        "parquet": parquet(rows, row_group_size=25_000, compression="none"),
        "ndjson": "\n".join(map(json.dumps, rows)),
        "json": json.dumps(rows),
        "csv": "id,text\n" + csv,
    }
    for format, content in contents.items():
        s3_loader.put(f"{format}/a.{format}", content)
        source = {"url": s3_loader.url + format}
        s3_loader.document(format=format, source=source, sink={"mode": "overwrite"})
        s3_loader.load()
        assert s3_loader.rows() == [tuple(row.values()) for row in rows], format


def test_numbers_and_json_keep_their_digits(loader):
    loader.put(
        "a.ndjson",
        '{"id":1,"big":123456789012345678901234567890,"fine":0.12345678901234567890123,'
        '"doc":{"a":1.10,"b":[1,"x"]},"label":1.50}\n{"id":2,"doc":{"c":null},"label":2}',
    )
    loader.sql("CREATE TABLE events (id int, big numeric, fine numeric, doc json, label text)")
    loader.document("SELECT id, big, fine, doc, label FROM input WHERE id > 0")
    loader.load()
    assert loader.rows("id, big, fine, doc::text, label") == [
        (
            1,
            123456789012345678901234567890,
            Decimal("0.12345678901234567890123"),
            '{"a":1.10,"b":[1,"x"]}',
            "1.50",
        ),
        (2, None, None, '{"c":null}', "2"),
    ]


def test_declared_columns_exist_and_each_value_must_fit(loader):
    loader.put("a.ndjson", '{"id":1,"total":"7.50"}\n')
    loader.document(source={"columns": {"id": "bigint", "total": "text", "day": "date"}})
    loader.load()
    assert loader.column_types() == {"id": "bigint", "total": "text", "day": "date"}
    loader.put("b.ndjson", '{"id":2}\n{"id":2.5}\n')
    loader.run().assert_failed("b.ndjson", "id", "2.5", line=2)


@pytest.mark.parametrize("declared", [None, {"day": "date"}, {"day": "timestamp"}])
@pytest.mark.parametrize("day", ["03/05/2024", " Tue 3/5/2024"])
def test_day_and_month_are_never_guessed(loader, declared, day):
    loader.sql("CREATE TABLE events (day date)")
    loader.put("a.csv", f"day\n2024/03/05\n5 March 2024\n{day}\n")
    loader.document(format="csv", source={"columns": declared})
    loader.run().assert_failed("day", day.strip(), "either way round", "strptime")


def test_parquet_types_that_cannot_join_are_named(loader):
    loader.put("a.parquet", [{"id": 1}])
    loader.put("b.parquet", [{"id": "one"}])
    loader.document(format="parquet")
    loader.run().assert_failed("b.parquet", "id", "source.columns")
    loader.document(format="parquet", source={"columns": {"id": "text"}})
    loader.load()
    assert loader.ids() == ["1", "one"]


@pytest.mark.parametrize("query", [None, "SELECT * FROM input"])
def test_c28_names_that_clash_by_case_fail_by_name(loader, query):
    loader.put("a.ndjson", '{"cost$":1,"cost#":2,"Id":3,"id":4}')
    loader.document(query)
    loader.run().assert_failed('"Id"', '"id"')
    assert not loader.has_table()
