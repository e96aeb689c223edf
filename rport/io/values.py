"""R's values as plain Python data: what files hold, and what the comparer compares."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rport._core.pickling import PublicClass
from rport.io.stream_format import CHAINS, Type

NA_INTEGER = -(2**31)
NA_PAYLOAD = 1954
"""The low word of the NaN that is R's NA."""
NA_REAL = np.array(0x7FF << 52 | NA_PAYLOAD).view(np.float64)
NA_INTEGER64 = -(2**63)
NUMERIC = ("logical", "integer", "double")
ATOMIC = (*NUMERIC, "complex", "character")
CODE = ("call", "formula")


class UnsupportedError(TypeError):
    """The value has no counterpart in rport."""


class UnreadableError(ValueError):
    """The file is not one of R's, is damaged, or is past a limit."""


@dataclass(slots=True, eq=False, repr=False)
class RValue:
    """One R value.

    ============================ ==========================================================
    kind                         data
    ============================ ==========================================================
    NULL                         an empty tuple
    logical, integer             a flat int32 array, with `NA_INTEGER` for NA
    double, complex, raw         a flat float64, complex128 or uint8 array, column by column
    character                    a list of str, with None for NA
    list                         a list of RValue
    call, formula, function      a list of one str: the code, or the function's name
    other                        a list of one str: what the value is, such as "environment"
    ============================ ==========================================================

    The last two rows have an `inside` if they come from R's own serialization. A recording stores
    only their text.
    """

    kind: str
    data: Any = ()
    attributes: dict[str, "RValue"] = field(default_factory=dict)
    is_s4: bool = False
    inside: "Inside | None" = None

    def __len__(self) -> int:
        return len(self.data)

    def __bool__(self) -> bool:
        return self.kind != "NULL"

    def __repr__(self) -> str:
        return f"<RValue: {self.kind} of length {len(self)}, with {list(self.attributes)}>"

    def attribute(self, name: str) -> "RValue":
        return self.attributes.get(name, NULL)

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.attribute("class").data)

    @property
    def names(self) -> list[str | None] | None:
        return self.attribute("names").data or None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(int, self.attribute("dim").data)) or (len(self),)

    def components(self) -> dict[str, "RValue"]:
        """The elements of a named list."""
        return {str(name): part for name, part in zip(self.names or (), self.data, strict=False)}

    def floats(self) -> Any:
        """The numbers as doubles, with NaN for NA."""
        if self.kind == "double":
            return self.data
        return np.where(self.data == NA_INTEGER, np.nan, self.data)

    def is_a(self, *types: Type) -> bool:
        return self.inside is not None and self.inside.type in types

    def pairs(self) -> Iterator[tuple[str, "RValue"]]:
        """The names and values of a pairlist or a call."""
        chain = self
        while chain.inside is not None and chain.inside.type in CHAINS:
            yield from zip(chain.inside.names, chain.inside.parts, strict=True)
            chain = chain.inside.rest


NULL = RValue("NULL")


@dataclass(slots=True, eq=False, repr=False)
class Inside:
    """What R stored for something other than a vector, so that it can be stored again.

    ======================== ===============================================================
    type                     holds
    ======================== ===============================================================
    pairlist, call, dots     `parts`, `names` and `levels` for each cell, and then `rest`
    closure, promise         `parts`: environment, parameters or value, and code
    environment              `parts`: parent, bindings and hash table; `levels`: its lock
    symbol, builtin, package `names`
    any other                `parts`, in the order in which they are stored
    ======================== ===============================================================
    """

    type: Type
    parts: list[RValue] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    levels: list[int] = field(default_factory=list)
    rest: RValue = NULL


@dataclass(frozen=True)
class Foreign:
    """Stands in a result for a plot or a function that only R can use."""

    what: str

    def __repr__(self) -> str:
        return f"<R's {self.what}>"


class Inert:
    """A Python object that only holds one of R's values, and goes back to R as that."""

    _stored: RValue


class RList(list[Any], metaclass=PublicClass):
    """A list from R that a plain Python list would not bring back.

    R: ``list(1, "a")``. rport: ``r.RList([1.0, "a"])``.

    `saveRDS` takes a plain list of single values for a vector, and this one for a list. In all
    else it is a `list`.

    Examples
    --------
    >>> import rport as r
    >>> r.RList([1.0, "a"]) == [1.0, "a"]
    True
    """


def strings(values: Any) -> RValue:
    return RValue("character", values.tolist() if isinstance(values, np.ndarray) else list(values))


def integers(values: Any) -> RValue:
    return RValue("integer", np.asarray(values, dtype=np.int32))


def named_list(items: dict[str, RValue]) -> RValue:
    return RValue("list", list(items.values()), {"names": strings(items)})


def chain(type: Type, pairs: Iterable[tuple[str, RValue]]) -> RValue:
    """A pairlist or a call. With no cells it is NULL."""
    inside = Inside(type)
    for name, part in pairs:
        inside.names.append(name)
        inside.parts.append(part)
        inside.levels.append(0)
    return RValue("other", ["pairlist"], inside=inside) if inside.parts else NULL


def present(attributes: dict[str, RValue]) -> dict[str, RValue]:
    """Without those that are NULL, which in R is to have no such attribute."""
    return {name: value for name, value in attributes.items() if value}


def with_attributes(value: RValue, attributes: dict[str, RValue]) -> RValue:
    """A copy of `value` that shares its data, and has these attributes too."""
    merged = value.attributes | present(attributes)
    return RValue(value.kind, value.data, merged, value.is_s4, value.inside)


def counted_rows(row_names: RValue) -> int | None:
    """R stores the row names 1 to n as NA and n, with a negative n if they are automatic."""
    is_counted = row_names.kind == "integer" and len(row_names) == 2
    return int(row_names.data[1]) if is_counted and row_names.data[0] == NA_INTEGER else None
