"""What printing, `str`, `summary` and `attr` ask of a value that has a class in R."""

from typing import Any, ClassVar, Protocol, runtime_checkable

from rport._core.pickling import PublicClass


class Classed(metaclass=PublicClass):
    """The base of results, and of the pandas objects that stand for R's tables and summaries."""

    r_class: ClassVar[tuple[str, ...]] = ()

    def r_attributes(self) -> dict[str, Any]:
        """R's attributes, other than ``class``, that the value's names and shape do not give."""
        return {}

    def r_titles(self) -> list[str]:
        """R's ``names(dimnames(x))``."""
        return []


@runtime_checkable
class PrintsItself(Protocol):
    """A value with a print method. Its keywords are the arguments that `print` takes for it."""

    def _text(self) -> str:
        """R's ``print(x)`` under the current options, without the last newline."""


def class_of(x: object) -> tuple[str, ...]:
    """R's ``oldClass(x)``: nothing for a plain vector, matrix, list or data frame."""
    return x.r_class if isinstance(x, Classed) else ()


def as_in_r(x: Any) -> Any:
    """`x` with R's numbers for the rows that rport names by the default index's own labels."""
    return x.as_in_r() if hasattr(type(x), "as_in_r") else x
