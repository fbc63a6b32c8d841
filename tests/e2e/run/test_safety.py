"""For all three commands: text stays text, secrets stay secret, and certificates are verified."""

import re
import ssl
from pathlib import Path

import duckdb
import pytest

from tests.e2e.put.fake_aws import error, running_fake_aws
from tests.support.loader import DOCUMENT, Loader, numbered, wait_until
from tests.support.messages import ONE_RECORD, encode, record, schema
from tests.support.minio import Minio
from tests.support.postgres import make_certificate

SECRET = "aHVudGVyMg"
TERMINAL = {"type": "terminal"}


def objects_at(url):
    return {"type": "object_store", "url": url, "format": {"type": "ndjson"}}


def target_command(loader, url, **settings):
    config = {"destination": url, "format": {"format_type": "jsonl"}, **settings}
    messages = loader.write("messages", encode(ONE_RECORD))
    return "target", "--config", loader.write("target.json", config), "--input", messages


# The arguments with which each command reaches the store at a URL.
COMMANDS = {
    "target": target_command,
    "put": lambda loader, url: ("put", "in/a.ndjson", url),
    "source": lambda loader, url: ("run", loader.document(source={"url": url}, sink=TERMINAL)),
    "sink": lambda loader, url: ("run", loader.document(sink=objects_at(url))),
}
every_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
every_cloud = pytest.mark.parametrize("url", ["s3://lake/a/", "az://lake/a/"])


def loader_for(workspace, endpoint):
    """Has an object, logs all that it can, and finds both clouds at `endpoint`."""
    loader = Loader(workspace)
    loader.put("a.ndjson", numbered(0, 1))
    loader.environment |= Minio(endpoint, "key-id", SECRET).environment() | {
        "AWS_SESSION_TOKEN": SECRET,
        "AZURE_STORAGE_ACCOUNT": "shop",
        "AZURE_STORAGE_ENDPOINT": f"{endpoint}/shop",
        "AZURE_STORAGE_SAS_TOKEN": f"sv=2024-08-04&sig={SECRET}",
        "LOGLEVEL": "debug",
    }
    return loader


