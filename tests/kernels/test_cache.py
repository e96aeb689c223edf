"""No state of the kernel cache changes a result or stops a call."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rport
from rport._kernels import cache


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-1],
        lambda content: content[:30],
        lambda content: content.replace(b"code", b"cods"),
        lambda content: bytes(len(content)),
    ],
)
def test_a_damaged_entry_is_missed_and_replaced(tmp_path, damage):
    cache.write([tmp_path], "a", b"machine\ncode")
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.read([tmp_path], "a") is None
    cache.write([tmp_path], "a", b"machine\ncode")
    assert cache.read([tmp_path], "a") == b"machine\ncode"


def test_an_entry_cannot_pass_for_another(tmp_path):
    cache.write([tmp_path], "a", b"code")
    (tmp_path / "a.kernel").rename(tmp_path / "b.kernel")
    assert cache.read([tmp_path], "b") is None


def test_a_folder_that_cannot_be_written_is_passed_over(tmp_path):
    (tmp_path / "file").touch()
    folders = [tmp_path / "file" / "folder", tmp_path / "second"]
    cache.write(folders, "a", b"code")
    assert cache.read(folders, "a") == b"code"


def test_writers_and_readers_at_once_see_whole_entries(tmp_path):
    contents = [bytes([number]) * 200_000 for number in range(40)]

    def write_and_read(content):
        cache.write([tmp_path], "a", content)
        return cache.read([tmp_path], "a")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, contents)) <= {*contents, None}
    assert cache.read([tmp_path], "a") in contents
    assert [path.name for path in tmp_path.iterdir()] == ["a.kernel"]


def test_the_entries_used_longest_ago_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    (tmp_path / "module.pyc").write_bytes(bytes(9000))
    for time, name in enumerate("abc", start=1):
        cache.write([tmp_path], name, bytes(1000))
        os.utime(tmp_path / f"{name}.kernel", (time, time))
    cache.read([tmp_path], "a")
    cache.write([tmp_path], "d", bytes(1000))
    assert {path.stem for path in tmp_path.iterdir()} == {"a", "c", "d", "module"}


CALLER = """
from rport._kernels.callee import value
from rport._kernels.jit import kernel

@kernel
def answer():
    return value()
"""
CALLEE = """
from rport._kernels.jit import step

@step
def value():
    return {}
"""


def checkout(folder, value):
    """A copy of the kernels' package, with a kernel that returns `value` from another file."""
    kernels = folder / "rport" / "_kernels"
    ignored = shutil.ignore_patterns("__pycache__")
    source = Path(rport.__file__).parent
    # The default, copy2, needs a function that wine lacks.
    shutil.copytree(source, kernels.parent, False, ignored, shutil.copyfile, dirs_exist_ok=True)
    (kernels / "caller.py").write_text(CALLER, encoding="utf-8")
    (kernels / "callee.py").write_text(CALLEE.format(value), encoding="utf-8")
    return folder


def run(folder, before_call=""):
    """The kernel's answer in a new process, and whether it came from the cache."""
    code = (
        f"from rport._kernels.caller import answer\n{before_call}\n"
        "print(answer(), len(answer.stats.cache_hits))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder.parent / "cache")}
    command = [sys.executable, "-B", "-c", code]
    output = subprocess.check_output(command, cwd=folder, env=environment)
    return tuple(map(int, output.split()))


def test_copies_share_code_until_a_callee_changes(tmp_path):
    upgrade = f"open('rport/_kernels/callee.py', 'w').write({CALLEE.format(2)!r})"
    assert run(checkout(tmp_path / "first", 1), before_call=upgrade) == (1, False)
    assert run(checkout(tmp_path / "second", 1)) == (1, True)
    assert run(tmp_path / "first") == (2, False)


@pytest.mark.posix
def test_a_full_disk_costs_only_a_compilation(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    assert run(checkout(tmp_path / "copy", 1), before_call=limit) == (1, False)
    stored = (tmp_path / "cache").rglob("*.kernel")  # The mark of a first run is small, and fits.
    assert [path for path in stored if not path.name.startswith("started-")] == []
