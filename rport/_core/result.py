"""What all results share: R's component names, R's text and a stable name in pickles."""

from collections.abc import Iterator
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from rport._core.pickling import PublicClass
from rport._core.registry import declare_class

T = TypeVar("T")


def component(
    r_name: str | None = None, *, optional: bool = False, rows: bool = False, **kwargs: Any
) -> Any:
    """Declare a field whose R name is not its own with dots for underscores, or is optional.

    An optional component is absent from R's list when it is None; any other is NULL there.
    `rows` says that the component is, or is indexed by, the labels of the observations.
    """
    return field(metadata={"r_name": r_name, "optional": optional, "rows": rows}, **kwargs)


@dataclass_transform(eq_default=False, field_specifiers=(component, field))
def result(cls: type[T]) -> type[T]:
    """Make a result class: a dataclass that the registry knows."""
    cls = dataclass(eq=False, repr=False)(cls)
    declare_class(cls)
    return cls


class Result(metaclass=PublicClass):
    """An R list with a class. A field whose name starts with an underscore is no component.

    Subclasses give R's print-out by overriding `_text`.
    """

    r_class: ClassVar[tuple[str, ...]] = ()
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @classmethod
    def r_names(cls) -> dict[str, Field[Any]]:
        """Every component that the class can have, by R's name and in R's order."""
        return {
            each.metadata.get("r_name") or each.name.replace("_", "."): each
            for each in fields(cls)
            if not each.name.startswith("_")
        }

    def keys(self) -> list[str]:
        """R's ``names(x)``."""
        return [
            name
            for name, each in self.r_names().items()
            if not each.metadata.get("optional") or getattr(self, each.name) is not None
        ]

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
        return getattr(self, self._field(name))

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, self._field(name), value)

    def __iter__(self) -> Iterator[Any]:
        """The components' names, as for a dict."""
        return iter(self.keys())

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __repr__(self) -> str:
        return self.as_in_r()._text()

    def _text(self) -> str:
        """R's ``print(x)`` under the current options, without the last newline."""
        from rport._format import list_text

        return list_text({name: self[name] for name in self.keys()})

    def _field(self, name: str) -> str:
        for r_name, each in self.r_names().items():
            if name in (r_name, each.name):
                return each.name
        raise KeyError(
            f"no component {name!r}: there are {', '.join(self.keys() or self.r_names())}"
        )
