"""The one registry: what R calls each function and result class, and how to compare it with R.

A function or class declares itself where it is defined. The recorder, the decoder and the comparer
read the declarations here, and know no function by name.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

# R's classes, with the recorder's words for what has none: "word" is one string.
PLAIN_DATA = ("vector", "word", "matrix", "factor", "ordered", "data.frame")
TABLES = (*PLAIN_DATA, "tbl_df", "spec_tbl_df", "data.table")


@dataclass(frozen=True)
class RFunction:
    """One R function, and how to record and compare its calls."""

    function: Callable[..., Any]
    package: str
    name: str
    takes: tuple[str, ...] = ()
    """If given, only calls whose first argument has one of these classes are recorded."""
    general: bool = False
    """Used all over R, and so passed over when a package's code calls it."""
    draws: bool = False
    """May use the generator, whose state is then recorded."""
    prints: bool = False
    """Called for its output, which is recorded in place of its value."""
    keeps: tuple[str, ...] = ()
    """For a plot: the components that hold its numbers."""
    lapack: bool = False
    """Its numbers may pass through LAPACK."""
    library: bool = False
    """Its numbers pass through pow or log."""

    @property
    def python_name(self) -> str:
        return self.function.__name__


_functions: dict[str, RFunction] = {}
_classes: list[type] = []


def r_function(package: str, name: str | None = None, **traits: Any) -> Callable[[F], F]:
    """Declare a function to be R's ``package::name``. The traits are `RFunction`'s fields.

    `name` is needed only where it is not the Python name. The function itself is not changed.
    """

    def declare(function: F) -> F:
        r_name = name or function.__name__
        _functions[r_name] = RFunction(function, package, r_name, **traits)
        return function

    return declare


def declare_class(cls: type) -> None:
    """Add a class whose `r_class` is R's."""
    _classes.append(cls)


def r_functions() -> dict[str, RFunction]:
    """Every declared function, by R's name. A recording can run nothing else."""
    _import_public_names()
    return _functions


def result_classes() -> list[type]:
    """Every declared class."""
    _import_public_names()
    return _classes


@cache
def _import_public_names() -> None:
    package = import_module("rport")
    for name in dir(package):
        getattr(package, name)
