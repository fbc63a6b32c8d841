"""`--records`: one object for each JSON line."""

import pytest

from tests.e2e.put.runner import finish, lines, wait_until


@pytest.mark.parametrize(
    ("key", "name", "stored"),
    [
        ("d/k.txt", "n.txt", "n.txt"),
        ("d/", "n.txt", "d/n.txt"),
        ("", "n.txt", "n.txt"),
        ("d/k.txt", None, "d/k.txt"),
        ("d/k.txt", "", "d/k.txt"),
    ],
)
def test_name_replaces_the_key_or_is_appended_to_a_folder(put, config, bucket, key, name, stored):
    data = lines({"Name": name, "Value": "Köln\n"})
    run = put.configured({**config, "Key": key}, "--records", data=data)
    assert (run.code, run.stdout) == (0, data.decode())
    assert (bucket.list(), bucket.read(stored)) == ([stored], "Köln\n".encode())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b'{"Value": "x"}', "no name"),
        (b'{"Name": "../x", "Value": "x"}', "'..'"),
        (b'{"Name": "x", "Value": "x", "ContentType": "a\\r\\nb: c"}', "content type"),
        (b'{"Name": "x", "Value": 5}', "not supported"),
        (b'{"Name": "x"}', "not supported"),
        (b"[1]", "not supported"),
        (b'{"Name": "x", "Val', "not supported"),
    ],
)
def test_bad_record_fails_alone(put, bucket, url, line, words):
    first, last = lines({"Name": "a", "Value": ""}), lines({"Name": "b", "Value": ""})
    run = put("--records", f"{url}/d/", data=first + line + b"\n" + last)
    run.assert_failed(words, line=2)
    assert (run.stdout.encode(), bucket.list()) == (first + last, ["d/a", "d/b"])


def test_takes_a_byte_order_mark_line_ends_and_any_case(put, bucket, url):
    data = b'\xef\xbb\xbf{"name": "a", "value": "1"}\r\n\r\n{"NAME": "b", "Value": "2", "Id": 5}'
    put("--records", "-", url, data=data).assert_succeeded()
    assert [bucket.read("a"), bucket.read("b")] == [b"1", b"2"]


def test_each_record_writes_a_whole_object_and_the_last_wins(put, bucket, url):
    data = lines(*({"Value": str(i)} for i in range(30)))
    put("--records", f"{url}/log", data=data).assert_succeeded()
    assert bucket.read("log") == b"29"


def test_lines_are_printed_in_order_once_stored(proxied_put, proxy, bucket, url):
    records = [lines({"Name": name, "Value": name}) for name in "abc"]
    proxy.hold(lambda request: request.key == "b")
    output = proxied_put.workspace / "stdout"
    with output.open("wb") as file, proxied_put.start("--records", url, stdout=file) as process:
        process.stdin.write(b"".join(records))
        process.stdin.flush()
        wait_until(lambda: bucket.list() == ["a", "c"] and output.read_bytes())
        assert output.read_bytes() == records[0]
        proxy.release()
        wait_until(lambda: output.read_bytes() == b"".join(records))
        finish(process).assert_succeeded()


def test_content_type_comes_from_the_setting_the_record_or_the_extension(put, config, bucket):
    types = {
        "a.csv": "text/csv",
        "a.JSON": "application/json",
        "a.jsonl": "application/x-ndjson",
        "a.xml": "application/xml",
        "a.txt": "text/plain",
        "a.pdf": "application/pdf",
        "a.zip": "application/zip",
        "a.csv.gz": "application/gzip",
        "a.parquet": "application/vnd.apache.parquet",
        "a.png": "image/png",
        "a.jpg": "image/jpeg",
        "d.csv/a": "application/octet-stream",
    }
    own = {"Name": "own.csv", "Value": "", "ContentType": "text/x-own"}
    data = lines(own, *({"Name": name, "Value": ""} for name in types))
    put.configured(config, "--records", data=data).assert_succeeded()
    stored = {key: bucket.head(key)["ContentType"] for key in bucket.list()}
    assert stored == types | {"own.csv": "text/x-own"}
    put.configured({**config, "ContentType": "a/b"}, "--records", data=data).assert_succeeded()
    assert {bucket.head(key)["ContentType"] for key in bucket.list()} == {"a/b"}
