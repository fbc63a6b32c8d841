"""The writer configuration, and what is stored with an object."""

import uuid

import pytest
from botocore.exceptions import ClientError

from tests.e2e.put.fake_aws import error
from tests.e2e.put.runner import Put, lines
from tests.support.stores import Bucket

CLASSES = [
    ("Default", None),
    ("Standard", "STANDARD"),
    ("StandardInfrequentAccess", "STANDARD_IA"),
    ("OneZoneInfrequentAccess", "ONEZONE_IA"),
    ("IntelligentTiering", "INTELLIGENT_TIERING"),
    ("GlacierInstantRetrieval", "GLACIER_IR"),
    ("GlacierFlexibleRetrieval", "GLACIER"),
    ("GlacierDeepArchive", "DEEP_ARCHIVE"),
    ("ReducedRedundancy", "REDUCED_REDUNDANCY"),
]
BASE = {"Authentication": 1, "Region": "us-east-1", "BucketName": "lake", "Key": "k"}


def test_example_and_every_storage_class_on_moto(tmp_path, moto):
    put, client = Put(tmp_path, moto.environment()), moto.client()
    example = {
        "Authentication": 1,
        "Region": "eu-central-1",
        "BucketName": "exports",
        "CreateBucket": True,
        "Key": "daily/",
        "StorageClass": 2,
        "Metadata": {"source": "erp"},
    }
    record = lines({"Name": "a.json", "Value": "[]"})
    put.configured(example, "--records", data=record).assert_succeeded()
    stored = client.get_object(Bucket="exports", Key="daily/a.json")
    assert (stored["StorageClass"], stored["Metadata"]) == ("STANDARD_IA", {"source": "erp"})
    assert (stored["Body"].read(), stored["ContentType"]) == (b"[]", "application/json")
    assert client.get_bucket_location(Bucket="exports")["LocationConstraint"] == "eu-central-1"
    grants = client.get_bucket_acl(Bucket="exports")["Grants"]
    assert [grant["Grantee"]["Type"] for grant in grants] == ["CanonicalUser"]

    bucket = Bucket(moto, client)
    for number, (_, name) in enumerate(CLASSES):
        config = BASE | {"BucketName": bucket.name, "Key": str(number), "StorageClass": number}
        put.configured(config, "-").assert_succeeded()
        assert bucket.head(str(number)).get("StorageClass", "STANDARD") == (name or "STANDARD")
    for offline in "67":
        with pytest.raises(ClientError, match="InvalidObjectState"):
            bucket.read(offline)


@pytest.mark.parametrize(("name", "header"), [*CLASSES, ("glacier-ir", "GLACIER_IR")])
def test_storage_class_by_name(fake_put, aws, name, header):
    fake_put.configured(BASE | {"StorageClass": name}, "-").assert_succeeded()
    assert aws.s3[0].headers["x-amz-storage-class"] == header


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"Authentication": None}, "AccessKeyId"),
        ({"Authentication": 0, "AccessKeyId": "hunter2"}, "SecretAccessKey"),
        ({"Authentication": 2}, "RoleArn"),
        ({"Authentication": "assumerole", "AccessKeyId": "hunter2"}, "SecretAccessKey"),
        ({"Authentication": 3}, "Authentication"),
        ({"Authentication": 0, "AccessKeyId": "=Secrets.Missing"}, "Missing"),
        ({"Region": ""}, "Region"),
        ({"BucketName": None}, "BucketName"),
        ({"ServiceUrl": "http://127.0.0.1:1/?key=hunter2"}, "ServiceUrl"),
        ({"ServiceUrl": "127.0.0.1:1"}, "ServiceUrl"),
        ({"StorageClass": 9}, "StorageClass"),
        ({"StorageClass": -1}, "StorageClass"),
        ({"StorageClass": "Cool"}, "StorageClass"),
        ({"Overwrite": "never"}, "Overwrite"),
        ({"Overwite": False}, "Overwite"),
        ({"Append": True}, "Append"),
        ({"Metadata": {"city": "Köln"}}, "'city'"),
        ({"Metadata": {"a": "1\r\nb: 2"}}, "'a'"),
        ({"Metadata": {"größe": "1"}}, "'größe'"),
        ({"Metadata": {"a": "1", "A": "2"}}, "twice"),
        ({"Metadata": {"a": "x" * 3000}}, "limit"),
    ],
)
def test_wrong_field_fails_the_start_by_name(fake_put, aws, changes, words):
    run = fake_put.configured(BASE | changes, "-", data=b"x")
    run.assert_refused(words)
    assert "hunter2" not in run.stderr
    assert aws.s3 == aws.sts == []


