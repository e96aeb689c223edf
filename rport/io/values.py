"""R's values as plain Python data: what files hold, and what the comparer compares."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

NA_INTEGER = -(2**31)
NA_PAYLOAD = 1954
"""The low word of the NaN that is R's NA."""
NUMERIC = ("logical", "integer", "double")


@dataclass(slots=True, eq=False)
class RValue:
    """One R value.

    ============================ ==========================================================
    kind                         data
    ============================ ==========================================================
    NULL                         an empty tuple
    logical, integer             a flat int32 array, with `NA_INTEGER` for NA
    double                       a flat float64 array, column by column
    character                    a list of str, with None for NA
    list                         a list of RValue
    call, formula, function      a list of one str: the code, or the function's name
    other                        a list of one str: what the value is, such as "environment"
    ============================ ==========================================================
    """

    kind: str
    data: Any = ()
    attributes: dict[str, "RValue"] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.data)

    def __bool__(self) -> bool:
        return self.kind != "NULL"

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
        return {str(name): each for name, each in zip(self.names or (), self.data, strict=False)}

    def floats(self) -> Any:
        """The numbers as doubles, with NaN for NA."""
        if self.kind == "double":
            return self.data
        return np.where(self.data == NA_INTEGER, np.nan, self.data)


NULL = RValue("NULL")


@dataclass(frozen=True)
class Foreign:
    """Stands in a result for a plot or a function that only R can use."""

    what: str

    def __repr__(self) -> str:
        return f"<R's {self.what}>"


def strings(values: Any) -> RValue:
    return RValue("character", list(values))


def integers(values: Any) -> RValue:
    return RValue("integer", np.asarray(values, dtype=np.int32))


def named_list(items: dict[str, RValue]) -> RValue:
    return RValue("list", list(items.values()), {"names": strings(items)})


def present(attributes: dict[str, RValue]) -> dict[str, RValue]:
    """Without those that are NULL, which in R is to have no such attribute."""
    return {name: value for name, value in attributes.items() if value}
