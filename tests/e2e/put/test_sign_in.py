"""Keys, the default chain and roles; and the certificates that are trusted."""

import ssl
import subprocess
import time
from datetime import timedelta

import pytest

from tests.e2e.put.fake_aws import error, running_fake_aws
from tests.e2e.put.runner import MIB, Put, finish, wait_until
from tests.support.messages import records, schema
from tests.support.minio import Minio

ROLE = "arn:aws:iam::123456789012:role/writer"
BASE = {"Region": "eu-central-1", "BucketName": "lake", "Key": "k"}
OWN_KEYS = {"AccessKeyId": "own", "SecretAccessKey": "=Secrets.AwsSecretKey"}


def test_secret_and_session_token_are_accepted_by_minio(put, minio, config, bucket):
    keys = minio.client("sts").assume_role(RoleArn=ROLE, RoleSessionName="test")["Credentials"]
    put.forget_keys()
    put.environment["AwsSecretKey"] = keys["SecretAccessKey"]
    config |= OWN_KEYS | {"AccessKeyId": keys["AccessKeyId"], "Key": "k"}
    put.configured(config, "-").assert_failed("HTTP 403")
    put.configured(config | {"SessionToken": keys["SessionToken"]}, "-").assert_succeeded()
    assert bucket.list() == ["k"]


def test_role_from_minio_which_checks_signatures(put, bucket, url):
    put("-", f"{url}/k", "--role-arn", ROLE, data=b"text").assert_succeeded()
    assert bucket.read("k") == b"text"
    put.environment["AWS_SECRET_ACCESS_KEY"] = "wrong-secret"
    put("-", f"{url}/k", "--role-arn", ROLE).assert_failed("cannot assume the role", ROLE)


def test_role_from_moto(fake_put, aws, moto):
    flags = ["--role-arn", ROLE, "--external-id", "tenant", "--sts-endpoint-url", moto.endpoint]
    fake_put("-", "s3://lake/k", *flags).assert_succeeded()
    assert aws.s3[0].scope[0].startswith("ASIA")


@pytest.mark.parametrize(("mode", "signer"), [(0, "own"), ("DefaultChain", "inherited")])
def test_mode_picks_the_keys(fake_put, aws, mode, signer):
    fake_put.environment["AwsSecretKey"] = "own-secret"
    config = BASE | OWN_KEYS | {"Authentication": mode, "RoleArn": ROLE}
    fake_put.configured(config, "-").assert_succeeded()
    assert (aws.s3[0].scope, aws.sts) == ((signer, "eu-central-1", "s3"), [])


@pytest.mark.parametrize(("keys", "caller"), [(OWN_KEYS, "own"), ({}, "inherited")])
def test_role_is_assumed_with_the_given_key_or_the_default_chain(fake_put, aws, keys, caller):
    fake_put.environment["AwsSecretKey"] = "own-secret"
    with running_fake_aws() as sts:
        role = {"RoleArn": ROLE, "ExternalId": "a&b=c", "StsServiceUrl": sts.endpoint}
        fake_put.configured(BASE | keys | role | {"Authentication": 2}, "-").assert_succeeded()
    (request,) = sts.sts
    assert request.scope == (caller, "eu-central-1", "sts")
    assert (request.form["RoleArn"], request.form["ExternalId"]) == (ROLE, "a&b=c")
    assert (aws.s3[0].scope[0], aws.s3[0].headers["x-amz-security-token"]) == ("role-1", "token-1")


def test_profile_roles_form_a_chain(fake_put, aws):
    profiles = f"""
[profile base]
aws_access_key_id = base
aws_secret_access_key = base-secret
[profile first]
role_arn = {ROLE}1
source_profile = base
[profile second]
role_arn = {ROLE}2
source_profile = first
external_id = tenant
[profile circle]
role_arn = {ROLE}
source_profile = circle
"""
    fake_put.environment["AWS_CONFIG_FILE"] = fake_put.file("profiles", profiles.encode())
    fake_put("-", "s3://lake/k", "--profile", "second").assert_succeeded()
    asked = [(r.scope[0], r.form["RoleArn"], r.form.get("ExternalId")) for r in aws.sts]
    assert asked == [("base", f"{ROLE}1", None), ("role-1", f"{ROLE}2", "tenant")]
    assert aws.s3[0].scope[0] == "role-2"
    fake_put("-", "s3://lake/k", "--profile", "circle").assert_refused("in a circle")