def test_overwrites_by_default_and_metadata_names_come_back_in_lower_case(put, config, bucket):
    bucket.write("k", b"old")
    config |= {"Key": "k", "Metadata": {"Source": "E  RP", "rows": 5, "empty": ""}}
    put.configured(config, "-", "--metadata", "rows=6", data=b"new").assert_succeeded()
    assert bucket.read("k") == b"new"
    assert bucket.head("k")["Metadata"] == {"source": "E  RP", "rows": "6", "empty": ""}


def test_errors_of_the_store_fail_the_run(put, config):
    def run(**changes):
        return put.configured(config | {"Key": "k"} | changes, "-")

    run(BucketName="no-such-bucket").assert_failed("'no-such-bucket' does not exist")
    run(SecretAccessKey="wrong-secret").assert_failed("does not accept these keys")
    run(StorageClass=6).assert_failed("does not offer this storage class")


def test_bucket_is_created_at_the_first_write(put, s3_client):
    name = f"new-{uuid.uuid4().hex}"
    put("--records", f"s3://{name}", "--create-bucket").assert_succeeded()
    assert name not in [bucket["Name"] for bucket in s3_client.list_buckets()["Buckets"]]
    for _ in range(2):
        put(put.file("a"), put.file("b"), f"s3://{name}", "--create-bucket").assert_succeeded()
    assert s3_client.list_objects_v2(Bucket=name)["KeyCount"] == 2


@pytest.mark.parametrize(("look", "creations"), [(404, [b""]), (200, []), (403, [])])
def test_bucket_is_created_once_and_only_if_missing(fake_put, aws, look, creations):
    replies = {"HEAD": (look, ""), "PUT": error(409, "BucketAlreadyOwnedByYou")}
    aws.intercept = lambda request: request.path == "/lake/" and replies[request.method]
    files = [fake_put.file(name) for name in "abc"]
    fake_put(*files, "s3://lake", "--create-bucket").assert_succeeded()
    assert [r.body for r in aws.s3 if (r.method, r.path) == ("PUT", "/lake/")] == creations


@pytest.mark.parametrize(
    ("changes", "host", "path", "region"),
    [
        ({"Region": None}, "lake.localhost", "/k", "us-east-1"),
        ({"ForcePathStyle": True, "Region": "eu-west-3"}, "localhost", "/lake/k", "eu-west-3"),
    ],
)
def test_service_url_with_its_style_and_region(fake_put, aws, changes, host, path, region):
    fake_put.environment["AWS_REGION"] = "not-this-one"
    config = BASE | {"ServiceUrl": f"http://localhost:{aws.server_port}"} | changes
    fake_put.configured(config, "-").assert_succeeded()
    (request,) = aws.s3
    assert request.headers["Host"] == f"{host}:{aws.server_port}"
    assert (request.path, request.scope[1]) == (path, region)


@pytest.mark.parametrize(
    ("flags", "path"), [([], "/lake/k"), (["--path-style"], "/lake/k"), (["--no-path-style"], "/k")]
)
def test_endpoint_flag_means_path_style(fake_put, aws, flags, path):
    endpoint = f"http://localhost:{aws.server_port}"
    fake_put("--endpoint-url", endpoint, *flags, "-", "s3://lake/k").assert_succeeded()
    assert aws.s3[0].path == path


def test_encryption_goes_on_the_start_of_an_upload_and_not_on_parts(fake_put, aws):
    flags = ["--sse-kms-key-id", "alias/a", "--part-size", "5MiB"]
    fake_put("-", "s3://lake/k", *flags, data=bytes(6 << 20)).assert_succeeded()
    name = "x-amz-server-side-encryption"
    sent = [(r.headers[name], r.headers[f"{name}-aws-kms-key-id"]) for r in aws.s3]
    assert sent == [("aws:kms", "alias/a")] + [(None, None)] * 3
    fake_put("-", "s3://lake/k", *flags, "--sse", "AES256").assert_refused("aws:kms")
