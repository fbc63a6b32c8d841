"""az:// on Azurite, and gs:// as far as S3 servers can stand in for Google's."""

import hashlib
import hmac
from datetime import UTC, datetime, timedelta

import pytest
from azure.storage.blob import generate_container_sas

from tests.e2e.put.runner import EXISTS, MIB, Put, random_bytes
from tests.support.azurite import ACCOUNT
from tests.support.messages import records, schema
from tests.support.target import Target


@pytest.fixture
def azure_put(tmp_path, azurite):
    return Put(tmp_path, azurite.environment())


@pytest.mark.parametrize("size", [4, 11 * MIB])
def test_blob_with_its_type_tier_and_metadata(azure_put, container, size):
    data, url = random_bytes(size), f"az://{container.name}/d/a b.csv"
    flags = ["--part-size", "5MiB", "--storage-class", "cool", "--metadata", "source=erp"]
    azure_put("-", url, *flags, "--no-overwrite", data=data).assert_succeeded()
    azure_put("-", url, "--no-overwrite").assert_failed(url, code=EXISTS)
    assert container.read("d/a b.csv") == data
    blob = container.client.get_blob_client("d/a b.csv").get_blob_properties()
    assert (blob.content_settings.content_type, blob.blob_tier) == ("text/csv", "Cool")
    assert blob.metadata["source"] == "erp"


def test_failing_command_leaves_the_old_blob(azure_put, container):
    container.write("k", b"old")
    command = ["sh", "-c", "head -c 7000000 /dev/zero; exit 1"]
    run = azure_put(f"az://{container.name}/k", "--part-size", "5MiB", "--", *command)
    run.assert_failed("status 1")
    assert container.read("k") == b"old"


def test_container_is_created_only_on_request(azure_put, container):
    container.client.delete_container()
    url = f"az://{container.name}/k"
    azure_put("-", url).assert_failed(container.name, "does not exist")
    azure_put("-", url, "--create-bucket").assert_succeeded()
    assert container.list() == ["k"]


def test_account_key_and_sas_token(tmp_path, azurite, container):
    def run(key, **secret):
        account = {"AZURE_STORAGE_ACCOUNT": ACCOUNT, "AZURE_STORAGE_ENDPOINT": azurite.endpoint}
        return Put(tmp_path, account | secret)("-", f"az://{container.name}/{key}")

    expiry = datetime.now(UTC) + timedelta(hours=1)
    sas = generate_container_sas(ACCOUNT, container.name, azurite.key, None, "cw", expiry)
    run("by-key", AZURE_STORAGE_KEY=azurite.key).assert_succeeded()
    run("by-sas", AZURE_STORAGE_SAS_TOKEN=sas).assert_succeeded()
    denied = run("denied", AZURE_STORAGE_KEY="aHVudGVyMg==")
    denied.assert_failed("access is denied")
    assert "aHVudGVyMg" not in denied.stderr
    assert container.list() == ["by-key", "by-sas"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--metadata", "a-b=1"], "'a-b'"),
        (["--storage-class", "GLACIER"], "Cool"),
        (["--sse", "AES256"], "sse"),
    ],
)
def test_what_azure_cannot_do_is_refused(azure_put, flags, words):
    azure_put("-", "az://lake/k", *flags).assert_refused(words)


def test_azure_needs_an_account(tmp_path):
    Put(tmp_path, {})("-", "az://lake/k").assert_refused("AZURE_STORAGE_ACCOUNT")


def test_target_writes_to_azure(tmp_path, azurite, container):
    target = Target(tmp_path, container)
    target.environment |= azurite.environment()
    target.run([schema(), *records(1, 2, 3)]).assert_succeeded()
    assert len(container.rows()) == 3


def test_google_takes_hmac_keys_and_parts(put, minio, bucket):
    put.forget_keys()
    put.environment |= {
        "GS_ACCESS_KEY_ID": minio.access_key,
        "GS_SECRET_ACCESS_KEY": minio.secret_key,
        "GS_ENDPOINT_URL": minio.endpoint,
    }
    data = random_bytes(6 * MIB)
    put("-", f"gs://{bucket.name}/k", "--part-size", "5MiB", data=data).assert_succeeded()
    assert bucket.read("k") == data


def test_google_gets_no_conditional_write_in_parts(fake_put, aws):
    flags = ["--no-overwrite", "--endpoint-url", aws.endpoint, "--part-size", "5MiB"]
    run = fake_put("-", "gs://lake/k", *flags, data=bytes(6 * MIB))
    run.assert_refused("nothing was written", "--part-size")
    assert [request.method for request in aws.s3] == ["HEAD"]


def test_conditional_write_to_google_is_all_in_its_own_terms(fake_put, aws):
    # Every name under .localhost is loopback.
    endpoint = f"http://storage.googleapis.com.localhost:{aws.server_port}"
    flags = ["--no-overwrite", "--storage-class", "nearline", "--metadata", "a=1  2"]
    fake_put("-", "gs://lake/a b", "--endpoint-url", endpoint, *flags).assert_succeeded()
    headers = {name.lower(): value for name, value in aws.s3[-1].headers.items()}
    assert headers["x-goog-if-generation-match"] == "0"
    assert headers["x-goog-storage-class"] == "NEARLINE"
    assert not [name for name in headers if name.startswith(("x-amz", "if-"))]

    names = sorted(name for name in headers if name.startswith(("x-goog", "host", "content-")))
    names.remove("content-length")
    fields = [f"{name}:{' '.join(headers[name].split())}" for name in names]
    request = "\n".join(
        ["PUT", "/lake/a%20b", "", *fields, "", ";".join(names), "UNSIGNED-PAYLOAD"]
    )
    scope = [headers["x-goog-date"][:8], "auto", "storage", "goog4_request"]
    digest = hashlib.sha256(request.encode()).hexdigest()
    text = "\n".join(["GOOG4-HMAC-SHA256", headers["x-goog-date"], "/".join(scope), digest])
    key = b"GOOG4inherited-secret"
    for part in [*scope, text]:
        key = hmac.digest(key, part.encode(), "sha256")
    assert headers["authorization"] == (
        f"GOOG4-HMAC-SHA256 Credential=inherited/{'/'.join(scope)}, "
        f"SignedHeaders={';'.join(names)}, Signature={key.hex()}"
    )
