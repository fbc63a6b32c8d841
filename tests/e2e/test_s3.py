"""Reaching a bucket: addresses, ways to sign in, multipart objects, and secrets."""

import pytest

from tests.support.formats import every_format
from tests.support.messages import ONE_RECORD, multipart_input
from tests.support.model import assert_stored
from tests.support.target import ABSENT, BAD_USAGE, FAILED, FIXED_KEYS

NO_KEYS = {"aws_access_key_id": None, "aws_secret_access_key": None}
SECRET = "hunter2-never-to-be-shown"


@pytest.fixture
def temporary_keys(minio):
    """Keys that work only together with their session token, under their `aws` names."""
    role = {"RoleArn": "arn:aws:iam::000000000000:role/loader", "RoleSessionName": "test"}
    keys = minio.client("sts").assume_role(**role)["Credentials"]
    return {
        "aws_access_key_id": keys["AccessKeyId"],
        "aws_secret_access_key": keys["SecretAccessKey"],
        "aws_session_token": keys["SessionToken"],
    }


@pytest.fixture
def profiles(s3_target, minio):
    """A credentials file whose profile `loader` works and whose default profile does not."""
    secrets = {"default": "wrong", "loader": minio.secret_key}
    text = "".join(
        f"[{name}]\naws_access_key_id = {minio.access_key}\naws_secret_access_key = {secret}\n"
        for name, secret in secrets.items()
    )
    s3_target.environment["AWS_SHARED_CREDENTIALS_FILE"] = s3_target.file(text.encode())


def run_with(target, **aws):
    """One record, with these changes to `cloud_provider.aws`."""
    return target.run(ONE_RECORD, cloud_provider=target.store.cloud_provider(**aws))


def assert_signs_in(target, **aws):
    run_with(target, **aws).assert_succeeded()
    assert target.store.ids() == [1]


def test_configured_keys_beat_those_of_the_environment(s3_target):
    s3_target.environment |= {"AWS_ACCESS_KEY_ID": "wrong", "AWS_SECRET_ACCESS_KEY": "wrong"}
    assert_signs_in(s3_target)


def test_missing_keys_come_from_the_environment(s3_target, minio):
    s3_target.environment |= minio.environment()
    assert_signs_in(s3_target, **NO_KEYS)


def test_session_token_signs_in(s3_target, temporary_keys):
    run_with(s3_target, **{**temporary_keys, "aws_session_token": None}).assert_failed()
    assert_signs_in(s3_target, **temporary_keys)


def test_session_token_comes_from_the_environment(s3_target, temporary_keys):
    s3_target.environment |= {name.upper(): value for name, value in temporary_keys.items()}
    assert_signs_in(s3_target, **NO_KEYS)


@pytest.mark.usefixtures("profiles")
def test_named_profile_signs_in(s3_target):
    assert_signs_in(s3_target, aws_profile_name="loader", **NO_KEYS)


@pytest.mark.usefixtures("profiles")
def test_named_profile_beats_keys_of_the_environment(s3_target):
    s3_target.environment |= {"AWS_ACCESS_KEY_ID": "wrong", "AWS_SECRET_ACCESS_KEY": "wrong"}
    assert_signs_in(s3_target, aws_profile_name="loader", **NO_KEYS)


@pytest.mark.usefixtures("profiles")
def test_profile_comes_from_the_environment(s3_target):
    s3_target.environment["AWS_PROFILE"] = "loader"
    assert_signs_in(s3_target, **NO_KEYS)


@pytest.mark.usefixtures("profiles")
def test_configured_keys_beat_a_named_profile(s3_target):
    assert_signs_in(s3_target, aws_profile_name="default")


@pytest.mark.usefixtures("profiles")
def test_unknown_profile_is_refused_even_beside_keys(s3_target, bucket):
    run_with(s3_target, aws_profile_name="nobody").assert_refused("nobody")
    assert bucket.list() == []


def test_run_without_any_keys_fails(s3_target):
    run = run_with(s3_target, **NO_KEYS)
    run.assert_failed(code=(FAILED, BAD_USAGE))
    assert run.stdout == ""


