"""The text of R's ``str``: a line for text value, and below it its components and attributes."""

from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from rport._attributes import attributes, named_scaling
from rport._core.arguments import as_bool, as_int
from rport._core.classed import Classed, as_in_r, class_of
from rport._core.labels import names_of
from rport._core.options import settings
from rport._core.result import Result
from rport._core.types import ArrayConvertible
from rport._format.atomic import Atomic, as_text, columns, first_values
from rport._format.matrices import column_names
from rport._format.rounding import signif
from rport._format.strings import align, display_width, escape
from rport._format.times import TimeClass, format_times, seconds, time_class
from rport._format.values import is_list, is_matrix, is_opaque, plain

_ABBREVIATIONS = {"logical": "logi", "integer": "int", "numeric": "num", "character": "chr"}
_LONGEST = 128  # Columns of one value's text.
# The following were found by varying the input and the width in R.
_NESTED_TIMES = 2  # The most dates or times that are shown inside a list.
_TIMES_MARGIN = 9  # Columns of a line that dates and times may not fill, whatever its head.
_LEVELS_WIDTH = 13  # A factor's levels are listed until they pass this many columns.
# How many values are shown, as multiples of `vec_len`.
_LOGICALS, _SHORT_NUMBERS, _LONG_NUMBERS = 1.5, 2.5, 1.25


def str_text(
    object: Any,
    max_level: int | None = None,
    vec_len: int | None = None,
    digits_d: int = 3,
    give_attr: bool | None = None,
    list_len: int = 99,
    last_str: str | None = None,
    stem: str = "--",
) -> str:
    """The text that `str` writes, without the last newline."""
    if give_attr is None:
        give_attr = not isinstance(object, HasOutline)
    writer = _Writer(
        None if pd.isna(max_level) else as_int(max_level, "max_level", 0),
        4 if vec_len is None else as_int(vec_len, "vec_len"),
        as_int(digits_d, "digits_d", 1, 22),
        as_bool(give_attr, "give_attr"),
        as_int(list_len, "list_len"),
        fills_line=vec_len is None,
        marks=(settings.str_dendrogram_last if last_str is None else str(last_str), str(stem)),
    )
    return "\n".join(writer.lines(object))


@runtime_checkable
class HasOutline(Protocol):
    """A value for which R's ``str`` has a method of its own."""

    def _structure(
        self, levels: int | None, digits: int, give_attr: bool, *marks: str
    ) -> list[str]:
        """Its lines, down to so many levels. `marks` are `last_str` and `stem`."""


@dataclass
class _Code:
    """A component that is R code, and no data."""

    line: str


@dataclass
class _Names:
    """Names, of which only the first few are turned into text."""

    index: Any


@dataclass
class _Pairs:
    """A list whose names may repeat."""

    names: list[str]
    values: list[Any]


