import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--list-skipped", type=Path, metavar="FILE", help="Write the skipped tests here, for `pytest @FILE`."
    )


def pytest_terminal_summary(terminalreporter, config):
    # Under xdist, only the controller has every report.
    if (path := config.getoption("--list-skipped")) and not hasattr(config, "workerinput"):
        skipped = sorted({report.nodeid for report in terminalreporter.stats.get("skipped", [])})
        path.write_text("".join(f"{test}\n" for test in skipped), encoding="utf-8")


@pytest.fixture(scope="session")
def program():
    """Find an outside program. Its absence skips the test."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find
