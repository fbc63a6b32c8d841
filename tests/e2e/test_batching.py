"""When a batch closes: by count, by bytes, by memory and by age."""

import pytest

from tests.support.formats import every_format
from tests.support.messages import STRING, encode, record, records, schema, state
from tests.support.readers import parquet_file

LINE_BYTES = 1024
MEBIBYTE_OF_LINES = 2**20 // LINE_BYTES
SHORT_AGE_MINUTES = 0.001


def padded(number, stream="orders"):
    """A RECORD whose line, with its LF, is LINE_BYTES long."""
    spare = LINE_BYTES - len(encode([record({"id": number, "pad": ""}, stream=stream)]))
    return record({"id": number, "pad": "x" * spare}, stream=stream)


def sizes(store, stream="orders"):
    return [len(batch) for batch in store.batches(stream)]


@pytest.mark.parametrize(
    ("settings", "batches"),
    [
        ({"max_batch_size": 2}, [[1, 2], [3, 4]]),
        ({"max_batch_size": 3}, [[1, 2, 3], [4]]),
        ({"max_batch_size": 0}, [[1], [2], [3], [4]]),
        ({"batch_size_rows": 3}, [[1, 2, 3], [4]]),
        ({"batch_size_rows": 3, "max_batch_size": 2}, [[1, 2], [3, 4]]),
        ({"batch_size_rows": 3, "max_batch_size": None}, [[1, 2, 3], [4]]),
    ],
    ids=str,
)
def test_batch_closes_at_its_record_count(target, folder, settings, batches):
    target.load([schema(), *records(1, 2, 3, 4)], **settings)
    assert folder.id_batches() == batches


def test_default_batch_is_ten_thousand_records(target, folder):
    target.load([schema(), *records(*range(10_001))])
    assert sizes(folder) == [10_000, 1]


@every_format
def test_batch_closes_on_reaching_max_batch_bytes(target, folder, format):
    messages = [schema({"pad": STRING}), *map(padded, range(12))]
    target.load(messages, format, max_batch_bytes=4 * LINE_BYTES + LINE_BYTES // 2)
    assert sizes(folder) == [5, 5, 2]


def test_record_larger_than_max_batch_bytes_is_an_object_by_itself(target, folder):
    target.load([schema(), *records(1, 2)], max_batch_bytes=1)
    assert folder.id_batches() == [[1], [2]]


@every_format
def test_largest_batch_closes_when_memory_is_full(target, folder, format):
    count = MEBIBYTE_OF_LINES * 7 // 2
    messages = [schema({"pad": STRING}, stream=stream) for stream in ("small", "orders")]
    messages += [padded(0, "small"), *map(padded, range(count)), padded(1, "small")]
    target.load(messages, format, max_memory_mb=1)
    assert sizes(folder)[:-1] == pytest.approx([MEBIBYTE_OF_LINES] * 3, rel=0.01)
    assert folder.ids() == list(range(count))
    assert folder.id_batches("small") == [[0, 1]]


def test_memory_limit_counts_all_open_batches_together(target, folder):
    streams = ["first", "second", "third"]
    counts = [MEBIBYTE_OF_LINES * tenths // 10 for tenths in (3, 5, 3)]
    messages = [schema({"pad": STRING}, stream=stream) for stream in streams]
    for stream, count in zip(streams, counts, strict=True):
        messages += [padded(number, stream) for number in range(count)]
    messages += [padded(-1, stream) for stream in streams]
    target.load(messages, max_memory_mb=1)
    assert [sizes(folder, stream) for stream in streams] == [
        [counts[0] + 1],
        [counts[1], 1],
        [counts[2] + 1],
    ]


def test_default_memory_limit_is_96_mebibytes(target, folder):
    mebibyte = encode([record({"id": 1, "pad": "x" * 2**20})])
    target.load(encode([schema({"pad": STRING})]) + mebibyte * 97, "parquet", compression="zstd")
    assert [parquet_file(folder.read(key)).metadata.num_rows for key in folder.data_keys()] == [
        96,
        1,
    ]


@every_format
def test_C15_T26_timer_drains_while_the_tap_is_silent(any_target, format):
    with any_target.start(format, max_batch_age=SHORT_AGE_MINUTES) as process:
        process.send([schema(), *records(1), state(1)])
        process.wait_for_state(1)
        assert any_target.store.ids() == [1]


def test_timer_drains_every_stream_again_and_again_and_repeats_no_state(target, folder):
    with target.start(max_batch_age=SHORT_AGE_MINUTES) as process:
        process.send([schema(), schema(stream="users")])
        for number in (1, 2):
            process.send([*records(number), *records(number, stream="users"), state(number)])
            process.wait_for_state(number)
        process.let_settle()
        run = process.finish()
    assert (run.code, run.states) == (0, [1, 2])
    assert folder.id_batches() == folder.id_batches("users") == [[1], [2]]


def test_timer_drains_while_a_line_is_half_sent(target, folder):
    second = encode(records(2))
    with target.start(max_batch_age=SHORT_AGE_MINUTES) as process:
        process.send(encode([schema(), *records(1), state(1)]) + second[:20])
        process.wait_for_state(1)
        process.send(second[20:])
        process.finish().assert_succeeded()
    assert folder.id_batches() == [[1], [2]]


def test_timer_drains_while_the_tap_keeps_sending(target, folder):
    with target.start(max_batch_age=SHORT_AGE_MINUTES) as process:
        process.send([schema(), *records(0), state(0)])
        process.wait_until(lambda: process.send(records(1)) or process.states)
        assert folder.ids()[0] == 0


def test_max_batch_age_is_in_minutes(target, folder):
    with target.start(max_batch_age=1) as process:
        process.send([schema(), *records(1), state(1)])
        process.let_settle(seconds=1.5)
        assert (process.states, folder.list()) == ([], [])


def test_small_objects_do_not_wait_for_one_another(s3_target, bucket, proxy):
    proxy.hold(lambda request: request.kind == "put")
    with s3_target.start(max_batch_size=1) as process:
        process.send([schema(), *records(*range(16)), state(16)])
        process.wait_until(lambda: len(proxy.held) == 16)
        assert process.states == []

        proxy.release()
        process.wait_for_state(16)
        assert sorted(bucket.ids()) == list(range(16))
