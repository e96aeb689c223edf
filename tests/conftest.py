import json
import os
import shutil
import sys
from importlib.util import find_spec

import pytest
from click.testing import CliRunner

import rport
from rport.cli import main
from tests.paths import DATA

os.environ.setdefault("MPLBACKEND", "agg")

_LEFT_OUT = pytest.StashKey[int]()


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="fail if the live tests cannot run")


def _missing():
    found = {"Rscript": shutil.which("Rscript"), "rpy2": find_spec("rpy2")}
    return " and ".join(name for name, where in found.items() if not where)


def pytest_configure(config):
    if config.getoption("--live") and _missing():
        raise pytest.UsageError(f"--live needs R and rpy2, but found no {_missing()}")


def pytest_collection_modifyitems(config, items):
    if _missing():
        live = [item for item in items if item.get_closest_marker("live")]
        items[:] = [item for item in items if not item.get_closest_marker("live")]
        config.hook.pytest_deselected(items=live)
        config.stash[_LEFT_OUT] = len(live)


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs POSIX")


def pytest_terminal_summary(terminalreporter, config):
    # Under xdist only the workers collect, and the count is not known here.
    if _missing() and (count := config.stash.get(_LEFT_OUT, "the")):
        terminalreporter.write_line(
            f"Left out {count} live tests, which need R: found no {_missing()}. "
            "docs/checking.md says how to run them.",
            yellow=True,
        )


@pytest.fixture(autouse=True)
def _same_start():
    """No test meets the figures or the random state of whichever test ran before it."""
    rport.set_seed(97531, sample_kind="Rejection")
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def data():
    return DATA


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
