"""How a class says what it looks like in R, so that `rport.io` need not know the class.

Most result classes need nothing from here. They are lists in R, and their fields' types say how
each component converts. A class that R lays out otherwise has an `r_class`, and these methods::

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        return cls(stored.values(), stored.attribute("Size", int))

    def to_layout(self) -> Layout:
        return Layout(self.values, {"Size": self.size})

`from_layout` returns None for a value that is not its own, as when two classes share an `r_class`.
`to_layout` may be left out where R's value is ``np.asarray(x)`` with ``x.r_attributes()``. R's
``class`` is added for both, and attributes that `from_layout` never asks for go back to R too.

A class that R nests to any depth also has ``flattened()``, which gives its contents as a dict of
flat columns. The recorder then stores its nodes side by side, and the comparer reads that dict.
"""

from dataclasses import dataclass, field
from typing import Any, Protocol

import pandas as pd
from numpy.typing import NDArray


@dataclass(slots=True)
class Layout:
    """A value on its way to R."""

    data: Any
    """Whatever `saveRDS` takes. A list of `Layout` is R's list, and may be nested to any depth."""
    attributes: dict[str, Any] = field(default_factory=dict)
    """By R's names, in R's order. Those that are None are left out."""


class RepeatedName(str):
    """A name's later use in one of R's lists. As with R's ``$``, a look-up finds only the first."""

    def __eq__(self, other: object) -> bool:
        return self is other

    __hash__ = object.__hash__


class Stored(Protocol):
    """A value that comes from R. Only what is asked for is converted, so it may have any depth."""

    @property
    def is_list(self) -> bool: ...

    @property
    def attribute_names(self) -> list[str]: ...

    def items(self) -> "list[Stored]":
        """The elements of a list."""

    def converted(self) -> Any:
        """The whole value, as `readRDS` would give it."""

    def values(self) -> NDArray[Any]:
        """The cells of a vector or an array, in its shape. Text has the dtype `object`."""

    def axes(self) -> list[pd.Index | None]:
        """R's ``names`` or ``dimnames``, as text, with each axis's title as its `name`."""

    def attribute(self, name: str, wanted: Any = Any) -> Any:
        """An attribute, converted as a field of type `wanted` would be, or None if it is absent."""

    def settings(self, name: str) -> Any:
        """An attribute that may be a list with a `RepeatedName`, in which only NULL is None."""
