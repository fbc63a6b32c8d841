"""Runs the C++ unit tests, with the real servers that some of them need."""

import subprocess

import pytest

from tests.support.corpus import CORPUS
from tests.support.postgres import running_postgres
from tests.support.target import BUILD, clean_environment

TIMEOUT_SECONDS = 600


@pytest.mark.parametrize("module", ["store", "upload", "format", "singer"])
def test_unit_tests_pass(module, minio, bucket, tmp_path, request):
    environment = {
        **clean_environment(tmp_path),
        **minio.environment(),
        "SAKIA_TEST_S3_ENDPOINT": minio.endpoint,
        "SAKIA_TEST_S3_BUCKET": bucket.name,
    }
    if module == "store":
        environment |= request.getfixturevalue("azurite").environment()
    if CORPUS:
        environment["SAKIA_CORPUS"] = str(CORPUS)
    run_unit_tests(module, environment, tmp_path)


def test_postgres_unit_tests_pass(tmp_path):
    with running_postgres() as server:
        environment = {**clean_environment(tmp_path), "SAKIA_TEST_POSTGRES_DSN": server.dsn}
        run_unit_tests("postgres", environment, tmp_path)


def run_unit_tests(module, environment, tmp_path):
    program = BUILD / "tests" / f"{module}_test"
    assert program.exists(), f"{program} is missing; `make test` builds it"
    result = subprocess.run(
        [program, "--gtest_brief=1"],
        env=environment,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )
    assert result.returncode == 0, result.stdout
