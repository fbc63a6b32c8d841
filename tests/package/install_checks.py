"""`make test-package`: installs each package as a new user would, and uses it on a bare machine.

The git URL builds the last commit from nothing, so `make test` leaves this file out.
`ARGS='-k "not git"'` skips that part.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import duckdb
import pytest

from tests.e2e.put.fake_aws import running_fake_aws
from tests.package.machine import BareMachine
from tests.support.build import ROOT
from tests.support.messages import ONE_RECORD
from tests.support.minio import Minio
from tests.support.postgres import make_certificate, running_postgres
from tests.support.stores import Folder
from tests.test_version import VERSION

ENV = (ROOT / ".cache" / "env").resolve()

# Where each family of distributions keeps its certificate authorities.
CA_FILES = {
    "debian": "/etc/ssl/certs/ca-certificates.crt",
    "redhat": "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "suse": "/etc/ssl/ca-bundle.pem",
    "variable": "/srv/company.pem",
}


def packed(pattern):
    (path,) = (ROOT / "dist").glob(f"sakia-{VERSION}-{pattern}")
    return path


def pip_install(requirement, folder):
    """Building needs the caller's conda, and its settings and caches, but not our environment."""
    environment = {name: text for name, text in os.environ.items() if not name.startswith("MAKE")}
    tools = [entry for entry in os.get_exec_path() if os.path.realpath(entry) != str(ENV / "bin")]
    environment["PATH"] = os.pathsep.join(tools)
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [folder / "bin" / "pip", "install", "--no-index", "--no-cache-dir", requirement]
    subprocess.run(pip, cwd=folder, env=environment, check=True)
    return folder


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    subprocess.run(["tar", "xf", packed("*.tar.gz")], cwd=folder, check=True)
    return folder / f"sakia-{VERSION}"


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    return pip_install(packed("*.whl"), tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="session")
def git(tmp_path_factory):
    return pip_install(f"git+{ROOT.as_uri()}", tmp_path_factory.mktemp("git"))


