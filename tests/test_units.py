"""Runs the C++ unit tests, with a bucket for those that need a real store."""

import subprocess

import pytest

from tests.support.corpus import CORPUS
from tests.support.target import BUILD, clean_environment

TIMEOUT_SECONDS = 600


@pytest.mark.parametrize("module", ["store", "upload", "format", "singer"])
def test_unit_tests_pass(module, minio, bucket, tmp_path, request):
    program = BUILD / "tests" / f"{module}_test"
    assert program.exists(), f"{program} is missing; `make test` builds it"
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