@pytest.fixture
def stranger(tmp_path):
    """A server whose certificate no authority has signed."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(make_certificate(tmp_path), tmp_path / "server.key")
    with running_fake_aws(tls) as server:
        yield server


@every_command
@every_cloud
def test_nothing_is_sent_to_an_untrusted_store(tmp_path, stranger, command, url):
    loader = loader_for(tmp_path, stranger.endpoint)
    run = loader.sakia(*command(loader, url))
    run.assert_failed("cannot verify the certificate")
    assert stranger.s3 == []
    assert SECRET not in run.stdout + run.stderr


def test_nothing_is_sent_to_an_untrusted_collector(tmp_path, stranger):
    loader = loader_for(tmp_path, stranger.endpoint)
    loader.document(sink=TERMINAL)
    run = loader.load("--otlp-endpoint", stranger.endpoint.replace("//", f"//user:{SECRET}@"))
    assert "certificate" in run.stderr
    assert stranger.s3 == []
    assert SECRET not in run.stdout + run.stderr


@every_command
@every_cloud
def test_no_secret_is_in_the_process_list_or_in_the_report_of_a_refusal(tmp_path, command, url):
    with running_fake_aws() as server:
        loader = loader_for(tmp_path, server.endpoint)
        started, command_lines = [], []

        def refuse(_request):
            wait_until(lambda: started)
            command_lines.append(Path(f"/proc/{started[0]}/cmdline").read_text())
            return error(403, "AccessDenied")

        server.intercept = refuse
        with loader.start(*command(loader, url)) as running:
            started.append(running.child.pid)
            run = running.wait()
    run.assert_failed("denied")
    assert "sakia" in command_lines[0]
    assert SECRET not in run.stdout + run.stderr + "".join(command_lines)


@pytest.mark.parametrize("command", ["target", "put", "run"])
def test_no_flag_takes_a_secret(offline, command):
    flags = re.findall(r"--[\w-]+", offline.sakia(command, "--help").stdout)
    assert "--help" in flags
    assert [flag for flag in flags if re.search("secret|password|token|access|dsn", flag)] == []


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_explain_prints_nothing_of_the_environment(tmp_path, flags):
    loader = loader_for(tmp_path, "http://127.0.0.1:9")
    loader.environment |= {"PRAMEN_POSTGRES_DSN": f"password={SECRET}", "PGPASSWORD": SECRET}
    table = {"id": "a", "type": "postgres", "target": "a.b"}
    loader.document(sinks=[table, {"id": "b", **objects_at("az://lake/")}])
    run = loader.sakia("explain", DOCUMENT, *flags)
    run.assert_succeeded()
    assert "az://lake/" in run.stdout
    assert SECRET not in run.stdout + run.stderr


@every_cloud
@pytest.mark.parametrize(("name", "value"), [("a", "1\r\nx-added: 1"), ("x-added: 1\r\nb", "1")])
def test_metadata_adds_no_header(tmp_path, url, name, value):
    with running_fake_aws() as server:
        loader = loader_for(tmp_path, server.endpoint)
        loader.sakia(*target_command(loader, url, metadata={name: value})).assert_refused("etadata")
        loader.sakia("put", "in/a.ndjson", url, "--metadata", f"{name}={value}").assert_refused()
        assert server.s3 == []


def test_a_name_adds_no_line_to_the_log_and_no_header_to_a_request(s3_target, bucket):
    name = "a\r\nx-added: 1\x1b[2J?b=%41#"
    run = s3_target.load([schema(stream=name), record({"id": 1, name: 2}, stream=name)])
    assert all(re.match(r"\d{4}-\d\d-\d\d ", line) for line in run.stderr.splitlines())
    assert "\x1b" not in run.stderr
    pages = bucket.client.list_objects_v2(Bucket=bucket.name, Prefix=f"{name}/")
    assert pages["KeyCount"] == 1


@pytest.mark.parametrize("mode", ["append", "upsert", "overwrite"])
def test_names_with_quotes_and_semicolons_stay_names_in_duckdb(offline, mode):
    folder, table, ledger = 'S"; DROP TABLE kept; --', "t'); -- {} $1 \\", 'l"; é\n'
    key, value, added = 'k"; DROP TABLE kept; --', "v', %s\n{0}", "a\"'; b"
    file = "it's; a.duckdb"
    with duckdb.connect(offline.workspace / file) as connection:
        connection.execute("CREATE TABLE kept (id INT)")
    sink = {"type": "duckdb", "path": file, "target": f"{folder}.{table}", "addColumns": True}
    sink |= {"mode": mode} | ({"keys": [key], "orderBy": value} if mode == "upsert" else {})
    offline.document("FROM input", sink=sink, runtime={"checkpoint": {"table": ledger}})
    offline.put("a\"',;{}\\ $1.ndjson", [{key: 1, value: "'); --"}])
    offline.load()
    offline.put("NULL.ndjson", [{key: 2, value: "?", added: {key: True}}])
    offline.load()
    with duckdb.connect(offline.workspace / file) as connection:
        tables = connection.execute("SELECT table_name FROM duckdb_tables()").fetchall()
        assert sorted(tables) == [("kept",), (ledger,), (table,)]
        rows = connection.sql(f'FROM "{folder.replace('"', '""')}"."{table}" ORDER BY 1')
        assert rows.columns == [key, value, added]
        assert [row[:2] for row in rows.fetchall()] == [(1, "'); --"), (2, "?")]


def test_a_key_of_the_source_cannot_lead_an_object_sink_out_of_its_folder(tmp_path):
    listing = (
        "<ListBucketResult><IsTruncated>false</IsTruncated><Contents>"
        "<Key>in/a/../../../left.ndjson</Key><Size>9</Size><ETag>&quot;1&quot;</ETag>"
        "<LastModified>2024-01-01T00:00:00.000Z</LastModified></Contents></ListBucketResult>"
    )
    with running_fake_aws() as server:
        server.intercept = lambda seen: (200, listing if "list-type" in seen.path else '{"id":1}\n')
        loader = loader_for(tmp_path / "work", server.endpoint)
        loader.document(
            version="pramen.dev/v1alpha1",  # which does not skip names that start with a dot
            source={"url": "s3://lake/in/", "recursive": True},
            sink=objects_at("out/"),
            runtime={"checkpoint": True},
        )
        loader.run().assert_failed("'..'")
    assert list(tmp_path.rglob("left*")) == []


def test_a_query_reads_no_file(offline):
    offline.put("a.ndjson", numbered(0, 1))
    offline.write("kept.txt", SECRET)
    offline.document("SELECT content FROM input, read_text('kept.txt')", sink=TERMINAL)
    run = offline.run()
    assert run.code != 0
    assert SECRET not in run.stdout
