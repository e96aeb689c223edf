"""R's classed values as rport's results, by what each class declares."""

import dataclasses
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rport._core.layout import RepeatedName
from rport._core.registry import r_class_of
from rport._core.result import Result
from rport.io import decode_vectors as vectors
from rport.io.classes import alternatives, classes_for, field_types
from rport.io.values import ATOMIC, NULL, NUMERIC, Foreign, RValue, UnsupportedError


class Converter(Protocol):
    """The part of `Decoder` that results need."""

    def decode(self, value: RValue) -> Any: ...
    def convert(self, value: RValue) -> Any: ...
    def series(self, value: RValue) -> pd.Series: ...
    def matrix(self, value: RValue) -> pd.DataFrame: ...


def decode_result(value: RValue, decoder: Converter) -> Any:
    """The object of the first class that takes `value`, or None if none does."""
    for cls in classes_for(value):
        found: Any = None
        if from_layout := getattr(cls, "from_layout", None):
            found = from_layout(_Stored(value, decoder))
        elif value.kind == "list" and issubclass(cls, Result):
            found = _from_components(cls, value, decoder)
        if isinstance(found, Result):
            if r_class_of(cls) != value.classes:  # One class of rport's may serve several of R's.
                vars(found)["r_class"] = value.classes
            return found.from_r()
        if found is not None:
            return found
    return None


def _from_components(cls: type[Result], value: RValue, decoder: Converter) -> Result | None:
    parts, declared = value.components(), cls.r_names()
    if len(parts) < len(value) or "" in parts or not parts.keys() & declared.keys():
        return None
    given: dict[str, Any] = {}
    for name, field in declared.items():
        if name in parts:
            given[field.name] = _component(parts[name], field_types(cls)[field.name], decoder)
        elif field.default is field.default_factory is dataclasses.MISSING:
            given[field.name] = None
    found = cls(**given)
    for name, part in parts.items():
        if name not in declared:
            found[name] = _or_placeholder(part, decoder.decode)
    if found.keys()[: len(parts)] != list(parts):
        found.set_key_order(parts)
    return found


def _component(value: RValue, wanted: Any, decoder: Converter) -> Any:
    """Choose by a field's type among the Python forms that one R value can take."""
    allowed = alternatives(wanted)
    if Foreign in allowed:
        return Foreign("plot")
    if value.kind not in ATOMIC or not vectors.is_plain(value):
        return _or_placeholder(value, decoder.convert)
    is_flag = value.kind == "logical" and len(value) == 1
    wants_array = np.ndarray in allowed
    if is_flag and vectors.has_na(value) and type(None) in allowed:
        return None  # As for a tree that pheatmap did not grow.
    if len(value.shape) == 2:
        is_array = wants_array and pd.DataFrame not in allowed
        return vectors.array(value) if is_array else decoder.matrix(value)
    if is_flag and bool in allowed:
        return decoder.convert(value)
    if pd.Index in allowed and not (wants_array and value.kind in NUMERIC):
        return vectors.index(value)
    if pd.Series in allowed and (value.names or not wants_array):
        return decoder.series(value)
    if wants_array:
        return vectors.array(value)
    if len(value) == 1 and not vectors.has_na(value) and allowed <= {int, float, str, type(None)}:
        return vectors.flat(value).tolist()[0]  # Even if it has a name.
    return decoder.convert(value)


def _or_placeholder(value: RValue, decode: Callable[[RValue], Any]) -> Any:
    try:
        return decode(value)
    except UnsupportedError:
        if value.kind in ("other", "function"):
            return Foreign(value.kind if value.kind == "function" else value.data[0])
        if value.classes and value.kind == "list" and not classes_for(value):
            return Foreign(value.classes[0])
        raise


@dataclasses.dataclass(slots=True)
class _Stored:
    """`rport._core.layout.Stored`, for an `RValue`."""

    value: RValue
    decoder: Converter

    @property
    def is_list(self) -> bool:
        return self.value.kind == "list"

    @property
    def attribute_names(self) -> list[str]:
        return list(self.value.attributes)

    def items(self) -> "list[_Stored]":
        return [_Stored(part, self.decoder) for part in self.value.data]

    def converted(self) -> Any:
        return self.decoder.decode(self.value)

    def values(self) -> np.ndarray:
        return vectors.array(self.value)

    def axes(self) -> list[pd.Index | None]:
        return vectors.axes(self.value)

    def attribute(self, name: str, wanted: Any = Any) -> Any:
        found = self.value.attribute(name)
        return _component(found, wanted, self.decoder) if found else None

    def settings(self, name: str) -> Any:
        found = self.value.attribute(name)
        if found.kind != "list" or found.classes or not (found.names and all(found.names)):
            return self.attribute(name)
        settings: dict[str, Any] = {}
        for key, part in zip(map(str, found.names), found.data, strict=True):
            value = self.decoder.decode(part)
            if value is None and part.kind != NULL.kind:
                value = np.nan
            settings[RepeatedName(key) if key in settings else key] = value
        return settings
