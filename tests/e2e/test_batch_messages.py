"""BATCH messages: each row of each file is handled as a RECORD at that place (T21)."""

import gzip
import io
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.formats import every_format
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    MONEY,
    STREAM,
    STRING,
    array_of,
    encode,
    records,
    schema,
    state,
)


def batch(*urls, format="jsonl", **encoding):
    encoding = {"format": format, **encoding}
    return {"type": "BATCH", "stream": STREAM, "encoding": encoding, "manifest": list(urls)}


def lines(*ids):
    return encode([{"id": number} for number in ids])


@every_format
def test_rows_take_the_place_of_the_message_and_the_files_stay(target, folder, format):
    plain, packed = target.file(lines(2, 3)[:-1]), target.file(gzip.compress(lines(4)))
    messages = [
        schema(),
        *records(1),
        batch(f"file://{plain}", target.file(b"")),
        batch(packed, compression="gzip"),
        *records(5),
        state("done"),
    ]
    for _ in range(2):
        assert target.load(messages, format).states == ["done"]
    assert folder.id_batches() == [[1, 2, 3, 4, 5]] * 2


def test_large_file_keeps_its_order_and_is_cut_into_batches(target, folder):
    ids = list(range(250_000))
    target.load([schema(), batch(target.file(gzip.compress(lines(*ids), 1)))], "parquet")
    assert (folder.ids(), len(folder.data_keys())) == (ids, 25)


def test_parquet_file_keeps_its_values(target, folder):
    rows = [
        {
            "id": 2**53 + 1,
            "price": Decimal("1.10"),
            "at": datetime(2030, 1, 2, 3, 4, 5, 678901, tzinfo=UTC),
            "tags": ["a", None],
        },
        {"id": 2, "price": None, "at": None, "tags": []},
    ]
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), file, row_group_size=1)
    declared = schema({"price": MONEY, "at": DATE_TIME, "tags": array_of(STRING)})
    target.load([declared, batch(target.file(file.getvalue()), format="parquet")], "parquet")
    assert folder.rows() == rows


def test_file_in_a_bucket_is_read_with_the_targets_sign_in(s3_target, bucket):
    bucket.write("staging/a b.jsonl.gz", gzip.compress(lines(1, 2)))
    s3_target.load([schema(), batch(f"s3://{bucket.name}/staging/a b.jsonl.gz")])
    assert bucket.ids() == [1, 2]


@pytest.mark.parametrize("root", ["file://{workspace}/files", "file://files", "files/"])
def test_storage_root_says_where_the_files_are(target, folder, root):
    (target.workspace / "files").mkdir()
    (target.workspace / "files" / "rows.jsonl").write_bytes(lines(1))
    root = {"storage": {"root": root.format(workspace=target.workspace)}}
    target.load([schema(), batch("file:///elsewhere/rows.jsonl")], batch_config=root)
    assert folder.ids() == [1]


def test_rows_are_mapped_and_keep_their_digits(target, folder):
    file = target.file(b'{"id":1,"n":1.10,"secret":"x"}\n{"id":2}\n')
    maps = {STREAM: {"secret": None, "__filter__": "id == 1"}}
    target.load([schema(), batch(file)], stream_maps=maps, use_raw_stream_name=True)
    assert folder.read(STREAM) == b'{"id":1,"n":1.10}\n'


def test_invalid_row_is_named_by_message_file_and_line(target):
    file = target.file(b'{"id":1}\n\n{"id":2,"n":"x"}\n')
    run = target.run([schema({"n": INTEGER}), batch(file), state("late")])
    run.assert_failed(f"'{STREAM}'", file, "line 3", "'n'", line=2)
    assert run.states == []


def test_rejected_row_has_the_line_of_its_message(target, folder):
    file = target.file(b'{"id":1}\n{"id":2}\n{"id":"x"}\n')
    target.load([schema(), batch(file)], on_invalid_record="reject")
    assert (folder.ids(), folder.rejected()) == ([1, 2], [(2, "id", {"id": "x"})])


@pytest.mark.parametrize(
    ("content", "format"),
    [(gzip.compress(lines(1, 2))[:-9], "jsonl"), (b"text", "parquet")],
    ids=["gzip", "parquet"],
)
def test_broken_file_fails_by_name(target, content, format):
    file = target.file(content)
    run = target.run([schema(), batch(file, format=format), state("late")])
    run.assert_failed(file, line=2)
    assert run.states == []


@pytest.mark.parametrize(
    ("messages", "word"),
    [
        ([schema(), batch("missing.jsonl")], "missing.jsonl"),
        ([schema(), batch("a.avro", format="avro")], "encoding.format"),
        ([state(0), batch("a.jsonl")], "SCHEMA"),
    ],
)
def test_wrong_message_fails(target, messages, word):
    target.run(messages).assert_failed(word, line=2)
