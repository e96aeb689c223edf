"""The one registry: what R calls each function and result class, and how to compare it with R.

A function or class declares itself where it is defined. The recorder, the decoder and the comparer
read the declarations here, and know no function or class by name. Most need only the package::

    @r_function("stats")
    def cophenetic(x): ...

`RFunction` lists what else a function can say. Numbers must equal R's bit for bit, unless the
function, the method or the class allows otherwise, in the terms of `rport._core.allow`::

    @r_function("stats", general=True, draws=True, allows=[allow.powers()])
    def rnorm(n): ...

    @result
    class PRComp(Result):
        r_class = ("prcomp",)
        r_allows = (allow.Axes(values="sdev", vectors=("rotation",), scores=("x",)),)

    @predict.register(PRComp)
    @r_method(allows=[allow.sums(among="all")])
    def _predict(object, newdata=None): ...

A generic is recorded for each class that registers a method, with no edit to the generic.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from rport._core.allow import Allowance

F = TypeVar("F", bound=Callable[..., Any])

# R's classes, with the recorder's words for what has none: "word" is one string.
PLAIN_DATA = ("vector", "word", "matrix", "factor", "ordered", "data.frame")
TABLES = (*PLAIN_DATA, "tbl_df", "spec_tbl_df", "data.table")
RESULTS = "every result"
"""For `takes`: every result class that is not a picture."""

R_WARNS_BY_CHANCE = "R's warning"
"""For `depart`: R warns on some runs only, so that its warning does not count."""


class RArgument(NamedTuple):
    """An argument of R's call, for a function's `adapt`."""

    name: str
    """With underscores for dots, or "" if it was given by position among the dots."""
    value: Any
    code: str = ""
    """R's code for it, or "" for an argument that `adapt` made."""


@dataclass(frozen=True)
class RFunction:
    """One R function, and how to record, replay and compare its calls."""

    function: Callable[..., Any]
    package: str
    name: str

    # Recording.
    takes: tuple[str, ...] = ()
    """If given, only calls whose first argument has one of these classes are recorded. A generic
    lists only what its default method takes: `recorded_classes` adds the rest."""
    general: bool = False
    """Used all over R, and so passed over when a package's code calls it."""
    draws: bool = False
    """May use the generator, whose state is then recorded."""
    random_labels: str = ""
    """The argument, on by default, that asks for pictures whose labels R may place at random. The
    generator's state after such a call is not judged."""
    prints: bool = False
    """Called for its output, which is recorded in place of its value."""
    keeps: tuple[str, ...] = ()
    """For a plot: the components that hold its numbers."""
    eager: bool = False
    """Reads the code of its dots, so the recorder cannot defer them, and evaluates them at once."""
    reads: str = ""
    """The argument that names a file to read. The recorder stores the file's bytes in its place."""
    calls_back: tuple[str, ...] = ()
    """R's arguments that may be the script's own functions. What those take and return is stored,
    and a replay is given a stand-in that answers alike."""
    incidental: bool = False
    """Not the analysis itself, as `mean` is not: only the first turns of a loop are recorded."""

    # Replaying.
    passable: bool = False
    """May be an argument of another call. It draws no picture and writes no file."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that every replay is given in place of R's, such as one that keeps a picture from
    being shown."""
    adapt: Callable[[list[RArgument]], list[RArgument]] | None = None
    """Turns R's arguments into rport's, where they differ. It may raise NotImplementedError."""
    formula: bool = False
    """Takes a formula, which in Python is text that starts with a tilde."""
    by_name: tuple[str, ...] = ()
    """R's functions that it takes as text, such as "median"."""
    own: tuple[str, ...] = ()
    """Arguments that rport has and R has not."""

    # Comparing.
    allows: Sequence[Allowance] = ()
    """What may differ in its value, besides what the value's class allows."""
    copies: tuple[str, ...] = ()
    """Attributes that R only copies from an argument to the value, and that are not compared."""
    text_columns: Mapping[str, str] = field(default_factory=dict)
    """For a plot: R's columns of row names, each with our column that holds R's text for them."""
    sorts_text: bool = False
    """Its answer depends on the locale's order of text."""
    shows_parts: bool = False
    """Prints every part of its argument, even a function or a plot."""

    @property
    def python_name(self) -> str:
        return self.function.__name__

    @property
    def recorded_classes(self) -> tuple[str, ...]:
        """R's first class of each first argument that is recorded, or () for any argument."""
        with_method = {r_class_of(cls)[:1] for cls in getattr(self.function, "methods", ())}
        classes = [name for name in self.takes if name != RESULTS]
        for cls in result_classes():
            r_class = r_class_of(cls)
            is_picture = any(allowed.cause == "absence" for allowed in allowances_of(cls))
            inherits_method = any((name,) in with_method for name in r_class)  # As S3 dispatches.
            if inherits_method or (RESULTS in self.takes and not is_picture):
                classes += r_class[:1]
        return tuple(dict.fromkeys(classes))

    @property
    def printing_classes(self) -> list[str]:
        """For a generic: R's classes whose methods are called for their output."""
        methods = getattr(self.function, "methods", {}).items()
        return [r_class_of(cls)[0] for cls, method in methods if method in _printing_methods]

    def allowances(self, first: Any) -> list[Allowance]:
        """Its own, and for a generic those of the method that takes `first`."""
        dispatch = getattr(self.function, "dispatch", None)
        method = dispatch(type(first)) if dispatch else None
        return [*self.allows, *_method_allowances.get(method, ())]


_functions: dict[str, RFunction] = {}
_method_allowances: dict[Any, Sequence[Allowance]] = {}
_printing_methods: set[Any] = set()
_classes: list[type] = []


def r_function(package: str, name: str | None = None, **traits: Any) -> Callable[[F], F]:
    """Declare a function to be R's ``package::name``. The traits are `RFunction`'s fields.

    `name` is needed only where it is not the Python name. The function itself is not changed, so
    the decorator may be repeated: for another name, or for the same name in another package.
    """

    def declare(function: F) -> F:
        r_name = name or function.__name__
        _functions[f"{package}::{r_name}"] = RFunction(function, package, r_name, **traits)
        return function

    return declare


def r_method(*, allows: Sequence[Allowance] = (), prints: bool = False) -> Callable[[F], F]:
    """Declare `RFunction`'s `allows` or `prints` for one method of a generic."""

    def declare(method: F) -> F:
        _method_allowances[method] = allows
        if prints:
            _printing_methods.add(method)
        return method

    return declare


def declare_class(cls: type) -> None:
    """Add a class whose `r_class` is R's, and whose `r_allows`, if any, says what may differ."""
    _classes.append(cls)


def r_class_of(cls: type) -> tuple[str, ...]:
    return tuple(getattr(cls, "r_class", ()))


def allowances_of(cls: type | None) -> Sequence[Allowance]:
    return getattr(cls, "r_allows", ())


def r_functions() -> dict[str, RFunction]:
    """Every declared function, by ``package::name``. A recording can run nothing else."""
    _import_public_names()
    return _functions


def find_declared(key: str) -> RFunction | None:
    """The function ``package::name``, if it has been declared so far. It imports nothing."""
    return _functions.get(key)


def declared_functions() -> list[RFunction]:
    """The functions declared so far. It imports nothing."""
    return list(_functions.values())


def declared_classes() -> list[type]:
    """The classes declared so far. It imports nothing."""
    return _classes


def result_classes() -> list[type]:
    """Every declared class."""
    _import_public_names()
    return _classes


@cache
def _import_public_names() -> None:
    package = import_module("rport")
    for name in dir(package):
        getattr(package, name)
