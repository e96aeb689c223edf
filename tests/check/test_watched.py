"""The list of functions that the recorder watches."""

import subprocess
import sys

from rport._core.registry import r_functions
from rport.check import watched
from rport.check.watched import what_is_declared


def test_the_registry_comes_before_every_list():
    """The first group that names a function decides its role, so a new function needs no edit."""
    groups = [
        dict(line.split(": ", 1) for line in record.splitlines())
        for record in what_is_declared().groups.split("\n\n")
    ]
    leading = groups[: len(r_functions())]
    assert {group["role"] for group in leading} == {"recorded"}
    assert {f"{group['package']}::{group['names']}" for group in leading} == set(r_functions())


def test_the_list_is_kept_until_the_source_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(watched, "cache_folders", lambda: [tmp_path])
    monkeypatch.setattr(watched, "declared_functions", list)
    monkeypatch.setattr(watched, "declared_classes", list)  # Other tests declare their own.
    fresh = what_is_declared()
    monkeypatch.setattr(watched, "_groups", lambda: "changed")
    assert what_is_declared() == fresh
    monkeypatch.setattr(watched, "_source_hash", lambda: "other")
    assert what_is_declared() == fresh._replace(groups="changed")


def test_a_replay_imports_no_plots_that_it_does_not_need(pytestconfig):
    code = """import sys; from rport.cli import main
try: main(["check", "fixtures/cmdscale.rds"])
finally: print("plotnine" in sys.modules)"""
    command = [sys.executable, "-c", code]
    for _ in range(2):  # The first run may have to fill the cache.
        done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, check=False)
    assert b"recorded calls agree" in done.stdout
    assert done.stdout.split()[-1] == b"False"
