"""Input of several mebibytes, which is parsed in chunks on all cores, acts as if read in order."""

import os
import random
from contextlib import contextmanager
from functools import cache

import pytest

from tests.support.exact_json import Raw
from tests.support.formats import every_format, formats
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    MONEY,
    STRING,
    array_of,
    column,
    encode,
    object_of,
    record,
    schema,
    state,
)
from tests.support.model import assert_stored
from tests.support.readers import parquet_file
from tests.support.target import FIXED_KEYS

STREAMS = ["orders", "users", "events"]
LINE_COUNT = 5000
PAD = "Köln 注文 🦆 " * 55  # about 1 KB, in characters that a chunk's edge can split

# Versions of the property `item`. A value of one is invalid under each of the others.
VERSIONS = [
    (INTEGER, lambda n: n),
    (STRING, lambda n: f"text {n}"),
    (array_of(object_of(price=MONEY)), lambda n: [{"price": Raw(f"{n}.25")}] * (1 + n % 3)),
]


@cache
def busy_input(lines_per_schema):
    """About 5 MB: three streams, changing schemas, STATE, bad dates and undeclared properties."""
    generator = random.Random(lines_per_schema)
    versions, messages = {}, []
    for n in range(LINE_COUNT):
        stream = generator.choices(STREAMS, weights=[6, 3, 1])[0]
        if stream not in versions or generator.randrange(lines_per_schema) == 0:
            versions[stream] = generator.choice(VERSIONS)
            properties = {"item": versions[stream][0], "at": DATE_TIME, "pad": STRING}
            messages.append(schema(properties, stream=stream))
        at = "never" if n % 211 == 0 else f"2024-03-05T06:07:{n % 60:02}Z"
        members = {"id": n, "item": versions[stream][1](n), "at": at, "pad": PAD}
        messages.append(record({**members, "extra": n} if n % 307 == 0 else members, stream=stream))
        if n % 97 == 0:
            messages += [state(n), b""]
    return encode(messages)


def plain_lines():
    """A SCHEMA and LINE_COUNT valid records, as a list that a test may edit."""
    return column(STRING, *[PAD] * LINE_COUNT)


@contextmanager
def on_cores(count):
    """Programs started in this block may use only `count` cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@every_format
@pytest.mark.parametrize("lines_per_schema", [60, 700])
def test_schema_changes_take_effect_at_their_line(target, folder, format, lines_per_schema):
    messages = busy_input(lines_per_schema)
    run = target.load(messages, format, max_batch_size=400)
    assert_stored(folder, run, messages, format, max_batch_size=400)


@every_format
def test_batch_that_spans_many_chunks_is_one_whole_object(target, folder, format):
    messages = encode(plain_lines())
    assert_stored(folder, target.load(messages, format), messages, format)


@pytest.mark.parametrize("compression", ["gzip", "zstd", "snappy"])
def test_pages_of_a_large_parquet_file_keep_their_order_and_sizes(target, folder, compression):
    # The first values repeat, so the column starts with a dictionary, which then overflows.
    values = [f"{n * (n > 4000)} {PAD}" for n in range(20_000)]
    target.load(column(STRING, *values), "parquet", compression=compression, max_batch_size=20_000)
    (key,) = folder.data_keys()
    file = parquet_file(folder.read(key))
    is_same = file.read()["item"].to_pylist() == values  # too large for pytest to show
    assert is_same
    group = file.metadata.row_group(0)
    chunks = [group.column(i) for i in range(group.num_columns)]
    assert chunks[-1].has_dictionary_page
    assert group.total_byte_size == sum(chunk.total_uncompressed_size for chunk in chunks) > 15e6


@formats("jsonl", "parquet")
def test_line_longer_than_a_chunk_is_read_whole(target, folder, format):
    values = ["before", PAD * 3000, "after"]
    target.load(column(STRING, *values), format)
    assert folder.items() == values


@formats("jsonl", "parquet")
@pytest.mark.parametrize(
    ("bad", "words"),
    [
        pytest.param(record({"id": 1, "item": 5}), ["'orders'", "item"], id="invalid record"),
        pytest.param(
            b'{"type":"RECORD","stream":"orders","record":{"item":"', [], id="open string"
        ),
        pytest.param(b'{"type":"STATE","value":"\xff"}', [], id="T38-bad byte"),
        pytest.param(record({"id": 1}, stream="users"), ["'users'"], id="RECORD before SCHEMA"),
    ],
)
def test_first_bad_line_is_reported_and_nothing_after_it_counts(target, folder, format, bad, words):
    messages = plain_lines()
    messages[3210:3210] = [bad, schema(stream="users"), state("too late")]
    messages[4400] = b"a later fault, in another chunk"
    run = target.run(messages, format, max_batch_size=1000)
    run.assert_failed(*words, line=3211)
    assert (run.stdout, folder.ids()) == ("", list(range(1, 3001)))


def test_stricter_schema_deep_in_the_input_applies_from_the_next_line(target):
    messages = plain_lines()
    messages.insert(4000, schema({"item": INTEGER}))
    target.run(messages).assert_failed_at(4002, "item")


@every_format
def test_same_objects_whatever_the_cores_and_the_size_of_writes(new_target, format):
    data = busy_input(700)
    settings = {"max_batch_size": 900, "max_memory_mb": 1, **FIXED_KEYS}

    def outcome(cores, write_bytes=None):
        target = new_target()
        with on_cores(cores):
            if write_bytes:
                with target.start(format, **settings) as process:
                    for start in range(0, len(data), write_bytes):
                        process.send(data[start : start + write_bytes])
                    run = process.finish()
            else:
                config = target.config(format, **settings)
                run = target.command("--config", config, "--input", target.file(data))
        run.assert_succeeded()
        store = target.store
        objects = [(store.data_keys(stream), store.batches(stream)) for stream in STREAMS]
        return objects, store.rejects(), run.states[-1]

    expected = outcome(cores=1)
    for cores, write_bytes in (2, None), (1, 65_537), (2, 997), (2, len(data)):
        is_same = outcome(cores, write_bytes) == expected  # too large for pytest to show
        assert is_same, f"{cores} cores, writes of {write_bytes} bytes"


def test_input_that_arrives_byte_by_byte_is_read_whole(target, folder):
    data = b"\xef\xbb\xbf" + encode([*column(STRING, "注文", "🦆"), state(2)]).replace(
        b"\n", b"\r\n"
    )
    with target.start() as process:
        process.let_settle()  # so that the program is reading by the time the first byte comes
        for index in range(len(data)):
            process.send(data[index : index + 1])
            process.let_settle(seconds=0.001)
        run = process.finish()
    assert (run.code, run.states, folder.items()) == (0, [2], ["注文", "🦆"])
