"""Long streams, and the promise that an object is whole or absent."""

import hashlib
import signal
import sys
from pathlib import Path

import pytest

from tests.e2e.put.runner import EXISTS, MIB, PART, finish, random_bytes, wait_until
from tests.support.proxy import ACCESS_DENIED, ERROR_UNDER_200, SLOW_DOWN, WRITES
from tests.support.relay import DROP_REPLY
from tests.support.target import TEMPORARY_FAILURE

SMALL_PARTS = ("--part-size", "5MiB")


def assert_nothing_left(bucket):
    assert (bucket.list(), bucket.open_uploads()) == ([], [])


def test_16_mib_go_in_one_request(proxied_put, proxy, url):
    proxied_put("-", f"{url}/k", data=bytes(PART)).assert_succeeded()
    assert [(request.kind, request.size) for request in proxy.requests] == [("put", PART)]


@pytest.mark.parametrize("checksum", ["md5", "crc32c"])
def test_one_byte_more_goes_in_parts_with_only_the_right_to_put(
    proxied_put, proxy, bucket, url, checksum
):
    proxy.fail(lambda request: request.kind not in WRITES, ACCESS_DENIED)
    data = random_bytes(PART + 1)
    flags = ["--metadata", "Source=a=b", "--storage-class", "8", "--checksum", checksum]
    proxied_put(*flags, "-", f"{url}/k.csv", data=data).assert_succeeded()
    assert sorted(r.size for r in proxy.requests if r.kind == "part") == [1, PART]
    assert bucket.read("k.csv") == data
    head = bucket.head("k.csv")
    assert (head["ContentType"], head["StorageClass"]) == ("text/csv", "REDUCED_REDUNDANCY")
    assert head["Metadata"]["source"] == "a=b"


def test_parts_go_several_at_a_time_while_the_pipe_is_open(proxied_put, proxy, bucket, url):
    proxy.hold(lambda request: request.kind == "part")
    data = random_bytes(17 * MIB)
    with proxied_put.start("-", f"{url}/k", *SMALL_PARTS) as process:
        process.stdin.write(data)
        wait_until(lambda: len(proxy.held) == 3)
        proxy.release()
        finish(process).assert_succeeded()
    assert bucket.read("k") == data


def test_failed_part_aborts(proxied_put, proxy, bucket, url):
    proxy.fail(lambda request: request.part_number == 2, ACCESS_DENIED)
    proxied_put("-", f"{url}/k", *SMALL_PARTS, data=bytes(11 * MIB)).assert_failed("AccessDenied")
    assert_nothing_left(bucket)


def test_error_under_status_200_is_retried_and_then_aborts(proxied_put, proxy, bucket, url):
    proxied_put.environment["AWS_MAX_ATTEMPTS"] = "2"
    proxy.fail(lambda request: request.kind == "complete", ERROR_UNDER_200)
    run = proxied_put("-", f"{url}/k", data=bytes(17 * MIB))
    run.assert_failed("InternalError", code=TEMPORARY_FAILURE)
    assert len(proxy.faulted) == 2
    assert_nothing_left(bucket)


@pytest.mark.parametrize("may_look", [True, False])
@pytest.mark.parametrize("size", [3, 17 * MIB])
def test_existing_object_stays(proxied_put, proxy, config, bucket, size, may_look):
    bucket.write("k", b"old")
    proxy.fail(lambda request: request.kind == "head" and not may_look, ACCESS_DENIED)
    config |= {"Key": "k", "Overwrite": False, "ServiceUrl": proxy.endpoint}
    proxied_put.configured(config, "-", data=bytes(size)).assert_failed("412", code=EXISTS)
    assert (bucket.read("k"), bucket.open_uploads()) == (b"old", [])
    assert any(request.kind in WRITES for request in proxy.requests) != may_look


def test_own_object_is_no_conflict_after_a_lost_reply(proxied_put, proxy, bucket, url):
    proxy.fail(lambda request: request.kind == "put", DROP_REPLY, times=1)
    proxied_put("-", f"{url}/k", "--no-overwrite", data=b"new").assert_succeeded()
    assert bucket.read("k") == b"new"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_signal_aborts_even_if_the_pipe_ends_with_it(put, bucket, url, stop):
    with put.start("-", f"{url}/k", *SMALL_PARTS) as process:
        process.stdin.write(bytes(7 * MIB))
        wait_until(bucket.open_uploads)
        process.send_signal(stop)
        finish(process).assert_failed("signal", code=128 + stop)
    assert_nothing_left(bucket)


def test_signal_ends_the_retries(proxied_put, proxy, bucket, url):
    proxy.fail(lambda request: request.kind == "part", SLOW_DOWN)
    with proxied_put.start(proxied_put.file("a", bytes(6 * MIB)), url, *SMALL_PARTS) as process:
        wait_until(lambda: proxy.faulted)
        process.terminate()
        assert process.wait(10) == 128 + signal.SIGTERM
    assert_nothing_left(bucket)


def test_command_output_is_stored(put, bucket, url):
    put(f"{url}/k", "--", "echo", "--json", "--", "a b").assert_succeeded()
    assert bucket.read("k") == b"--json -- a b\n"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["sh", "-c", "head -c 7000000 /dev/zero; exit 4"], "status 4"),
        (["sh", "-c", "echo half; exec >&-; sleep 0.1; exit 1"], "status 1"),
        (["sh", "-c", "echo half; kill $$"], "signal 15"),
        (["no-such-program"], "no-such-program"),
    ],
)
def test_failing_command_stores_nothing(put, bucket, url, command, words):
    put(f"{url}/k", *SMALL_PARTS, "--", *command).assert_failed(words)
    assert_nothing_left(bucket)


@pytest.mark.load
def test_6_gib_pipe_takes_under_200_mib(put, bucket, url):
    block, sent = random_bytes(MIB), hashlib.sha256()
    with put.start("-", f"{url}/k") as process:
        for number in range(6 * 1024):
            piece = number.to_bytes(4) + block[4:]
            sent.update(piece)
            process.stdin.write(piece)
        status = Path(f"/proc/{process.pid}/status").read_text()
        finish(process).assert_succeeded()
    peak_mib = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(f"peak: {peak_mib:.0f} MiB", file=sys.stderr)
    assert peak_mib < 200
    stored = hashlib.sha256()
    for piece in bucket.client.get_object(Bucket=bucket.name, Key="k")["Body"].iter_chunks(MIB):
        stored.update(piece)
    assert stored.digest() == sent.digest()


@pytest.mark.load
def test_pipe_stops_at_10_000_parts(fake_put, aws):
    zeros = ["head", "-c", str(10_001 * 5 * MIB), "/dev/zero"]
    run = fake_put("s3://lake/k", *SMALL_PARTS, "--checksum", "crc32c", "--", *zeros)
    run.assert_failed("10000 parts", "--part-size")
    assert aws.s3[-1].method == "DELETE"