@pytest.fixture(params=["tarball", "wheel", "git"])
def machine(request, tmp_path):
    (tmp_path / "home").mkdir()
    return BareMachine(request.getfixturevalue(request.param), tmp_path / "home")


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def https(certificate):
    """Takes any request, and keeps a list of them."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with running_fake_aws(tls) as server:
        yield server


@pytest.fixture(scope="session")
def tls_postgres():
    with running_postgres(tls=True) as server:
        yield server


def write_pipeline(machine, query, sink):
    source = {"type": "object_store", "url": "row.json", "format": {"type": "json"}}
    transforms = [{"id": "q", "type": "sql", "query": query}]
    spec = {"source": source, "transforms": transforms, "sink": {**sink, "create": True}}
    document = {"apiVersion": "sakia/v1", "kind": "Pipeline", "metadata": {"name": "p"}}
    machine.write("row.json", '{"id": 7}')
    machine.write("pipeline.yaml", json.dumps({**document, "spec": spec}))


def ask_duckdb(path, query):
    with duckdb.connect(path, read_only=True) as database:
        return database.execute(query).fetchall()


def test_target_writes_parquet(machine):
    machine.write("t.json", '{"destination": "lake", "format": {"format_type": "parquet"}}')
    for program in (["target-s3"], ["sakia", "target"]):
        run = machine.succeed(*program, "--config", "t.json", stdin=ONE_RECORD)
        assert run.states == [{"id": 1}]
    assert Folder(machine.home / "lake").ids() == [1, 1]


def test_put_stores_in_a_bucket(machine, minio, bucket):
    machine.environment |= minio.environment()
    machine.succeed("sakia", "put", "-", f"s3://{bucket.name}/a.txt", stdin=b"hello")
    assert bucket.read("a.txt") == b"hello"


def test_run_loads_the_sample_project_once(machine):
    machine.succeed("sakia", "init")
    for _ in range(2):
        machine.succeed("sakia", "run", "pipeline.yaml")
    loaded = ask_duckdb(machine.home / "warehouse.duckdb", "SELECT id FROM shop.orders ORDER BY 1")
    assert loaded == [(1,), (3,), (4,), (5,)]


def test_log_follows_the_machine_s_time_zone(machine):
    machine.files["/etc/localtime"] = "/usr/share/zoneinfo/Asia/Kathmandu"
    machine.write("t.json", json.dumps({"destination": "lake", "format": {"format_type": "jsonl"}}))
    run = machine.succeed("target-s3", "--config", "t.json", stdin=ONE_RECORD)
    offset = datetime.fromisoformat(run.stderr[:19] + "Z") - datetime.now(UTC)
    assert abs(offset - timedelta(hours=5, minutes=45)) < timedelta(minutes=1)


def test_sql_knows_time_zones_where_the_machine_has_none(machine):
    del machine.files["/usr/share/zoneinfo"]
    query = "SELECT TIMESTAMPTZ '2027-07-01 12:00:00Z' AT TIME ZONE 'Europe/Oslo' AS t FROM input"
    write_pipeline(machine, query, {"type": "duckdb", "path": "w.duckdb", "target": "t"})
    machine.succeed("sakia", "run", "pipeline.yaml")
    assert ask_duckdb(machine.home / "w.duckdb", "FROM t") == [(datetime(2027, 7, 1, 14),)]


def reach_s3(machine, https):
    machine.environment |= Minio(https.endpoint, "key-id", "secret").environment()
    machine.run("sakia", "put", "-", "s3://lake/a")


def reach_azure(machine, https):
    account = {"ACCOUNT": "test", "KEY": "a2V5", "ENDPOINT": https.endpoint}
    machine.environment |= {f"AZURE_STORAGE_{name}": text for name, text in account.items()}
    machine.run("sakia", "put", "-", "az://lake/a")


def reach_aws_sign_in(machine, https):
    """The AWS SDK has an HTTP client of its own, which also serves SSO."""
    expiry = (datetime.now(UTC) + timedelta(hours=1)).strftime("%FT%TZ")
    keys = {"AccessKeyId": "id", "SecretAccessKey": "secret", "Token": "t", "Expiration": expiry}
    https.intercept = lambda request: (200, json.dumps(keys))
    machine.environment["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = f"{https.endpoint}/keys"
    with running_fake_aws() as store:
        machine.run("sakia", "put", "-", "s3://lake/a", "--endpoint-url", store.endpoint)


def reach_otlp(machine, https):
    write_pipeline(machine, "FROM input", {"type": "duckdb", "path": "w.duckdb", "target": "t"})
    machine.run("sakia", "run", "pipeline.yaml", "--otlp-endpoint", https.endpoint)


@pytest.mark.parametrize("family", CA_FILES)
@pytest.mark.parametrize("reach", [reach_s3, reach_azure, reach_aws_sign_in, reach_otlp])
def test_https_trusts_the_machine_s_authorities(machine, https, certificate, reach, family):
    machine.files[CA_FILES[family]] = certificate
    if family == "variable":
        machine.environment["SSL_CERT_FILE"] = CA_FILES[family]
    reach(machine, https)
    assert https.s3


@pytest.mark.parametrize("reach", [reach_s3, reach_azure, reach_aws_sign_in, reach_otlp])
def test_https_trusts_no_others(machine, https, tmp_path, reach):
    machine.files[CA_FILES["debian"]] = make_certificate(tmp_path)
    reach(machine, https)
    assert not https.s3


@pytest.mark.parametrize("place", ["/etc/ssl/certs/{hash}.0", "/etc/pki/tls/cert.pem"])
def test_postgres_trusts_the_machine_s_authorities(machine, tls_postgres, place):
    server = tls_postgres.new_database()
    machine.environment |= server.environment() | {"PGSSLROOTCERT": "system"}
    write_pipeline(machine, "FROM input", {"type": "postgres", "target": "public.t"})
    machine.run("sakia", "run", "pipeline.yaml").assert_failed("certificate verify failed")
    command = ["openssl", "x509", "-noout", "-hash", "-in", server.certificate]
    name_hash = subprocess.check_output(command, text=True).strip()
    machine.files[place.format(hash=name_hash)] = server.certificate
    machine.succeed("sakia", "run", "pipeline.yaml")
    assert server.query("SELECT id FROM t") == [(7,)]


def test_each_library_has_its_licence(machine):
    licences = machine.prefix / "share" / "sakia" / "licenses"
    listed = {line.split()[0] for line in (licences / "README").open() if "\t" in line}
    assert listed > {"libarrow", "libduckdb", "libpq", "openssl", "libstdcxx", "cli11"}
    assert all(any((licences / name).iterdir()) for name in listed)


def test_nothing_is_looked_for_on_the_machine_that_built_it(machine):
    files = [*machine.prefix.glob("libexec/sakia/*"), machine.prefix / "bin" / "sakia"]
    assert len(files) > 1
    # A header's name is only the text of an assertion, and ccache may bring another checkout's.
    opened = re.compile(rb"/\.cache/env(?!/include/)")
    assert [file.name for file in files if opened.search(file.read_bytes())] == []


def test_wheel_uninstalls_whole(tmp_path):
    folder = pip_install(packed("*.whl"), tmp_path)
    subprocess.run([folder / "bin" / "pip", "uninstall", "--yes", "sakia"], check=True)
    assert [*folder.glob("bin/sakia"), *folder.glob("libexec/sakia/*")] == []


SYSTEM_PATH = f"/usr/local/bin:{os.defpath}"


@pytest.mark.skipif(not shutil.which("c++", path=SYSTEM_PATH), reason="no system compiler")
def test_target_of_one_s_own_builds_against_the_tarball(tarball, tmp_path):
    """With the system's compiler, which sees no header or library of our environment."""
    build, home = tmp_path / "build", tmp_path / "home"
    configure = ["-S", ROOT / "examples" / "targets", "-B", build]
    configure += [f"-DCMAKE_PREFIX_PATH={tarball}"]
    for arguments in (configure, ["--build", build, "--target", "target-arrow"]):
        subprocess.run([ENV / "bin" / "cmake", *arguments], env={"PATH": SYSTEM_PATH}, check=True)
    home.mkdir()
    machine = BareMachine(tarball, home)
    machine.files |= {tarball: tarball, build: build}
    machine.write("t.json", '{"destination": "lake"}')
    run = machine.succeed(build / "target-arrow", "--config", "t.json", stdin=ONE_RECORD)
    assert run.states == [{"id": 1}]
    assert len(Folder(home / "lake").list()) == 1
