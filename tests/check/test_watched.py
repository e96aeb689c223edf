"""The list of functions that the recorder watches."""

from rport._core.registry import r_functions
from rport.check.watched import watched_functions


def test_the_registry_comes_before_every_list():
    """The first group that names a function decides its role, so a new function needs no edit."""
    groups = [
        dict(line.split(": ", 1) for line in record.splitlines())
        for record in watched_functions().split("\n\n")
    ]
    leading = groups[: len(r_functions())]
    assert {group["role"] for group in leading} == {"recorded"}
    assert {f"{group['package']}::{group['names']}" for group in leading} == set(r_functions())
