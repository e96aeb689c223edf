"""What all results share: R's component names, R's text and a stable name in pickles."""

from collections.abc import Iterator
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, TypeVar, dataclass_transform

T = TypeVar("T")


def component(r_name: str | None = None, *, optional: bool = False, **kwargs: Any) -> Any:
    """Declare a field whose R name is not its own with dots for underscores, or is optional.

    An optional component is absent from R's list when it is None; any other is NULL there.
    """
    return field(metadata={"r_name": r_name, "optional": optional}, **kwargs)


@dataclass_transform(eq_default=False, field_specifiers=(component, field))
def result(cls: type[T]) -> type[T]:
    """Make a result class: a dataclass that pickles as ``rport.NAME``, wherever it is defined."""
    cls = dataclass(eq=False, repr=False)(cls)
    cls.__module__ = "rport"
    return cls


class Result:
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
        return self._text()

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
