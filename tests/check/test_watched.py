"""The list of functions that the recorder watches."""

from rport._core.registry import r_functions
from rport.check import watched
from rport.check.watched import what_to_watch


def test_the_registry_comes_before_every_list():
    """The first group that names a function decides its role, so a new function needs no edit."""
    groups = [
        dict(line.split(": ", 1) for line in record.splitlines())
        for record in what_to_watch()[1].split("\n\n")
    ]
    leading = groups[: len(r_functions())]
    assert {group["role"] for group in leading} == {"recorded"}
    assert {f"{group['package']}::{group['names']}" for group in leading} == set(r_functions())


def test_the_list_is_kept_until_the_source_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(watched, "cache_folders", lambda: [tmp_path])
    monkeypatch.setattr(watched, "declared_functions", list)
    monkeypatch.setattr(watched, "declared_classes", list)  # Other tests declare their own.
    fresh = what_to_watch()
    monkeypatch.setattr(watched, "_functions", lambda: "changed")
    assert what_to_watch() == fresh
    monkeypatch.setattr(watched, "_source_hash", lambda: "other")
    assert what_to_watch() == (fresh[0], "changed")