@dataclass
class _Array:
    values: Any
    shape: tuple[int, ...]
    attributes: dict[str, Any]
    r_class: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Writer:
    max_level: int | None
    vec_len: int
    digits: int
    give_attr: bool
    list_len: int
    fills_line: bool  # Text fills the line only at the top, and only if `vec_len` is not given.
    marks: tuple[str, str]
    level: int = 0
    give_length: bool = True

    def lines(self, x: Any) -> list[str]:
        """The first line continues one that the caller began. The others are indented."""
        if x is None:
            return [" NULL"]
        if isinstance(x, _Code):
            return [x.line]
        if isinstance(x, _Pairs):
            return self._list(x)
        if isinstance(x, _Names):
            return [self._vector(as_text(x.index[: settings.width]), (len(x.index),), "")]
        if isinstance(x, HasOutline):
            levels = None if self.max_level is None else max(self.max_level - self.level, 0)
            indent = f" {' ..' * self.level}" if self.level else ""
            outline = x._structure(levels, self.digits, self.give_attr, *self.marks)
            return [indent + line for line in outline]
        x = as_in_r(x)
        if isinstance(x, Result) and not isinstance(x, ArrayConvertible):
            return self._list(_components(x)) + self._attributes(_of_result(x))
        if is_list(x):
            names = [str(name) for name in x] if isinstance(x, dict) else [""] * len(x)
            return self._list(_Pairs(names, list(x.values() if isinstance(x, dict) else x)))
        if not isinstance(x, (_Array, Result)):
            if is_opaque(x):
                return [f" <{type(x).__name__}>"]
            x = plain(x)
            if isinstance(x, pd.DataFrame) and not class_of(x) and not is_matrix(x):
                return self._data_frame(x)
        return self._array(x if isinstance(x, _Array) else _as_array(x))

    def _inner(self, give_length: bool = True) -> "_Writer":
        return replace(self, level=self.level + 1, fills_line=False, give_length=give_length)

    def _below(self, start: str, x: Any, give_length: bool = True) -> list[str]:
        first, *rest = self._inner(give_length).lines(x)
        return [f" {' ..' * self.level}{start}{first}", *rest]

    def _attributes(self, found: dict[str, Any]) -> list[str]:
        shown = found.items() if self.give_attr else ()
        return [line for name, x in shown for line in self._below(f'- attr(*, "{name}")=', x)]

    def _list(self, x: _Pairs) -> list[str]:
        count = len(x.values)
        return [f"List of {count}", *self._items(x)] if count else [" list()"]

    def _items(self, x: _Pairs, give_length: bool = True) -> list[str]:
        if self.max_level is not None and self.level >= self.max_level:
            return []
        lines = []
        for name, value in islice(zip(align(x.names), x.values, strict=False), self.list_len):
            lines += self._below(f"$ {name}:", value, give_length)
        if len(x.names) > self.list_len:
            lines.append(f" {' ..' * self.level} [list output truncated]")
        return lines

    def _data_frame(self, x: pd.DataFrame) -> list[str]:
        rows, count = x.shape
        head = f"'data.frame':\t{rows} obs. of  {count} variable{'s' * (count != 1)}"
        values = [column.array for _, column in islice(x.items(), self.list_len)]
        pairs = _Pairs([str(name) for name in as_text(column_names(x))], values)
        return [head + ":" * (count > 0), *self._items(pairs, give_length=self.level > 0)]

    def _array(self, x: _Array) -> list[str]:
        if r_class := time_class(x.values):
            return self._times(x, r_class)
        if x.values.ndim == 1 and isinstance(x.values.dtype, pd.CategoricalDtype):
            line = self._factor(pd.Categorical(x.values))
        else:
            prefix = f"'{x.r_class[0]}' " if x.r_class else ""
            prefix += "Named " * ("names" in x.attributes)
            line = self._vector(x.values, x.shape, prefix, "dimnames" in x.attributes)
        return [line, *self._attributes(x.attributes)]

    def _times(self, x: _Array, r_class: TimeClass) -> list[str]:
        count = len(x.values)
        if r_class == "difftime":
            line = self._vector(seconds(x.values), x.shape, "'difftime' ")
            return [line, *self._attributes(x.attributes | {"units": "secs"})]
        if count == 0:
            zone = getattr(x.values.dtype, "tz", None)
            line = self._vector(np.empty(0), x.shape, f"'{r_class}' ")
            return [line, *self._attributes({"tzone": str(zone)} if zone else {})]
        texts = format_times(x.values, max(settings.width, self.vec_len))
        if self.level > 0:
            texts = texts[:_NESTED_TIMES]
        cells = self._cells("character", texts, settings.width - _TIMES_MARGIN)
        extent = f"[1:{count}]" if self.give_length else ""
        lines = [f" {r_class}{extent}, format: {' '.join(cells)}{_more(len(cells) < count)}"]
        if self.give_attr and "names" in x.attributes:  # R leaves out their type and length.
            names = as_text(x.attributes["names"].index[: settings.width])
            cells = self._inner()._cells("character", names, 0)
            listed = " ".join(cells) + _more(len(cells) < count)
            lines.append(f' {" .." * self.level}- attr(*, "names")={listed}')
        return lines

    def _vector(self, x: Any, shape: tuple[int, ...], prefix: str, is_array: bool = False) -> str:
        kind, first = first_values(x, max(settings.width, 3 * self.vec_len))
        count = int(np.prod(shape))
        head = f" {prefix}{_ABBREVIATIONS[kind]}"
        ranges = ", ".join(f"1:{n}" if n > 1 else "1" if n else "0 " for n in shape)
        if len(shape) > 1 or is_array:
            head += f"{' ' * (count > 0)}[{ranges}{'(1d)' * (len(shape) == 1)}]"
        elif count == 0:
            head += "(0)" * self.give_length
        elif count > 1:
            head += f" [{ranges}]" if self.give_length else " "
        cells = self._cells(kind, first, settings.width - 4 - len(head))
        shown = " ".join(cells) if kind == "character" else _truncated(" ".join(cells))
        return f"{head} {shown}{_more(len(cells) < count)}"

    def _cells(self, kind: str, values: Any, room: int) -> list[str]:
        if kind == "character":
            count = self.vec_len
            if self.fills_line:
                cells = ("NA" if text is None else escape(text, '"') for text in values)
                ends = accumulate(1 + display_width(text) for text in cells)
                count = max(1, sum(end < room for end in ends))
            return ["NA" if text is None else _quoted(text) for text in values[:count]]
        values = values[
            : round((_LOGICALS if kind == "logical" else _SHORT_NUMBERS) * self.vec_len)
        ]
        if kind == "numeric" and not all(self._is_short(value) for value in values.tolist()):
            values = values[: round(_LONG_NUMBERS * self.vec_len)]
        ((_, write),) = columns(Atomic(kind, values), self.digits)
        return [_without_zeros(number) for number in write(values)]

    def _is_short(self, value: float) -> bool:
        if value != value or value == 0:
            return True
        size = abs(value)
        return 1e-10 < size < 1e10 and abs(value - signif(value, self.digits)) <= 9e-16 * size

    def _factor(self, x: pd.Categorical) -> str:
        count = len(x.categories)
        levels = as_text(x.categories[:5]).tolist()
        ends = accumulate(1 + display_width(escape(level, '"')) for level in levels)
        levels = [
            _quoted(level) for level in levels[: 1 + sum(end <= _LEVELS_WIDTH for end in ends)]
        ]
        listed = ("<" if x.ordered else ",").join(levels + [".."] * (len(levels) < count))
        codes = x.codes[: round(_SHORT_NUMBERS * self.vec_len)].tolist()
        cells = " ".join("NA" if code < 0 else str(code + 1) for code in codes)
        return (
            f" {'Ord.factor' if x.ordered else 'Factor'} w/ {count} level{'s' * (count != 1)}"
            f"{' ' * (count > 0)}{listed}: {cells}{_more(len(codes) < len(x))}"
        )


