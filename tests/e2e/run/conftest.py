"""Fixtures: a database, and `sakia` set up to load into it."""

import pytest

from tests.support.gojjam import Project
from tests.support.loader import Loader
from tests.support.postgres import running_postgres


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def offline(tmp_path):
    """Reads a local folder, and has no database."""
    return Loader(tmp_path)


@pytest.fixture
def loader(tmp_path, database):
    """Loads a local folder into `database`."""
    return Loader(tmp_path, database)


@pytest.fixture
def s3_loader(loader, bucket):
    """Loads from `bucket` into `database`."""
    return loader.use_bucket(bucket)


@pytest.fixture(params=["folder", "s3"])
def any_loader(request):
    """Each kind of store in turn."""
    return request.getfixturevalue("loader" if request.param == "folder" else "s3_loader")


@pytest.fixture
def project(tmp_path, database, bucket):
    """A Gojjam project with no model yet."""
    return Project(tmp_path, database, bucket)