def test_many_objects_share_one_role_session(fake_put, aws):
    files = [fake_put.file(name) for name in "abcd"]
    fake_put(*files, "s3://lake", "--role-arn", ROLE).assert_succeeded()
    assert (len(aws.sts), len(aws.s3)) == (1, 4)


@pytest.mark.parametrize(("sts_is_down", "last_signer"), [(False, "role-2"), (True, "role-1")])
def test_role_is_renewed_during_an_upload(fake_put, aws, sts_is_down, last_signer):
    aws.key_lifetime = timedelta(seconds=3)
    with fake_put.start("-", "s3://lake/k", "--role-arn", ROLE, "--part-size", "5MiB") as process:
        process.stdin.write(bytes(7 * MIB))
        wait_until(lambda: aws.s3)
        aws.intercept = lambda r: sts_is_down and r.path == "/" and error(503, "Unavailable")
        time.sleep(1.5)
        finish(process).assert_succeeded()
    assert (aws.s3[0].scope[0], aws.s3[-1].scope[0], len(aws.sts)) == ("role-1", last_signer, 2)


def test_keys_that_the_store_calls_expired_are_replaced(fake_put, aws):
    aws.intercept = lambda request: request.scope[0] == "role-1" and error(400, "ExpiredToken")
    fake_put("-", "s3://lake/k", "--role-arn", ROLE).assert_succeeded()
    assert [request.scope[0] for request in aws.s3] == ["role-1", "role-2"]


def test_denied_role_never_falls_back_to_the_callers_keys(fake_put, aws):
    aws.intercept = lambda request: error(403, "AccessDenied")
    fake_put("-", "s3://lake/k", "--role-arn", ROLE).assert_failed(ROLE, "AccessDenied")
    assert aws.s3 == []


def test_target_assumes_a_role_and_passes_on_its_store_settings(s3_target, bucket, aws):
    s3_target.environment["AWS_ENDPOINT_URL"] = bucket.endpoint = aws.endpoint
    settings = {
        "cloud_provider": bucket.cloud_provider(aws_role_arn=ROLE, aws_external_id="tenant"),
        "storage_class": "STANDARD_IA",
        "metadata": {"source": "erp"},
        "sse": "aws:kms",
        "sse_kms_key_id": "alias/a",
        "checksum": "crc32c",
        "create_bucket": True,
    }
    s3_target.run([schema(), *records(1)], **settings).assert_succeeded()
    look, creation, write = aws.s3
    assert (look.method, creation.path) == ("HEAD", f"/{bucket.name}/")
    assert (write.scope[0], aws.sts[0].form["ExternalId"]) == ("role-1", "tenant")
    assert write.headers["x-amz-storage-class"] == "STANDARD_IA"
    assert write.headers["x-amz-meta-source"] == "erp"
    assert write.headers["x-amz-server-side-encryption-aws-kms-key-id"] == "alias/a"
    assert "x-amz-checksum-crc32c" in write.headers
    s3_target.run([], storage_class="FROZEN").assert_refused("storage_class")


@pytest.fixture
def tls(tmp_path):
    """For a server whose authority is in ca.pem."""
    command = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out ca.pem -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    return tls


def test_azure_refuses_an_untrusted_certificate_at_once(tmp_path, tls):
    with running_fake_aws(tls) as server:
        account = {"ACCOUNT": "test", "KEY": "a2V5", "ENDPOINT": server.endpoint}
        put = Put(tmp_path, {f"AZURE_STORAGE_{name}": text for name, text in account.items()})
        server.intercept = lambda request: error(403, "AuthenticationFailed")
        put(put.file("a"), "az://lake").assert_failed("cannot verify", "SSL_CERT_FILE")
        put.environment["SSL_CERT_FILE"] = "ca.pem"
        put("a", "az://lake").assert_failed("access is denied")


@pytest.mark.parametrize("variable", ["AWS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_only_a_trusted_certificate_for_the_host_is_accepted(tmp_path, tls, variable):
    with running_fake_aws(tls) as aws:
        put = Put(tmp_path, Minio(aws.endpoint, "key-id", "secret").environment())
        files = [put.file(name) for name in "abc"]
        put(*files, "s3://lake").assert_failed("cannot verify the certificate")
        put.environment[variable] = "ca.pem"
        other_name = f"https://localhost:{aws.server_port}"
        put("a", "s3://lake", "--endpoint-url", other_name).assert_failed("cannot verify")
        assert aws.s3 == []
        put(*files, "s3://lake").assert_succeeded()
        assert len(aws.s3) == 3
