import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from rport.interop.cli import main


@pytest.fixture(scope="session")
def data():
    return Path(__file__).with_name("data")


@pytest.fixture
def command():
    """Run `rport ARGUMENTS`."""
    return lambda *given: CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)


@pytest.fixture
def check(command):
    """Run `rport check --json`, and return its status and the first recording's report."""

    def run(*given):
        result = command("check", "--json", *given)
        report = json.loads(result.stdout)
        assert report["status"] == result.exit_code
        return result.exit_code, report["recordings"][0]

    return run
