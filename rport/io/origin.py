"""Sending back to R, exactly as it came, whatever was not changed in Python.

pandas has no place for much that R stores: a tibble's class, a duration's units, haven's labels.
Where converting back would lose something, the object keeps its `Origin`: R's own value, and a
digest of what the object held when it arrived. pandas copies `attrs` onto other values, so the
origin is used only for an object, or a column, that still has that digest.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from rport._attributes import ORIGIN
from rport._core.result import Result
from rport.io.decode import SHAPE_ATTRIBUTES
from rport.io.encode import Encoder
from rport.io.encode_vectors import InexactError
from rport.io.inert import InertDecoder
from rport.io.stream_format import Type
from rport.io.values import Inert, RValue

_IN_RESULT = "_origin"
_CHUNK = 2**15  # Numbers that are compared at once.


@dataclass(frozen=True)
class _Column:
    """A column of R's data frame, and the columns that it became: several, if it is a matrix."""

    name: str
    stored: RValue
    labels: list[str]
    digests: list[bytes]


class Origin(str):
    """To pandas, Parquet and pickle it is an empty string, so that they never store R's data."""

    stored: RValue
    digest: bytes
    columns: dict[str, _Column]
    """Those that would lose something, by their first label."""

    def attributes_of(self, x: Any) -> dict[str, Any]:
        """What R stored with `x`, for `attr`. Nothing, if `x` has changed."""
        stored = _unchanged(x, self, _Digester(False), None)
        if stored is None and isinstance(x, pd.Series):
            stored = _unchanged_column(x, self)
        attributes = {} if stored is None else stored.attributes
        names = [name for name in attributes if name not in (*SHAPE_ATTRIBUTES, "row.names")]
        return {name: OriginDecoder().decode(attributes[name]) for name in names}

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, ()


class OriginDecoder(InertDecoder):
    """The decoder of `readRDS`, `load` and `from_r`."""

    def decode(self, value: RValue) -> Any:
        found = super().decode(value)
        if isinstance(found, (Inert, dict, list)) or not _can_carry(found):
            return found
        digester = _Digester(self.row_numbers)
        with suppress(TypeError, ValueError):  # It has arrived, even if it cannot go back.
            returning = digester.encode(found)
            if not _are_identical(returning, value):
                origin = Origin()
                origin.stored, origin.digest = value, _digest(returning)
                is_table = "data.frame" in value.classes and "data.frame" in returning.classes
                origin.columns = _lossy_columns(value, returning) if is_table else {}
                if type(found) is pd.DataFrame:  # pandas 2 caches columns, with the attrs they had.
                    found = found.copy(deep=False)
                _carrier(found)[_key(found)] = origin
        return found


class OriginEncoder(Encoder):
    """The encoder of `saveRDS`, `save` and `to_r`."""

    def encode(self, x: Any, matrix: bool | None = None) -> RValue:
        origin = _origin(x)
        stored = (
            None if origin is None else _unchanged(x, origin, _Digester(self.row_numbers), matrix)
        )
        return super().encode(x, matrix) if stored is None else stored

    def column(self, x: pd.Series) -> RValue:
        origin = _origin(x)
        stored = None if origin is None else _unchanged_column(x, origin)
        return super().column(x) if stored is None else stored

    def frame_columns(self, x: pd.DataFrame) -> list[tuple[str, RValue]]:
        """Join again the columns that were one matrix in R."""
        columns = super().frame_columns(x)
        origin = _origin(x)
        for spread in () if origin is None else origin.columns.values():
            labels = [name for name, _ in columns]
            if len(spread.labels) > 1 and spread.labels[0] in labels:
                start = labels.index(spread.labels[0])
                span = slice(start, start + len(spread.labels))
                digests = [_digest(column) for _, column in columns[span]]
                if (labels[span], digests) == (spread.labels, spread.digests):
                    columns[span] = [(spread.name, spread.stored)]
        return columns


