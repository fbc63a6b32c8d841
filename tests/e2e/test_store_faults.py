"""A store that refuses, throttles or hangs up: the object is whole or absent, and STATE is true."""

import signal
import socket

import pytest

from tests.support.formats import every_format, formats
from tests.support.messages import (
    DATE_TIME,
    ONE_RECORD,
    column,
    multipart_input,
    records,
    schema,
    state,
)
from tests.support.minio import LOOPBACK
from tests.support.model import assert_stored
from tests.support.proxy import ACCESS_DENIED, ERROR_UNDER_200, SLOW_DOWN, WRITES
from tests.support.relay import DROP_REPLY, DROP_REQUEST
from tests.support.target import FAILED, FIXED_KEYS, TEMPORARY_FAILURE

STEPS = {
    "create": lambda request: request.kind == "create",
    "second part": lambda request: request.part_number == 2,
    "complete": lambda request: request.kind == "complete",
}


def is_write(request):
    return request.kind in WRITES


@pytest.fixture
def impatient_target(s3_target):
    """Gives up after two attempts."""
    s3_target.environment["AWS_MAX_ATTEMPTS"] = "2"
    return s3_target


def assert_left_nothing(run, bucket):
    assert (run.stdout, bucket.list(), bucket.open_uploads()) == ("", [], [])


@every_format
def test_T1_refused_object_fails_at_once_without_state(s3_target, bucket, proxy, format):
    proxy.fail(is_write, ACCESS_DENIED)
    run = s3_target.run(ONE_RECORD, format, **FIXED_KEYS)
    run.assert_failed("orders/orders-part-00001")
    assert len(proxy.faulted) == 1
    assert_left_nothing(run, bucket)


@formats("jsonl", "parquet")
@pytest.mark.parametrize("step", STEPS)
def test_T1_refused_step_of_an_upload_fails_and_aborts_it(s3_target, bucket, proxy, format, step):
    proxy.fail(STEPS[step], ACCESS_DENIED)
    run = s3_target.run(multipart_input(), format, compression="none")
    run.assert_failed("orders")
    assert proxy.faulted
    assert_left_nothing(run, bucket)


@pytest.mark.parametrize(
    ("step", "fault"),
    [("second part", SLOW_DOWN), ("complete", SLOW_DOWN), ("complete", ERROR_UNDER_200)],
    ids=str,
)
def test_T1_lasting_fault_in_an_upload_aborts_it(impatient_target, bucket, proxy, step, fault):
    proxy.fail(STEPS[step], fault)
    run = impatient_target.run(multipart_input(), compression="none")
    run.assert_failed("orders", code=TEMPORARY_FAILURE)
    assert len(proxy.faulted) == 2
    assert_left_nothing(run, bucket)


@pytest.mark.parametrize("fault", [SLOW_DOWN, DROP_REQUEST], ids=str)
def test_lasting_fault_is_a_temporary_failure(impatient_target, bucket, proxy, fault):
    proxy.fail(is_write, fault)
    run = impatient_target.run(ONE_RECORD)
    run.assert_failed("orders", code=TEMPORARY_FAILURE)
    assert_left_nothing(run, bucket)


def test_store_that_is_down_is_a_temporary_failure(impatient_target, bucket):
    with socket.socket() as not_listening:
        not_listening.bind((LOOPBACK, 0))
        bucket.endpoint = f"http://{LOOPBACK}:{not_listening.getsockname()[1]}"
        run = impatient_target.run(ONE_RECORD)
    run.assert_failed(code=TEMPORARY_FAILURE)
    assert run.stdout == ""


@pytest.mark.parametrize("fault", [SLOW_DOWN, DROP_REQUEST, DROP_REPLY], ids=str)
def test_passing_fault_changes_nothing(s3_target, bucket, proxy, fault):
    proxy.fail(is_write, fault, times=2)
    messages = [schema(), *records(1, 2, 3), state(3)]
    run = s3_target.load(messages, max_batch_size=2)
    assert len(proxy.faulted) == 2
    assert_stored(bucket, run, messages, "jsonl", max_batch_size=2)


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ("create", SLOW_DOWN),
        ("second part", SLOW_DOWN),
        ("second part", DROP_REPLY),
        ("complete", SLOW_DOWN),
        ("complete", ERROR_UNDER_200),
        ("complete", DROP_REPLY),
    ],
    ids=str,
)
def test_passing_fault_in_an_upload_changes_nothing(s3_target, bucket, proxy, step, fault):
    proxy.fail(STEPS[step], fault, times=1)
    run = s3_target.load(multipart_input(), compression="none")
    assert proxy.faulted
    assert_stored(bucket, run, multipart_input(), "jsonl")
    assert bucket.open_uploads() == []


def test_refused_batch_holds_back_every_later_state(s3_target, bucket, proxy):
    proxy.fail(lambda request: "part-00002" in request.key, ACCESS_DENIED)
    with s3_target.start(max_batch_size=1) as process:
        process.send([schema(), *records(1), state(1)])
        process.wait_for_state(1)
        process.send([*records(2), state(2), *records(3), state(3)])
        run = process.wait()  # with stdin still open
    run.assert_failed("part-00002")
    assert run.states == [1]
    assert bucket.ids() in ([1], [1, 3])


def test_refused_rejects_object_fails_without_state(s3_target, proxy):
    proxy.fail(lambda request: "_rejects/" in request.key, ACCESS_DENIED)
    run = s3_target.run([*column(DATE_TIME, "never"), state(1)])
    run.assert_failed("_rejects/")
    assert run.stdout == ""


def test_permission_to_put_objects_is_enough(s3_target, bucket, proxy):
    proxy.fail(lambda request: not is_write(request), ACCESS_DENIED)
    s3_target.load(column(DATE_TIME, "never"), prefix="small")
    s3_target.load(multipart_input(), prefix="large", compression="none")
    assert (len(bucket.ids("small")), len(bucket.ids("large"))) == (1, 1000)
    assert len(bucket.rejects()) == 1


def test_kill_in_mid_upload_leaves_no_object(s3_target, bucket, proxy):
    proxy.hold(STEPS["second part"])
    with s3_target.start(compression="none", max_batch_size=1000) as process:
        process.send(multipart_input())
        process.wait_until(lambda: proxy.held)
        run = process.signal(signal.SIGKILL)
    assert (run.stdout, bucket.list()) == ("", [])


@pytest.mark.parametrize("ending", ["bad line", "signal"])
def test_unfinished_upload_to_a_raw_stream_name_is_aborted(s3_target, bucket, proxy, ending):
    with s3_target.start(use_raw_stream_name=True, max_batch_size=50) as process:
        process.send(multipart_input())
        process.wait_until(lambda: any(request.kind == "part" for request in proxy.requests))
        if ending == "signal":
            run = process.signal(signal.SIGTERM)
        else:
            process.send([b"broken"])
            run = process.finish()
    assert run.code == (128 + signal.SIGTERM if ending == "signal" else FAILED)
    assert_left_nothing(run, bucket)
