"""Which of rport's classes an R value belongs to, and what the classes' fields want."""

import ast
import pkgutil
import typing
from functools import cache, lru_cache
from importlib import resources
from types import UnionType
from typing import Any

from rport._core.registry import declared_classes, r_class_of
from rport._core.result import Result
from rport.io.values import Foreign, RValue

_DRAWING_PACKAGES = ("graphics", "dendextend", "ggdendro", "gplots")
_OWN_PACKAGES = ("io", "check")


def classes_for(value: RValue) -> list[type]:
    """The classes that may hold `value`, the most specific first.

    A list without a class is known by its names. The packages that draw are slow to load, so they
    are looked at only for a list, as all their results are, whose class no other has.
    """
    if not value.classes:
        names = value.names or []
        unclassed = _unclassed(_count_known(drawing=False))
        return [cls for cls, fields in unclassed if _has_names(fields, names)]
    found = _inherited(value.classes, False, _count_known(drawing=False))
    if found or value.kind != "list" or "data.frame" in value.classes:
        return found
    return _inherited(value.classes, True, _count_known(drawing=True))


@cache
def field_types(cls: type) -> dict[str, Any]:
    """Each field's type. One that the module imports only for type checkers is looked up among
    rport's public names, and is otherwise another library's, such as a plot: `Foreign`."""
    names: dict[str, Any] = {}
    while True:
        try:
            return typing.get_type_hints(cls, localns=names)
        except NameError as error:
            if error.name is None or error.name in names:
                raise
            is_public = error.name in _public_classes()
            names[error.name] = _public(error.name) if is_public else Foreign


@cache
def alternatives(wanted: Any) -> frozenset[Any]:
    """The classes that a type allows, without their parameters."""
    origin = typing.get_origin(wanted) or wanted
    if origin in (typing.Union, UnionType):
        return frozenset().union(*map(alternatives, typing.get_args(wanted)))
    if hasattr(origin, "__value__"):  # An alias from a `type` statement, as numpy's NDArray is.
        return alternatives(origin.__value__)
    return frozenset({origin})


@lru_cache(maxsize=256)
def _inherited(classes: tuple[str, ...], drawing: bool, count_known: int) -> list[type]:
    """As S3 dispatches: by the first of R's classes that is known, and then by those after it."""
    found = [
        (start, -len(r_class), order, cls)
        for order, cls in enumerate(_known(drawing))
        if (r_class := r_class_of(cls))
        for start in range(len(classes))
        if classes[start : start + len(r_class)] == r_class
    ]
    return [cls for *_, cls in sorted(found)]


@cache
def _unclassed(count_known: int) -> list[tuple[type, dict[str, bool]]]:
    """The results that have no class in R, each with whether each of its components is required."""
    return [
        (cls, {name: not x.metadata.get("optional") for name, x in cls.r_names().items()})
        for cls in _known(drawing=False)
        if not r_class_of(cls) and issubclass(cls, Result)
    ]


def _has_names(fields: dict[str, bool], names: list[str | None]) -> bool:
    """Whether `names` begin with a class's components. More may have been added."""
    if not names or names[0] not in fields:
        return False
    own = [name for name, is_required in fields.items() if is_required or name in names]
    return len(own) > 1 and names[: len(own)] == own


def _count_known(drawing: bool) -> int:
    """Part of the key of what is cached, since a class may be declared at any time."""
    _load_classes(drawing)
    return len(declared_classes())


def _known(drawing: bool) -> tuple[type, ...]:
    return tuple(dict.fromkeys([*_load_classes(drawing), *declared_classes()]))


@cache
def _load_classes(drawing: bool) -> list[type]:
    """Import the public classes. Tables, which are pandas objects, are on no other list."""
    left_out = _OWN_PACKAGES if drawing else (*_OWN_PACKAGES, *_DRAWING_PACKAGES)
    loaded = [_public(name) for name, owner in _public_classes().items() if owner not in left_out]
    return [cls for cls in loaded if isinstance(cls, type) and hasattr(cls, "from_layout")]


@cache
def _public_classes() -> dict[str, str]:
    """Each capitalised public name, with its package, from the list that rport loads lazily."""
    listed = ast.parse(resources.files("rport").joinpath("__init__.pyi").read_text("utf-8"))
    return {
        alias.name: line.module.partition(".")[0]
        for line in listed.body
        if isinstance(line, ast.ImportFrom) and line.module
        for alias in line.names
        if alias.name[0].isupper()
    }


def _public(name: str) -> Any:
    return pkgutil.resolve_name(f"rport:{name}")