def test_s3_destination_takes_everything_else_from_the_environment(s3_target, minio, bucket):
    s3_target.environment |= minio.environment()
    destination = f"s3://{bucket.name}/base/"
    s3_target.load(
        ONE_RECORD, destination=destination, cloud_provider=ABSENT, prefix="p", **FIXED_KEYS
    )
    assert bucket.list() == ["base/p/orders/orders-part-00001.jsonl.gz"]


def test_s3_destination_takes_keys_and_endpoint_from_cloud_provider(s3_target, bucket, proxy):
    provider = bucket.cloud_provider(aws_bucket=None)
    s3_target.load(
        ONE_RECORD, destination=f"s3://{bucket.name}", cloud_provider=provider, **FIXED_KEYS
    )
    assert bucket.list() == ["orders/orders-part-00001.jsonl.gz"]
    assert proxy.requests


def test_missing_bucket_fails_by_name_without_state(s3_target):
    run = run_with(s3_target, aws_bucket="no-such-bucket")
    run.assert_failed("no-such-bucket", code=(FAILED, BAD_USAGE))
    assert run.stdout == ""


@pytest.mark.parametrize("name", ["aws_bucket", "aws_region"])
def test_required_aws_setting_is_named_when_missing(s3_target, name):
    run_with(s3_target, **{name: None}).assert_refused(name)


def test_endpoint_without_a_scheme_is_refused(s3_target, minio):
    run = run_with(s3_target, aws_endpoint_override=minio.endpoint.removeprefix("http://"))
    run.assert_refused("aws_endpoint_override")


def test_other_cloud_provider_type_is_refused(s3_target, bucket):
    provider = {**bucket.cloud_provider(), "cloud_provider_type": "other"}
    s3_target.run(ONE_RECORD, cloud_provider=provider).assert_refused("cloud_provider_type")


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"aws_region": 5}, "aws_region"),
        ({"aws_bucket": ["lake"]}, "aws_bucket"),
        ({"aws_secret_access_key": [SECRET]}, "aws_secret_access_key"),
        ({"aws_session_token": {"token": SECRET}}, "aws_session_token"),
    ],
    ids=["region", "bucket", "secret", "token"],
)
def test_T34_mistyped_aws_value_shows_no_secret(s3_target, changes, name):
    run = run_with(s3_target, **{"aws_secret_access_key": SECRET, **changes})
    run.assert_refused(name)
    assert SECRET not in run.stderr


def test_T34_mistyped_aws_object_shows_no_secret(s3_target, bucket):
    provider = bucket.cloud_provider(aws_secret_access_key=SECRET)
    run = s3_target.run(ONE_RECORD, cloud_provider={**provider, "aws": [provider["aws"]]})
    run.assert_refused("aws")
    assert SECRET not in run.stderr


@pytest.mark.parametrize("inline", [False, True], ids=["broken file", "inline JSON"])
def test_T34_unreadable_configuration_shows_no_secret(target, inline):
    text = f'{{"aws_secret_access_key": "{SECRET}'
    run = target.command("--config", text + '"}' if inline else target.file(text.encode()))
    run.assert_refused()
    assert SECRET not in run.stderr


def test_T34_refused_sign_in_shows_no_secret_even_at_debug_level(s3_target, temporary_keys):
    s3_target.environment["LOGLEVEL"] = "debug"
    run = run_with(s3_target, **{**temporary_keys, "aws_secret_access_key": SECRET})
    run.assert_failed()
    assert run.stdout == ""
    assert SECRET not in run.stderr
    assert temporary_keys["aws_session_token"] not in run.stderr


def test_compressed_object_has_no_content_encoding(s3_target, bucket):
    s3_target.load(ONE_RECORD, compression="gzip")
    (key,) = bucket.list()
    assert "ContentEncoding" not in bucket.head(key)


@every_format
def test_large_object_is_uploaded_in_parts(s3_target, bucket, format):
    run = s3_target.load(multipart_input(), format, compression="none")
    (key,) = bucket.list()
    assert "-" in bucket.head(key)["ETag"], "only a multipart ETag ends in a count of parts"
    assert_stored(bucket, run, multipart_input(), format)
    assert bucket.open_uploads() == []
