"""STATE is printed once every record before it is durable: never sooner, and no later."""

import signal

import pytest

from tests.support.exact_json import Raw
from tests.support.formats import every_format, formats
from tests.support.messages import DATE_TIME, STRING, column, encode, record, records, schema, state
from tests.support.target import FIXED_KEYS

stop_signals = pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=repr)


def test_C6_T11_nothing_is_printed_without_a_state(target, folder):
    assert target.load([schema()]).stdout == ""
    assert folder.list() == []
    assert target.load([schema(), *records(1)]).stdout == ""


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('{"bookmarks":{"s":{"n":7}}}', id="C7-bookmarks"),
        pytest.param('{"at":1709618828.120,"big":123456789012345678901234567890}', id="T36-digits"),
        '{"z":"a b\\n","a":[1e3,true]}',
        "{}",
        "[]",
        "null",
        "0",
        '"text"',
    ],
)
def test_state_value_is_printed_bare_and_compact(target, text):
    spaced = text.replace(",", " , ").replace(":", " : ")
    assert target.load([state(Raw(spaced))]).stdout == text + "\n"


def test_state_with_nothing_pending_is_printed_at_once(target):
    with target.start() as process:
        process.send([state(1)])
        process.wait_for_state(1)
        process.send([schema(), state(2)])
        process.wait_for_state(2)
        assert process.finish().states == [1, 2]


@every_format
def test_full_batch_releases_the_newest_state_that_it_covers(any_target, format):
    store = any_target.store
    with any_target.start(format, max_batch_size=2) as process:
        process.send([schema(), *records(1), state("a"), state("b")])
        process.catch_up(store)
        assert (process.states, store.ids()) == ([], [])

        process.send([*records(2, 3), state("c")])
        process.wait_for_state("b")
        assert store.ids() == [1, 2]

        process.catch_up(store)
        assert "c" not in process.states
        run = process.finish()
    assert run.states in (["b", "c"], ["a", "b", "c"])
    assert store.ids() == [1, 2, 3]


def test_open_batch_of_another_stream_holds_state_back(target, folder):
    with target.start(max_batch_size=2) as process:
        process.send([schema(), schema(stream="users"), *records(1, stream="users")])
        process.send([*records(1, 2), state("both")])
        process.wait_until(folder.data_keys)
        process.let_settle()
        assert process.states == []

        process.send(records(2, stream="users"))
        process.wait_for_state("both")
        assert folder.ids("users") == [1, 2]


def test_later_open_batch_does_not_hold_state_back(target, folder):
    with target.start(max_batch_size=2) as process:
        process.send([schema(), schema(stream="users"), *records(1), state("first")])
        process.send([*records(1, stream="users"), *records(2)])
        process.wait_for_state("first")
        assert (folder.ids(), folder.ids("users")) == ([1, 2], [])


@pytest.mark.parametrize("slow", ["orders-part-00001", "orders-part-00002", "_rejects/"])
def test_state_waits_for_every_upload_before_it(s3_target, bucket, proxy, slow):
    proxy.hold(lambda request: slow in request.key)
    with s3_target.start(max_batch_size=1, **FIXED_KEYS) as process:
        process.send([*column(DATE_TIME, "never", None, None), state(3)])
        process.wait_until(lambda: proxy.held)
        process.let_settle()
        assert process.states == []

        proxy.release()
        process.wait_for_state(3)
        assert (bucket.ids(), bucket.rejected()) == ([1, 2, 3], [(2, "item", "never")])


def test_failure_keeps_what_is_written_and_drops_what_is_open(target, folder):
    with target.start(max_batch_size=2) as process:
        process.send([schema(), *records(1, 2), state(2)])
        process.wait_for_state(2)
        process.send([*records(3), state(3), record({"id": "four"}), *records(5), state(5)])
        run = process.wait()  # with stdin still open
    run.assert_failed_at(7, "id")
    assert (run.states, folder.id_batches()) == ([2], [[1, 2]])


@every_format
def test_batches_that_filled_before_a_bad_line_are_stored(target, folder, format):
    messages = [schema(), *records(1, 2, 3, 4, 5), state(5), b"broken", *records(6), state(6)]
    run = target.run(messages, format, max_batch_size=2)
    run.assert_failed(line=8)
    assert (run.states, folder.id_batches()) == ([], [[1, 2], [3, 4]])
    assert folder.list() == folder.data_keys()


@stop_signals
@formats("json", "parquet")
def test_signal_drains_whole_lines_and_prints_state(any_target, format, number):
    store = any_target.store
    with any_target.start(format) as process:
        process.send([schema(), *records(1, 2), state(2), *records(3)])
        process.catch_up(store)
        process.send(encode(records(4))[:-10])
        process.let_settle()
        run = process.signal(number)
    assert (run.code, run.states, store.ids()) == (128 + number, [2], [1, 2, 3])
    assert "stream 'orders': 3 records" in run.stderr


@stop_signals
def test_signal_with_nothing_pending_prints_nothing_more(target, number):
    with target.start() as process:
        process.send([state(0)])
        process.wait_for_state(0)
        run = process.signal(number)
    assert (run.code, run.states) == (128 + number, [0])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=repr)
@formats("jsonl", "parquet")
def test_signal_in_full_flow_leaves_whole_objects_that_cover_the_state(any_target, format, number):
    messages = [schema({"item": STRING})]
    for n in range(1, 4001):
        messages += [record({"id": n, "item": "x" * 1000}), state(n)]
    with any_target.start(format, max_batch_size=250) as process:
        process.send(messages[:1001])
        process.wait_for_state(500)
        process.send(messages[1001:])
        run = process.signal(number)
    ids, covered = any_target.store.ids(), run.states[-1]
    assert ids[:covered] == list(range(1, covered + 1))
    if number == signal.SIGTERM:
        assert run.code == 128 + number
        assert ids[covered:] in ([], [covered + 1])
