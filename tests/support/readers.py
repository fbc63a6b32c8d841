"""Reads stored objects back with pyarrow and the standard library, and checks their framing."""

import csv
import gzip
import io
import re
import zlib

import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.exact_json import loads

_CSV_FIELD = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^",\r\n]*))([,\n])')

csv.field_size_limit(2**30)


def decompress(key, body):
    """Undoes the compression that the key's suffix announces."""
    if key.endswith(".gz"):
        member = zlib.decompressobj(wbits=31)
        member.decompress(body)
        assert member.eof and not member.unused_data, f"{key} is not exactly one gzip member"
        return gzip.decompress(body)
    if key.endswith(".zst"):
        return pa.CompressedInputStream(pa.BufferReader(body), "zstd").read()
    return body


def parquet_file(body):
    return pq.ParquetFile(pa.BufferReader(body))


def read_rows(body, format):
    """The rows of an uncompressed object, as dicts."""
    if format == "parquet":
        return parquet_file(body).read().to_pylist()
    text = body.decode()
    if format == "json":
        rows = loads(text)
        assert isinstance(rows, list), "a JSON object must hold one list"
        return rows
    assert text.endswith("\n"), "the last line must end in LF"
    if format == "jsonl":
        return [loads(line) for line in text[:-1].split("\n")]
    header, *rows = _read_csv(text)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _read_csv(text):
    """Strict RFC 4180 with LF. An empty field is None, and `""` is the empty string.

    The csv module cannot tell those two apart, so it serves as the second opinion.
    """
    rows, row, position = [], [], 0
    while position < len(text):
        field = _CSV_FIELD.match(text, position)
        assert field, f"malformed CSV at {text[position : position + 60]!r}"
        quoted, bare, separator = field.groups()
        row.append((bare or None) if quoted is None else quoted.replace('""', '"'))
        if separator == "\n":
            rows.append(row)
            row = []
        position = field.end()
    standard = [row or [""] for row in csv.reader(io.StringIO(text, newline=""), strict=True)]
    assert standard == [[field or "" for field in row] for row in rows], "csv reads other values"
    return rows
