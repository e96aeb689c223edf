"""Finding rport's counterpart of an R function, without importing all the others."""

from collections import defaultdict
from functools import cache

import rport
from rport._core.registry import RFunction, find_declared, r_functions
from rport.check.watched import what_is_declared

# Where two packages have one name, a call that names no package means the one that R attaches.
_ATTACHED = ("base", "stats", "utils")


def find_function(name: str, package: str | None = None) -> RFunction | None:
    """The function that R calls `name`, in `package` if that is known."""
    python_names = _by_name().get(name, {})
    for candidate in [package] if package else [*_ATTACHED, *python_names]:
        key = f"{candidate}::{name}"
        if candidate in python_names and not find_declared(key):
            getattr(rport, python_names[candidate], None)
            return find_declared(key) or r_functions().get(key)  # Another module may declare it.
        if found := find_declared(key):
            return found
    return None


def packages_with(name: str) -> list[str]:
    """R's packages whose function of this name rport has."""
    return list(_by_name().get(name, ()))


def ported_packages() -> set[str]:
    return {package for packages in _by_name().values() for package in packages}


@cache
def _by_name() -> dict[str, dict[str, str]]:
    """For each of R's names, the Python name by package."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for package, name, python_name in what_is_declared().names:
        found[name][package] = python_name
    return found