class _Digester(Encoder):
    """Only for digests, and so it need not refuse the integers that came as bit64's."""

    def column(self, x: pd.Series) -> RValue:
        try:
            return super().column(x)
        except InexactError:
            return RValue("large integers", [str(number) for number in x])


def _can_carry(x: Any) -> bool:
    return isinstance(x, Result) or isinstance(getattr(x, "attrs", None), dict)


def _carrier(x: Any) -> dict[str, Any]:
    return vars(x) if isinstance(x, Result) else x.attrs


def _key(x: Any) -> str:
    return _IN_RESULT if isinstance(x, Result) else ORIGIN


def _origin(x: Any) -> Origin | None:
    if type(x) in (float, int, str, bool, np.ndarray):
        return None
    found = _carrier(x).get(_key(x)) if not isinstance(x, Inert) and _can_carry(x) else None
    return found if isinstance(found, Origin) else None


def _unchanged(x: Any, origin: Origin, digester: Encoder, matrix: bool | None) -> RValue | None:
    with suppress(TypeError, ValueError):  # The real conversion reports it.
        if _digest(digester.encode(x, matrix)) == origin.digest:
            return origin.stored
    return None


def _unchanged_column(x: pd.Series, origin: Origin) -> RValue | None:
    column = origin.columns.get(x.name) if isinstance(x.name, str) else None
    if column is not None and column.digests == [_digest(_Digester().column(x))]:
        return column.stored
    return None


def _lossy_columns(stored: RValue, returning: RValue) -> dict[str, _Column]:
    found, start = {}, 0
    for name, column in zip(stored.names or (), stored.data, strict=False):
        span = slice(start, start := start + _width(column))
        labels = list(map(str, (returning.names or [])[span]))
        parts = returning.data[span]
        if labels and not (len(parts) == 1 and _are_identical(parts[0], column)):
            found[labels[0]] = _Column(str(name), column, labels, list(map(_digest, parts)))
    return found


def _width(column: RValue) -> int:
    if "data.frame" in column.classes and column.kind == "list":
        return sum(map(_width, column.data))
    return column.shape[1] if len(column.shape) == 2 and column.inside is None else 1


def _are_identical(first: RValue, second: RValue) -> bool:
    """Whether their digests would be equal, which is quicker to see without making them."""
    waiting = [(first, second)]
    while waiting:
        one, other = waiting.pop()
        if one is other:
            continue
        if _is_kept(one) or _is_kept(other) or _outline(one) != _outline(other):
            return False
        waiting += [(part, other.attributes[name]) for name, part in one.attributes.items()]
        if one.kind == "list":
            waiting += zip(one.data, other.data, strict=True)
        elif isinstance(one.data, np.ndarray):
            if not _have_same_bits(one.data, other.data):
                return False
        elif one.data != other.data:
            return False
    return True


def _have_same_bits(one: np.ndarray, other: np.ndarray) -> bool:
    return all(
        one[start : start + _CHUNK].tobytes() == other[start : start + _CHUNK].tobytes()
        for start in range(0, len(one), _CHUNK)
    )


def _is_kept(value: RValue) -> bool:
    """Whether it only ever goes back as the very object that was read."""
    return value.inside is not None and not value.is_a(Type.OBJECT)


def _outline(value: RValue) -> tuple[str, int, bool, list[str]]:
    return value.kind, len(value.data), value.is_s4, sorted(value.attributes)


def _digest(value: RValue) -> bytes:
    """Equal for values that R would find identical, down to the bits of their numbers."""
    digest = hashlib.sha256()
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if _is_kept(part):
            digest.update(b"%d;" % id(part))
            continue
        digest.update(ascii(_outline(part)).encode())
        waiting += [part.attributes[name] for name in sorted(part.attributes)]
        if part.kind == "list":
            waiting += part.data
        elif isinstance(part.data, np.ndarray):
            digest.update(np.ascontiguousarray(part.data).data)
        else:
            digest.update(ascii(part.data).encode())
    return digest.digest()
