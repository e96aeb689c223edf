"""`rport compile` reaches every kernel, and a first run says what it is doing."""

import importlib
import io
import json
import pkgutil
import subprocess
import sys

import numba
import pytest

import rport._kernels
from rport._kernels import cache, first_run
from rport._kernels.jit import kernel
from rport._warm_up import FAMILIES

UNUSED_KERNELS = """
import json, rport._warm_up as warm_up
from tests.test_warm_up import kernels
[warm_up.warm_up(name) for name in warm_up.FAMILIES]
print(json.dumps([name for name, kernel in kernels() if not kernel.signatures]))
"""


def kernels():
    for found in pkgutil.iter_modules(rport._kernels.__path__):
        module = importlib.import_module(f"rport._kernels.{found.name}")
        for name, value in vars(module).items():
            is_own = numba.extending.is_jitted(value) and value.__module__ == module.__name__
            if is_own and value.targetoptions.get("nogil"):
                yield f"{found.name}.{name}", value


def test_the_calls_reach_every_kernel(pytestconfig):
    command = [sys.executable, "-c", UNUSED_KERNELS]
    unused = set(json.loads(subprocess.check_output(command, cwd=pytestconfig.rootpath)))
    private = {name for name in unused if "._" in name}  # Only other kernels call these.
    assert unused - private == set()


def test_the_command_reports_each_family(command, monkeypatch):
    monkeypatch.setattr("rport._warm_up.FAMILIES", {"random draws": FAMILIES["random draws"]})
    done = command("compile")
    assert done.exit_code == 0
    assert "Compiled: random draws" in done.output


def test_the_command_fails_where_it_can_store_nothing(command, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file"))
    done = command("compile")
    assert done.exit_code == 2
    assert "set NUMBA_CACHE_DIR" in done.output


@pytest.mark.parametrize("is_terminal", [True, False])
def test_compiling_shows_on_a_terminal_only(is_terminal, tmp_path, monkeypatch):
    import ipykernel  # noqa: F401  Importing it does not make a script a notebook.

    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert kernel(lambda: 1)() == 1
    assert ("rport is compiling" in screen.getvalue()) == is_terminal


def test_one_process_compiles_ahead_for_each_installation(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(first_run, "_start", lambda: started.append(True))
    with rport.options(threads=1):
        first_run.compile_ahead([tmp_path])
    assert not started
    with rport.options(threads=2):
        first_run.compile_ahead([tmp_path])
        first_run.compile_ahead([tmp_path])
    assert len(started) == 1


@pytest.mark.parametrize(
    ("is_begun", "polls", "expected"),
    [(True, 3, b"code"), (True, 1, None), (False, 3, None)],
    ids=["finished", "ended early", "not begun"],
)
def test_a_kernel_that_the_second_process_has_begun_is_awaited(
    is_begun, polls, expected, tmp_path, monkeypatch
):
    class Second:
        asked = 0

        def poll(self):
            self.asked += 1
            if self.asked > polls:
                return 0
            if self.asked == 3:
                cache.write([tmp_path], "name", b"code")
            return None

    monkeypatch.setattr(first_run, "_start", lambda: None)
    monkeypatch.setattr(first_run, "_second_processes", [Second()])
    if is_begun:
        with first_run.in_background():
            first_run.from_second_process(kernels, [tmp_path], "name")
    assert first_run.from_second_process(kernels, [tmp_path], "name") == expected
