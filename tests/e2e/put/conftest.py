"""Fixtures: `sakia put`, pointed at each server."""

import pytest

from tests.e2e.put.fake_aws import running_fake_aws
from tests.e2e.put.runner import Put
from tests.support.minio import Minio
from tests.support.moto import running_moto


@pytest.fixture
def put(tmp_path, minio):
    return Put(tmp_path, minio.environment())


@pytest.fixture
def url(bucket):
    return f"s3://{bucket.name}"


@pytest.fixture
def proxied_put(put, proxy):
    put.environment["AWS_ENDPOINT_URL"] = proxy.endpoint
    return put


@pytest.fixture
def config(minio, bucket):
    """A writer configuration for `bucket`."""
    return {
        "AccessKeyId": minio.access_key,
        "SecretAccessKey": minio.secret_key,
        "ServiceUrl": minio.endpoint,
        "BucketName": bucket.name,
    }


@pytest.fixture(scope="session")
def moto():
    with running_moto() as server:
        yield server


@pytest.fixture
def aws():
    with running_fake_aws() as server:
        yield server


@pytest.fixture
def fake_put(tmp_path, aws):
    """Signs as `inherited`, and sends everything to `aws`."""
    return Put(tmp_path, Minio(aws.endpoint, "inherited", "inherited-secret").environment())
