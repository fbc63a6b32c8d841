"""The servers of a sweep, the choice between all of it and a sample, and the count at its end."""

from collections import Counter

import pytest

from tests.support.postgres import running_postgres

pytest.register_assert_rewrite(
    *(f"tests.faults.{name}" for name in ("job", "put_jobs", "target_jobs", "run_jobs", "trials"))
)


def pytest_addoption(parser):
    parser.addoption("--all-faults", action="store_true", help="try every fault point")


def pytest_terminal_summary(terminalreporter):
    points = Counter()
    for report in terminalreporter.getreports("passed"):
        points.update(dict(report.user_properties).get("fault points", {}))
    if points:
        terminalreporter.write_line(f"{points.total()} fault points held: {dict(points)}")


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        server.query("ALTER SYSTEM SET fsync = off")  # the server itself never crashes here
        server.query("SELECT pg_reload_conf()")
        yield server