def _more(is_cut: bool) -> str:
    return " ..." if is_cut else ""


def _without_zeros(number: str) -> str:
    if "." not in number:
        return number
    return number.removesuffix("e+00") if "e" in number else number.rstrip("0").rstrip(".")


def _quoted(text: str) -> str:
    return _truncated(escape(text, '"'), '"')


def _truncated(text: str, quote: str = "") -> str:
    if display_width(text) <= _LONGEST:
        return text
    mark = f"{quote}| __truncated__"
    ends = accumulate(map(display_width, text))
    return text[: sum(end <= _LONGEST - len(mark) for end in ends)] + mark


def _as_array(x: Any) -> _Array:
    """A vector or matrix with the attributes that it has in R."""
    r_class = class_of(x)
    if isinstance(x, Result):
        values = np.asarray(x)
        found = {
            name: value for name, value in _of_result(x).items() if name not in ("dim", "class")
        }
        return _Array(values, values.shape, found, r_class)
    found = {}
    if not isinstance(x, np.ndarray):
        axes = [axis if r_class else names_of(axis) for axis in x.axes]
        names = [None if axis is None else _Names(axis) for axis in axes]
        if isinstance(x, Classed) and "dimnames" in x.r_attributes():
            found["dimnames"] = _Pairs(x.r_titles() or [""] * len(names), names)
        elif any(names):
            found = {"names": names[0]} if x.ndim == 1 else {"dimnames": _Pairs(["", ""], names)}
        found |= named_scaling(x)
    return _Array(x, x.shape, found, r_class)


def _of_result(x: Result) -> dict[str, Any]:
    found = attributes(x)
    found.pop("names", None)
    return {name: _part(name, value) for name, value in found.items()}


def _components(x: Result) -> _Pairs:
    forms = {name: declared.metadata.get("held_as") for name, declared in x.r_names().items()}
    names = x.keys()
    return _Pairs(names, [_part(name, _held_as(x[name], forms.get(name))) for name in names])


def _held_as(value: Any, form: str | None) -> Any:
    """A component in the form that its declaration gives."""
    if form == "array" and isinstance(value, pd.Series):
        return _Array(value.array, value.shape, {"dimnames": _Pairs([""], [_Names(value.index)])})
    if form == "matrix named last" and isinstance(value, pd.DataFrame):
        array = _as_array(value)
        if "dimnames" in array.attributes:
            array.attributes["dimnames"] = array.attributes.pop("dimnames")
        return array
    return value


def _part(name: str, value: Any) -> Any:
    if name == "call" and isinstance(value, str):
        return _Code(f" language {value}")
    if name == "dimnames":
        return _Pairs([""] * len(value), list(value))
    if isinstance(value, pd.Index):
        return _Names(value)
    return value
