"""Fixtures: stores to write to, and the target set up for each."""

import pytest

from tests.support.azurite import running_azurite
from tests.support.build import take_sanitizer_reports
from tests.support.minio import running_minio
from tests.support.proxy import Proxy
from tests.support.stores import Bucket, Container, Folder
from tests.support.target import Target

pytest.register_assert_rewrite("tests.support.model")


@pytest.fixture(autouse=True)
def no_sanitizer_report():
    """A report counts even where the test expects a failure, or kills the program."""
    yield
    if reports := take_sanitizer_reports():
        pytest.fail(reports, pytrace=False)


@pytest.fixture(scope="session")
def minio():
    with running_minio() as server:
        yield server


@pytest.fixture(scope="session")
def azurite():
    with running_azurite() as server:
        yield server


@pytest.fixture
def container(azurite):
    return Container(azurite)


@pytest.fixture(scope="session")
def s3_client(minio):
    return minio.client()


@pytest.fixture(scope="session")
def new_target(tmp_path_factory):
    """Makes a target with a local folder of its own, for tests that need several."""

    def make():
        workspace = tmp_path_factory.mktemp("target")
        return Target(workspace, Folder(workspace / "lake"))

    return make


@pytest.fixture
def target(new_target):
    """Writes to `folder`."""
    return new_target()


@pytest.fixture
def folder(target):
    return target.store


@pytest.fixture
def bucket(minio, s3_client):
    return Bucket(minio, s3_client)


@pytest.fixture
def s3_target(tmp_path, minio, bucket):
    """Writes to `bucket`. Even a run that ignores its configured endpoint stays on loopback."""
    target = Target(tmp_path, bucket)
    target.environment["AWS_ENDPOINT_URL"] = minio.endpoint
    return target


@pytest.fixture(params=["folder", "s3"])
def any_target(request):
    """Each kind of store in turn."""
    return request.getfixturevalue("target" if request.param == "folder" else "s3_target")


@pytest.fixture
def proxy(minio, bucket):
    """Stands between `s3_target` and `bucket`."""
    with Proxy(minio.endpoint) as server:
        bucket.endpoint = server.endpoint
        yield server
