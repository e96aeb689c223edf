"""Comparing two vectors or arrays of one shape, and naming the first element that differs."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rport._core.allow import Mirrored
from rport._core.types import Floats
from rport.check.bounds import Rules
from rport.check.verdicts import SAME, Comparison, Verdict, different, short_list, too_small
from rport.io.values import RValue

_MOST_SIZES = 10
_LEAST_PRECISION = 1e-3
"""A number is too small to judge if its bound does not vouch for three of its digits."""


def differs(path: str, ours: str, theirs: str) -> Comparison:
    return different(f"{path or 'value'}: rport has {ours}, R has {theirs}")


def compare_texts(ours: RValue, theirs: RValue, path: str) -> Comparison:
    if ours.data == theirs.data:
        return SAME
    pairs = enumerate(zip(ours.data, theirs.data, strict=True))
    at, pair = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
    return differs(_place(path, theirs, at), *("NA" if x is None else repr(x) for x in pair))


def compare_numbers(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    mine, other = ours.floats(), theirs.floats()
    if not _unequal(mine, other).any():
        return SAME
    is_vector = len(theirs.shape) == 1
    mine, other = (numbers.reshape((theirs.shape[0], -1), order="F") for numbers in (mine, other))
    columns = _column_names(theirs, other.shape[1])
    found, bounds = SAME, np.zeros(())
    if theirs.kind == "double" and rules.allowances:
        mine, found = _mirrored(mine, other, columns, rules, path)
        bounds = rules.bounds(other, columns, is_vector=is_vector)
    unequal = _unequal(mine, other)
    if not unequal.any():
        return found
    gaps = np.abs(mine - other)
    largest = float(gaps[np.isfinite(gaps)].max(initial=0))
    beyond = (unequal & ~(gaps <= bounds)).ravel(order="F")
    if beyond.any():
        at = int(beyond.argmax())
        shown = (_number_text(numbers.T.flat[at]) for numbers in (mine, other))
        return replace(differs(_place(path, theirs, at), *shown), difference=largest)
    found &= Comparison(Verdict.ROUNDING, largest)
    sizes = np.abs(other) if is_vector else np.fmax.reduce(np.abs(other), axis=0)
    doubtful = unequal & (bounds > _LEAST_PRECISION * sizes)
    if not doubtful.any():
        return found
    if is_vector:
        places = [_place(path, theirs, at) or "value" for at in np.flatnonzero(doubtful).tolist()]
    else:
        places = _column_places(path, columns, doubtful.any(axis=0))
    return found & too_small(short_list(places))


def compare_partitions(ours: RValue, theirs: RValue, path: str) -> Comparison | None:
    """Whether two vectors of labels group the observations alike. None if they are no labels."""
    mine, other = _cluster_codes(ours), _cluster_codes(theirs)
    if mine is None or other is None or mine.shape != other.shape:
        return None
    if np.array_equal(mine, other):
        return Comparison(Verdict.NUMBERING, detail=f"{path or 'value'}: the same clusters")
    at = int((mine != other).T.argmax())
    column = at // len(mine)
    sizes = f"rport's sizes are {_sizes(mine[:, column])}, R's are {_sizes(other[:, column])}"
    return different(f"{_place(path, theirs, at)}: in another cluster; {sizes}")


def _sizes(codes: np.ndarray) -> str:
    counts = np.bincount(codes[codes >= 0])
    return " ".join(map(str, counts[:_MOST_SIZES])) + (" ..." if len(counts) > _MOST_SIZES else "")


def _cluster_codes(labels: RValue) -> np.ndarray | None:
    """Each column's labels as 0, 1, ... in the order in which they first occur, and -1 for NA."""
    if labels.kind not in ("logical", "integer", "double", "character") or len(labels) < 2:
        return None
    if labels.kind == "character":
        values = np.array(labels.data, dtype=object)
    elif _unequal(values := labels.floats(), np.round(values)).any():
        return None
    table = values.reshape((labels.shape[0], -1), order="F")
    codes = np.column_stack([pd.factorize(column)[0] for column in table.T])
    # Any two vectors without a repeat would pass, such as two orders or two lists of sizes.
    return None if (codes[-1] == len(codes) - 1).all() else codes


def _mirrored(
    mine: Floats, other: Floats, columns: list[Any], rules: Rules, path: str
) -> tuple[Floats, Comparison]:
    """Our columns, each with the sign that is nearer to R's if its sign is arbitrary."""
    if len(other) < 2 or not any(isinstance(allowed, Mirrored) for allowed in rules.allowances):
        return mine, SAME
    is_free = np.array([bool(rules.inside(name).here(Mirrored)) for name in columns])
    flipped = is_free & (np.nansum(np.sign(mine) * other, axis=0) < 0)
    if not flipped.any():
        return mine, SAME
    places = _column_places(path, columns, flipped)
    found = Comparison(Verdict.SIGN, detail=f"opposite sign: {short_list(places)}")
    return np.where(flipped, -mine, mine), found


def _unequal(mine: Floats, other: Floats) -> np.ndarray:
    """NA and NaN count as one."""
    return (mine != other) & ((mine == mine) | (other == other))


def _number_text(number: float) -> str:
    return "NA" if np.isnan(number) else repr(float(number)).removesuffix(".0")


def _column_names(value: RValue, count: int) -> list[Any]:
    dimnames = value.attribute("dimnames").data
    is_named = len(dimnames) == 2 and len(dimnames[1]) == count
    return list(dimnames[1].data) if is_named else [None] * count


def _column_places(path: str, columns: list[Any], which: np.ndarray) -> list[str]:
    if columns == [None]:
        return [path or "value"]
    indices = (f'"{columns[j]}"' if columns[j] else j + 1 for j in np.flatnonzero(which))
    return [f"{path or 'value'}[, {index}]" for index in indices]


def _place(path: str, value: RValue, at: int) -> str:
    """Element `at`, as R would index it."""
    if len(value) == 1:
        return path
    labels = value.attribute("dimnames").data or [value.attribute("names")] * len(value.shape)
    indices = [
        f'"{names.data[i]}"' if len(names) == size and names.data[i] else str(i + 1)
        for i, size, names in zip(
            np.unravel_index(at, value.shape, order="F"), value.shape, labels, strict=True
        )
    ]
    return f"{path or 'value'}[{', '.join(indices)}]"
