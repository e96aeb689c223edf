"""What all results share: R's component names, R's text and a stable name in pickles."""

from collections.abc import Iterable, Iterator
from dataclasses import Field, dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, dataclass_transform

import pandas as pd

from rport._core import display
from rport._core.classed import Classed
from rport._core.registry import declare_class

T = TypeVar("T")


def component(
    r_name: str | None = None,
    *,
    optional: bool = False,
    rows: bool = False,
    held_as: Literal["array", "matrix named last", "data.frame"] | None = None,
    **kwargs: Any,
) -> Any:
    """Declare a field whose R name is not its own with dots for underscores, or is optional.

    An optional component is absent from R's list when it is None; any other is NULL there.
    `rows` says that the component is, or is indexed by, the labels of the observations.
    `held_as` is for two things that R's ``str`` shows: a named vector that is an array of one
    dimension, and a matrix whose ``dimnames`` come after its other attributes. It also marks a
    table of numbers that is a data frame in R, and no matrix.
    """
    metadata = {"r_name": r_name, "optional": optional, "rows": rows, "held_as": held_as}
    return field(metadata=metadata, **kwargs)


@dataclass_transform(eq_default=False, field_specifiers=(component, field))
def result(cls: type[T]) -> type[T]:
    """Make a result class: a dataclass that the registry knows."""
    cls = dataclass(eq=False, repr=False)(cls)
    declare_class(cls)
    return cls


@dataclass(eq=False, repr=False)
class Result(Classed):
    """An R list with a class. A field whose name starts with an underscore is no component.

    As in R, assigning to a new name adds a component: ``km["means"] = ...`` or ``km.means = ...``.
    A subclass gives R's print-out in `_text`, or derives from `rport._format.shown.ListResult`.
    """

    # Tuples, so that a shallow copy shares nothing that can change.
    _added: tuple[tuple[str, Any], ...] = field(default=(), kw_only=True)
    _key_order: tuple[str, ...] = field(default=(), kw_only=True)

    @classmethod
    @cache
    def r_names(cls) -> dict[str, Field[Any]]:
        """Every component that the class can have, by R's name and in R's order."""
        return {
            declared.metadata.get("r_name") or declared.name.replace("_", "."): declared
            for declared in fields(cls)
            if not declared.name.startswith("_")
        }

    def keys(self) -> list[str]:
        """R's ``names(x)``."""
        names = [
            name
            for name, declared in self.r_names().items()
            if not declared.metadata.get("optional") or getattr(self, declared.name) is not None
        ]
        names += self.added_components()
        place = {name: at for at, name in enumerate(self._key_order)}
        return sorted(names, key=lambda name: place.get(name, len(place)))

    def added_components(self) -> dict[str, Any]:
        """The components that the class does not declare, by name."""
        return dict(self._added)

    def set_key_order(self, names: Iterable[str]) -> None:
        """List the components in this order, as R had them. Any others follow."""
        self._key_order = tuple(names)

    @classmethod
    def data_frames(cls) -> list[str]:
        """The components that are declared to be data frames in R."""
        declared = cls.r_names().items()
        return [name for name, own in declared if own.metadata.get("held_as") == "data.frame"]

    def row_order(self) -> pd.Index | None:
        """The labels of the observations in their original order, if the class has such rows."""
        return None

    def as_in_r(self) -> Self:
        """The result as R holds it, for print-outs and for R. The result itself is not changed.

        Where the input had no row names, rport names a row by its label in the default index and
        R by its number from 1. A class that names such rows overrides this and `from_r`.
        """
        return self

    def from_r(self) -> Self:
        """The inverse of `as_in_r`, for a result that was just read from R."""
        return self

    def __getitem__(self, name: str) -> Any:
        added = self.added_components()
        if name in added:
            return added[name]
        if attribute := self._field(name):
            return getattr(self, attribute)
        known = ", ".join(self.keys() or self.r_names())
        raise KeyError(f"no component {name!r}: there are {known}")

    def __setitem__(self, name: str, value: Any) -> None:
        if not isinstance(name, str):
            raise TypeError(f"the name of a component must be text, not {name!r}")
        added = self.added_components()
        if name not in added and (attribute := self._field(name)):
            setattr(self, attribute, value)
        else:
            self._added = tuple((added | {name: value}).items())

    def __delitem__(self, name: str) -> None:
        added = self.added_components()
        if name not in added:
            raise KeyError(f"{name!r} is not an added component, and only those can be removed")
        del added[name]
        self._added = tuple(added.items())

    if not TYPE_CHECKING:  # Type checkers should still report a misspelt field.

        def __getattr__(self, name: str) -> Any:
            if r_name := self._added_name(name):
                return self[r_name]
            return object.__getattribute__(self, name)

        def __setattr__(self, name: str, value: Any) -> None:
            is_declared = name in self.__dataclass_fields__ or hasattr(type(self), name)
            if is_declared or name.startswith("_") or name in vars(self):
                object.__setattr__(self, name, value)
            else:
                Result.__setitem__(self, self._added_name(name) or name, value)

    def __iter__(self) -> Iterator[Any]:
        """The components' names, as for a dict."""
        return iter(self.keys())

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __str__(self) -> str:
        return self.as_in_r()._text()

    def __repr__(self) -> str:
        return display.brief_text(self.__str__)

    def _repr_html_(self) -> str | None:
        return display.as_html(" ".join(self.r_class[:1]) or "list", self.shown_parts(), repr(self))

    def _ipython_key_completions_(self) -> list[str]:
        return self.keys()

    def shown_parts(self) -> dict[str, Any]:
        """What a notebook shows, by name."""
        return {name: self[name] for name in self.keys()}

    def _text(self) -> str:
        """R's ``print(x)`` under the current options, without the last newline."""
        raise NotImplementedError(f"{type(self).__name__} needs `_text`, or the base ListResult")

    def _field(self, name: str) -> str | None:
        """The field that holds the component which R or Python calls `name`."""
        for r_name, declared in self.r_names().items():
            if name in (r_name, declared.name):
                return declared.name
        return None

    def _added_name(self, attribute: str) -> str | None:
        """The added component that `attribute` spells, with or without underscores for dots."""
        names = (name for name, _ in self._added if attribute in (name, name.replace(".", "_")))
        return None if attribute.startswith("_") else next(names, None)
