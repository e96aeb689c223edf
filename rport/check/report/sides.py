"""Both sides of a difference, as a short table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rport.io.values import NUMERIC, RValue

MAX_CELLS = 20


@dataclass
class Sides:
    """The first places at which two values differ."""

    part: str
    """The component, as in "silinfo$widths", or "" for the whole value."""
    cells: list[tuple[str, str, str]]
    """The place, R's value and Python's."""
    differing: int
    length: int

    @property
    def caption(self) -> str:
        lead = f"{self.part}: " if self.part else ""
        cut = f"; these are the first {len(self.cells)}" if self.differing > len(self.cells) else ""
        return f"{lead}{self.differing:,} of {self.length:,} values differ{cut}"


def both_sides(in_r: RValue, in_python: RValue, detail: str = "") -> Sides | None:
    """The component that a comparison's `detail` starts with, or else the first that differs."""
    named = re.split(r"[\[:]", detail, maxsplit=1)[0]
    parts = sorted(_paired_parts(in_r, in_python, ""), key=lambda part: part[0] != named)
    return next(filter(None, (_differences(*part) for part in parts)), None)


def _paired_parts(
    in_r: RValue, in_python: RValue, path: str
) -> Iterator[tuple[str, RValue, RValue]]:
    if in_r.kind != "list" and in_python.kind != "list":
        yield path, in_r, in_python
    elif in_r.kind == in_python.kind:
        python_parts = _named_parts(in_python)
        for name, part in _named_parts(in_r).items():
            if name in python_parts:
                yield from _paired_parts(part, python_parts[name], f"{path}${name}".lstrip("$"))


def _named_parts(value: RValue) -> dict[str, RValue]:
    return value.components() or {str(at): part for at, part in enumerate(value.data, 1)}


def _differences(path: str, in_r: RValue, in_python: RValue) -> Sides | None:
    if not {in_r.kind, in_python.kind} <= {*NUMERIC, "character"}:
        return None
    theirs, ours = _elements(in_r), _elements(in_python)
    shared, length = sorted((len(theirs), len(ours)))
    r_part, python_part = theirs[:shared], ours[:shared]
    both_missing = (r_part != r_part) & (python_part != python_part)
    unequal = np.flatnonzero((r_part != python_part) & ~both_missing)
    places = [*unequal[:MAX_CELLS], *range(shared, length)[:MAX_CELLS]][:MAX_CELLS]
    cells = [(_label(in_r, at), _text(theirs, at), _text(ours, at)) for at in places]
    return Sides(path, cells, len(unequal) + length - shared, length) if cells else None


def _elements(value: RValue) -> Any:
    return value.floats() if value.kind in NUMERIC else np.array(value.data, dtype=object)


def _text(elements: Any, at: int) -> str:
    if at >= len(elements):
        return "(absent)"
    element = elements[at]
    if element is None or element != element:
        return "NA"
    return element if isinstance(element, str) else repr(float(element)).removesuffix(".0")


def _label(value: RValue, at: int) -> str:
    """An element's names, or else its numbers from 1."""
    if at >= len(value):
        return str(at + 1)
    positions = np.unravel_index(at, value.shape, order="F")
    margins = value.attribute("dimnames").data or [value.attribute("names")] * len(positions)
    return ", ".join(
        str(names.data[position] if position < len(names) else position + 1)
        for names, position in zip(margins, positions, strict=False)
    )
