"""What has no counterpart in Python arrives as an inert value, and costs its neighbours nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from rport._core.classed import Classed
from rport._core.errors import DataWarning, TooLargeError, warn
from rport._format.values import is_list
from rport.io import decode_vectors as vectors
from rport.io.decode import SHAPE_ATTRIBUTES, Decoder
from rport.io.serialize import serialized
from rport.io.stream_format import CHAINS, FIXED_ENVIRONMENTS, Type
from rport.io.unserialize import read_bytes
from rport.io.values import (
    ATOMIC,
    Inert,
    RList,
    RValue,
    UnreadableError,
    UnsupportedError,
)

_NAMES_SHOWN = 12
# What a conversion raises on a value that has a known class but not that class's structure.
_MISFITS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


class RObject(Inert, Classed):
    """One of R's values that has no counterpart in Python, such as an ``lm`` or an S4 object.

    R: ``model$coefficients``. rport: ``model["coefficients"]`` or ``model.coefficients``.

    `readRDS`, `load` and `from_r` make these. Its parts are converted when they are asked for, by
    name or by position from 0. They are a list's elements, an S4 object's slots, an environment's
    variables, or a function's "environment", "formals" and "body". Nothing in it is ever run. It
    cannot be changed, and goes back to R as it came.

    Attributes
    ----------
    r_class : tuple of str
        R's ``class`` attribute, or ``()`` if there is none.
    r_type : str
        What it is without its class, such as "list", "double", "function" or "S4 object".
    attributes : dict
        R's ``attributes(x)``.

    Examples
    --------
    >>> import rport as r
    >>> r.saveRDS({"k": 3, "": "unnamed"}, "a.rds")  # R: list(k = 3L, "unnamed")
    >>> partly_named = r.readRDS("a.rds")
    >>> partly_named
    <R's list: k>
    >>> partly_named["k"], partly_named[1]
    (3, 'unnamed')
    """

    def __init__(self, stored: RValue, decoder: "InertDecoder") -> None:
        self._stored, self._row_numbers, self._decoder_type = (
            stored,
            decoder.row_numbers,
            type(decoder),
        )
        vars(self)["r_class"] = stored.classes
        self.r_type: str = stored.data[0] if stored.kind == "other" else stored.kind

    @property
    def attributes(self) -> dict[str, Any]:
        return {name: self._decode(value) for name, value in self._stored.attributes.items()}

    def r_attributes(self) -> dict[str, Any]:
        return self.attributes

    def unclass(self) -> Any:
        """R's ``unclass``: the bare vector, matrix or list, with only its names and shape."""
        if self._stored.inside is not None:
            return dict(self.items())
        kept = {name: x for name, x in self._stored.attributes.items() if name in SHAPE_ATTRIBUTES}
        return self._decode(RValue(self._stored.kind, self._stored.data, kept))

    def keys(self) -> list[str]:
        """The names of the parts that have one."""
        return [name for name, _ in self._parts if name]

    def items(self) -> list[tuple[str, Any]]:
        """Every part, with its name or with ""."""
        return [(name, self._decode(part)) for name, part in self._parts]

    def __getitem__(self, which: str | int) -> Any:
        if not isinstance(which, str):
            return self._decode(self._parts[which][1])
        for name, part in self._parts:
            if name == which:
                return self._decode(part)
        raise KeyError(f"no part {which!r} in {self!r}")

    def __getattr__(self, attribute: str) -> Any:
        if not attribute.startswith("_"):
            for name in self.keys():
                if attribute in (name, name.replace(".", "_")):
                    return self[name]
        raise AttributeError(f"this RObject has no part {attribute!r}")

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __repr__(self) -> str:
        names = self.keys()
        listed = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
        what = self.r_class[0] if self.r_class else self.r_type
        if self._stored.inside is not None and self._stored.inside.type in FIXED_ENVIRONMENTS:
            listed = FIXED_ENVIRONMENTS[self._stored.inside.type]
        return f"<R's {what}: {listed}>" if listed else f"<R's {what}>"

    def _text(self) -> str:
        return repr(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getstate__(self) -> tuple[bytes, bool]:
        return serialized(self._stored), self._row_numbers

    def __setstate__(self, state: tuple[bytes, bool]) -> None:
        stored, row_numbers = state
        RObject.__init__(self, read_bytes(stored, "the pickle"), InertDecoder(row_numbers))

    def _decode(self, value: RValue) -> Any:
        return self._decoder_type(self._row_numbers).decode(value)

    @cached_property
    def _parts(self) -> list[tuple[str, RValue]]:
        value, inside = self._stored, self._stored.inside
        if inside is None or inside.type == Type.EXPRESSION:
            elements = inside.parts if inside else value.data if value.kind == "list" else []
            names = value.names or [""] * len(elements)
            return [(name or "", part) for name, part in zip(names, elements, strict=False)]
        if inside.type in CHAINS:
            return list(value.pairs())
        match inside.type:
            case Type.OBJECT:
                return [(name, slot) for name, slot in value.attributes.items() if name != "class"]
            case Type.ENVIRONMENT:
                _, bindings, table = inside.parts
                buckets = [bindings, *(table.data if table.kind == "list" else ())]
                return sorted(
                    (pair for x in buckets for pair in x.pairs()), key=lambda pair: pair[0]
                )
            case Type.CLOSURE | Type.PROMISE:
                middle = "formals" if inside.type == Type.CLOSURE else "value"
                parts = map(_uncompiled, inside.parts)
                return list(zip(("environment", middle, "body"), parts, strict=True))
        return []


def _uncompiled(value: RValue) -> RValue:
    return value.inside.parts[0] if value.inside and value.is_a(Type.BYTECODE) else value


class InertDecoder(Decoder):
    """Gives an `RObject` where `Decoder` would refuse a value, or leave out some of it."""

    def convert(self, value: RValue) -> Any:
        with _passing_over_misfits():
            return super().convert(value)
        return RObject(value, self)

    def needs_labels(self, value: RValue) -> bool:
        """Only pandas' and xarray's objects can carry further attributes."""
        return super().needs_labels(value) or bool(value.attributes.keys() - {"dim"})

    def plain_list(self, value: RValue) -> Any:
        if value.attributes.keys() - {"names"}:
            raise UnsupportedError("a list with attributes")
        found = super().plain_list(value)
        return found if is_list(found) and (value.names or not value.attributes) else RList(found)

    def column(self, name: str, value: RValue, height: int) -> pd.Series:
        with _passing_over_misfits():
            return super().column(name, value, height)
        inert = RObject(value, self)
        if value.kind in ATOMIC and len(value) == height:
            arrival, cells = "its bare values", pd.Series(vectors.bare_column(value))
        elif value.kind == "list" and len(value) == height:
            arrival, cells = "a list", super().column(name, RValue("list", value.data), height)
        else:
            arrival = "one RObject, which stands in every row"
            cells = pd.Series(np.fromiter((inert for _ in range(height)), object, height))
        warn(
            f"column {name!r}, {inert!r}, has no counterpart and arrives as {arrival}", DataWarning
        )
        return cells


@contextmanager
def _passing_over_misfits() -> Iterator[None]:
    """Leave the block if its value cannot be converted. The limits still stop the whole file."""
    try:
        yield
    except (UnreadableError, TooLargeError):
        raise
    except _MISFITS:
        pass
