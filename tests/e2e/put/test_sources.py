"""Files, folders and pipes, the keys that they get, and what is printed."""

import json
import os
import pty
import select

import pytest

from tests.e2e.put.runner import EXISTS, MIB, PART, finish, random_bytes
from tests.support.proxy import ACCESS_DENIED
from tests.support.stores import Folder


@pytest.mark.parametrize(
    ("path", "key"),
    [("", "a.csv"), ("/", "a.csv"), ("/daily/", "daily/a.csv"), ("/daily/b c+d", "daily/b c+d")],
)
def test_stream_uses_the_key_or_appends_its_name_to_a_folder(put, bucket, url, path, key):
    put(put.file("in/a.csv"), url + path).assert_succeeded()
    put("-", url + path, "--name", "a.csv", data=b"piped").assert_succeeded()
    assert (bucket.list(), bucket.read(key)) == ([key], b"piped")


def test_empty_input_is_an_empty_object(put, bucket, url):
    put("-", f"{url}/k").assert_succeeded()
    assert bucket.read("k") == b""


def test_stdin_is_read_from_its_position(put, bucket, url):
    with (put.workspace / put.file("a", b"header;body")).open("rb", buffering=0) as file:
        file.seek(7)
        put("-", f"{url}/k", stdin=file).assert_succeeded()
    assert bucket.read("k") == b"body"


def test_folder_uploads_its_contents_and_names_what_it_skips(put, bucket, url):
    files = {f"d{i % 7}/ü {i}.txt": str(i).encode() for i in range(150)} | {".hidden": b""}
    for name, body in files.items():
        put.file(f"in/{name}", body)
    os.mkfifo(put.workspace / "in" / "pipe")
    run = put("in", f"{url}/out")
    run.assert_succeeded()
    assert "in/pipe" in run.logged("WARNING")[0]
    assert {key: bucket.read(key) for key in bucket.list()} == {
        f"out/{name}": body for name, body in files.items()
    }


def test_failed_file_is_named_and_the_others_are_stored(proxied_put, proxy, bucket, url):
    for name in "abc":
        proxied_put.file(f"in/{name}")
    (proxied_put.workspace / "in" / "broken").symlink_to("nowhere")
    proxy.fail(lambda request: request.key == "b", ACCESS_DENIED)
    run = proxied_put("in", url)
    run.assert_failed("in/b:", "s3:PutObject")
    run.assert_failed("in/broken")
    assert bucket.list() == ["a", "c"]


def test_store_that_refuses_everything_is_not_asked_for_each_file(put):
    for i in range(100):
        put.file(f"in/{i}")
    run = put("in", "s3://no-such-bucket/", "--concurrency", "2")
    run.assert_failed("not tried")
    assert len(run.logged("ERROR")) < 30


def test_local_destination(put):
    put(put.file("a.txt"), "out/new/").assert_succeeded()
    put("a.txt", "out").assert_succeeded()
    put("a.txt", f"file://{put.workspace}/out/b.txt").assert_succeeded()
    put("-", "out/b.txt", "--no-overwrite", data=b"new").assert_failed("b.txt", code=EXISTS)
    out = Folder(put.workspace / "out")
    assert (out.list(), out.read("b.txt")) == (["a.txt", "b.txt", "new/a.txt"], b"text")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "DEST"),
        (["a"], "SOURCE"),
        (["missing", "out/"], "missing"),
        (["s3://lake/a", "out/"], "not a URL"),
        (["-", "out/"], "--name"),
        (["a", "-"], "DEST"),
        (["a", "in/a", "out/k"], "slash"),
        (["a", "in", "out/"], "both be stored"),
        (["a", "out/", "--", "true"], "COMMAND"),
        (["out/k", "--"], "COMMAND"),
        (["a", "out/", "--no-overwite"], "--no-overwite"),
        (["a", "out/", "--tee", "--json"], "--tee"),
        (["a", "out/", "--part-size", "1MiB"], "--part-size"),
        (["a", "out/", "--sse", "AES256"], "sse"),
        (["a", "s3://lake/../k"], "'..'"),
        (["a", "s3:/lake/k"], "'//'"),
    ],
)
def test_wrong_usage_is_refused(put, arguments, words):
    put.file("a")
    put.file("in/a")
    put(*arguments).assert_refused(words)
    assert not (put.workspace / "out").exists()


def test_tee_passes_the_input_on(put, bucket, url):
    data = random_bytes(3 * MIB)
    run = put("-", f"{url}/k", "--tee", data=data)
    run.assert_succeeded()
    assert run.stdout.encode("latin-1") == data == bucket.read("k")


def test_tee_to_a_closed_pipe_stores_nothing(put, bucket, url):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        put("-", f"{url}/k", "--tee", data=b"text", stdout=closed).assert_failed("stdout")
    assert bucket.list() == []


def test_file_that_changes_while_it_is_read_is_not_stored(put, bucket, url):
    with put.start(put.file("a", bytes(PART)), url, "--tee") as process:
        process.stdout.read(1)
        os.truncate(put.workspace / "a", MIB)
        finish(process).assert_failed("changed while it was read")
    assert bucket.list() == []


def test_json_has_a_line_for_each_object(put, bucket, url):
    bucket.write("b", b"old")
    run = put(put.file("a.csv"), put.file("b"), url, "--json", "--no-overwrite")
    stored, refused = map(json.loads, run.stdout.splitlines())
    assert stored == {
        "status": "stored",
        "source": "a.csv",
        "url": f"{url}/a.csv",
        "bytes": 4,
        "content_type": "text/csv",
        "error": None,
    }
    assert (run.code, refused["status"], refused.keys()) == (EXISTS, "exists", stored.keys())


def test_dry_run_sends_and_runs_nothing(fake_put, aws):
    run = fake_put(fake_put.file("a.csv"), "s3://lake/d/", "--dry-run", "--create-bucket")
    assert (run.code, run.stdout) == (0, "would store a.csv as s3://lake/d/a.csv (text/csv)\n")
    fake_put("--dry-run", "s3://lake/k", "--", "touch", "ran").assert_succeeded()
    assert aws.s3 == []
    assert not (fake_put.workspace / "ran").exists()


def test_terminal_shows_progress(put):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:  # noqa: PTH123
        source = put.file("a", bytes(4 * MIB))
        # Nobody reads what --tee prints, so the run stalls after its first MiB.
        with put.start(source, "out", "--tee", stderr=terminal) as process:
            assert select.select([screen], [], [], 10)[0]
            assert b"1.0 MiB of 4.0 MiB (25%)" in screen.read(1000)
            finish(process).assert_succeeded()


def test_help_ends_with_examples(put):
    run = put("--help")
    assert run.code == 0
    assert run.stdout.rstrip().splitlines()[-1].startswith("  sakia put ")
