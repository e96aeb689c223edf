"""The comparer: whether a value of rport's is the same as R's, and where it first is not."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from rport._core.attributes import SCALING
from rport._core.types import Floats
from rport.check.signs import TOLERANCE, match_points, match_prcomp
from rport.check.verdicts import SAME, Comparison, Verdict, different
from rport.io.embedded import value_of
from rport.io.encode import encode
from rport.io.values import (
    NA_INTEGER,
    NULL,
    NUMERIC,
    RValue,
    integers,
    named_list,
    present,
    strings,
)

_ULPS = 4
_FOREIGN = ("other", "function")
_CMDSCALE = ["points", "eig", "x", "ac", "GOF"]
_THROUGH_LAPACK = {"prcomp", "summary.prcomp", "clusGap"}


def assert_same(ours: Any, theirs: Any) -> Comparison:
    """Raise an AssertionError, naming the first difference, unless two values agree.

    ``r.assert_same(r.hclust(r.dist(x)), r.readRDS("tree.rds"))``

    Each may be a result, a table, a vector or an rpy2 object. The rules are those of
    ``rport check``. The comparison that is returned says how close the agreement is.
    """
    __tracebackhide__ = True
    found = compare(_as_value(ours), _as_value(theirs))
    if not found.agrees:
        raise AssertionError(found.detail)
    return found


@dataclass(frozen=True)
class Tolerance:
    """What rounding may change. By default, nothing."""

    library: bool = False
    """The numbers pass through pow or log: 4 ulp of each."""
    lapack: bool = False
    """They pass through LAPACK: 1e-10 of the largest in a component."""
    platform: bool = False
    """R ran on a CPU without 80-bit floats: 4 ulp of the largest in a component."""
    inherited: bool = True
    """A tree or a summary may carry the rounding, and the signs, of the call before it."""

    def allowed(self, values: Floats, among: Floats) -> Floats:
        largest = np.abs(among[np.isfinite(among)]).max(initial=0)
        overall = max(
            self.lapack * TOLERANCE * largest, self.platform * _ULPS * np.spacing(largest)
        )
        return np.maximum(self.library * _ULPS * np.spacing(np.abs(values)), overall)


EXACT = Tolerance()


def compare(
    ours: RValue, theirs: RValue, tolerance: Tolerance = EXACT, path: str = ""
) -> Comparison:
    """Compare two values, with their names and attributes. `path` is how details call them."""
    found = SAME
    if not ours and not theirs:
        return found
    if theirs.kind in _FOREIGN:
        return different(f"{path or 'value'}: R has a plot or code, which cannot be compared")
    if "data.frame" in ours.classes + theirs.classes:
        for name in present({name: theirs.attribute(name) for name in SCALING}):
            place = f'attr({path or "value"}, "{name}")'
            found &= compare(ours.attribute(name), theirs.attribute(name), tolerance, place)
        ours, theirs = _as_data_frame(ours), _as_data_frame(theirs)
    if "pheatmap" in theirs.classes and "pheatmap" in ours.classes:
        ours, theirs = clusterings_of(ours), clusterings_of(theirs)
    if _family(ours) != _family(theirs):
        return _differs(path, _described(ours), _described(theirs))
    if _family(theirs) == "code":
        return found
    with np.errstate(all="ignore"):
        is_new = tolerance.inherited or not {"hclust", "summary.prcomp"} & set(theirs.classes)
        if is_new and (_THROUGH_LAPACK & set(theirs.classes) or theirs.names == _CMDSCALE):
            tolerance = replace(tolerance, lapack=True)
            ours, found = _matched(ours, theirs)
        elif is_new and "minkowski" in _metric(theirs):
            tolerance = replace(tolerance, library=True)
        if theirs.kind == "list":
            found &= _lists(ours, theirs, tolerance, path)
        elif ours.shape != theirs.shape:
            return _differs(path, _described(ours), _described(theirs))
        elif theirs.kind == "character":
            found &= _texts(ours, theirs, path)
        else:
            found &= _numbers(ours, theirs, tolerance, path)
    return found & _attributes(ours, theirs, tolerance, path)


def compare_text(ours: str, theirs: str) -> Comparison:
    """Compare two print-outs, character for character."""
    if ours == theirs:
        return SAME
    lines = enumerate(zip_longest(ours.split("\n"), theirs.split("\n")), 1)
    at, pair = next((at, pair) for at, pair in lines if pair[0] != pair[1])
    mine, other = ("nothing" if line is None else repr(line[:200]) for line in pair)
    return _differs(f"line {at} of the print-out", mine, other)


def clusterings_of(heat_map: RValue) -> RValue:
    """What pheatmap computed. R has NA for what it did not, and its picture besides."""
    parts = {name: each for name, each in heat_map.components().items() if name != "gtable"}
    return named_list({name: each if each.kind == "list" else NULL for name, each in parts.items()})


def _as_value(x: Any) -> RValue:
    if type(x).__module__.startswith("rpy2"):
        return value_of(x)
    return encode(x)


def _matched(ours: RValue, theirs: RValue) -> tuple[RValue, Comparison]:
    if ours.names == theirs.names == _CMDSCALE and theirs.data[1].kind == "double":
        points, found = match_points(ours.data[0], theirs.data[0], theirs.data[1].data)
        return replace(ours, data=[points, *ours.data[1:]]), found
    return match_prcomp(ours, theirs)


def _metric(value: RValue) -> Any:
    is_tree = "hclust" in value.classes
    name = value.components().get("dist.method", NULL) if is_tree else value.attribute("method")
    return name.data if name.kind == "character" else ()


def _family(value: RValue) -> str:
    """Whole numbers are the same as integers or as doubles: Python's types differ from R's."""
    if value.kind in ("integer", "double") or (value.kind == "logical" and _is_unknown(value)):
        return "numeric"
    return "code" if value.kind in ("call", "formula") else value.kind


def _is_unknown(value: RValue) -> bool:
    """R's plain NA is logical, where Python has a NaN."""
    return bool((value.data == NA_INTEGER).all())


def _lists(ours: RValue, theirs: RValue, tolerance: Tolerance, path: str) -> Comparison:
    if ours.names != theirs.names and ours.names and theirs.names:
        mine, other = (", ".join(map(str, each.names or ()))[:300] for each in (ours, theirs))
        return _differs(f"names({path or 'value'})", mine, other)
    if len(ours) != len(theirs):
        return _differs(path, _described(ours), _described(theirs))
    found = SAME
    is_pca = not _THROUGH_LAPACK.isdisjoint(theirs.classes)
    for at, (mine, other) in enumerate(zip(ours.data, theirs.data, strict=True)):
        if theirs.classes and {mine.kind, other.kind} <= {"NULL", *_FOREIGN}:
            continue  # A result's plot or function cannot be taken from one language to the other.
        name = theirs.names[at] if theirs.names else None
        place = f"{path}${name}".removeprefix("$") if name else f"{path or 'value'}[[{at + 1}]]"
        before_lapack = is_pca and name in ("center", "scale")
        found &= compare(
            mine, other, replace(tolerance, lapack=False) if before_lapack else tolerance, place
        )
    return found


def _texts(ours: RValue, theirs: RValue, path: str) -> Comparison:
    if ours.data == theirs.data:
        return SAME
    pairs = enumerate(zip(ours.data, theirs.data, strict=True))
    at, pair = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
    return _differs(_place(path, theirs, at), *("NA" if x is None else repr(x) for x in pair))


def _numbers(ours: RValue, theirs: RValue, tolerance: Tolerance, path: str) -> Comparison:
    mine, other = ours.floats(), theirs.floats()
    unequal = np.flatnonzero((mine != other) & ((mine == mine) | (other == other)))
    if not len(unequal):
        return SAME
    gaps = np.abs(mine[unequal] - other[unequal])
    largest = float(gaps[np.isfinite(gaps)].max(initial=0))
    allowed = tolerance.allowed(other[unequal], other) if theirs.kind == "double" else 0.0
    beyond = unequal[~(gaps <= allowed)]
    if not len(beyond):
        return Comparison(Verdict.ROUNDING, largest)
    at = int(beyond[0])
    shown = ("NA" if x != x else repr(float(x)).removesuffix(".0") for x in (mine[at], other[at]))
    return replace(_differs(_place(path, theirs, at), *shown), difference=largest)


def _attributes(ours: RValue, theirs: RValue, tolerance: Tolerance, path: str) -> Comparison:
    found = SAME
    mine, other = _telling(ours), _telling(theirs)
    for name in other | mine:
        owner = path or "value"
        is_accessor = name in ("names", "class", "rownames", "colnames", "levels")
        place = f"{name}({owner})" if is_accessor else f'attr({owner}, "{name}")'
        found &= compare(mine.get(name, NULL), other.get(name, NULL), tolerance, place)
    return found


def _telling(value: RValue) -> dict[str, RValue]:
    """The attributes, in a form in which those that say the same are equal."""
    attributes = dict(value.attributes)
    attributes.pop("dim", None)  # Compared as the shape.
    dimnames = attributes.pop("dimnames", NULL)
    axes = ("rownames", "colnames", *(f"dimnames {k + 1}" for k in range(2, len(dimnames))))
    attributes |= zip(("names",) if len(dimnames) == 1 else axes, dimnames.data, strict=False)
    if "table" in value.classes and any(dimnames.names or ()):
        attributes["dnn"] = dimnames.attribute("names")
    if value.classes in (("omit",), ("exclude",)):  # The rows that a formula left out.
        del attributes["class"]
    if "dist" in value.classes and "Labels" in attributes:
        attributes["Labels"] = _as_labels(attributes["Labels"])
    return present({name: each for name, each in attributes.items() if len(each)})


def _as_labels(value: RValue) -> RValue:
    return strings(map(str, value.data)) if value.kind == "integer" else strings(value.data)


def _as_data_frame(value: RValue) -> RValue:
    """pandas has one kind of table for R's matrices, data frames and tibbles."""
    if "data.frame" in value.classes:
        rows = value.attribute("row.names")
        if rows.kind == "integer" and len(rows) == 2 and rows.data[0] == NA_INTEGER:
            rows = integers(np.arange(1, rows.data[1] + 1))  # None, if they are automatic.
        attributes = {"names": value.attribute("names"), "rownames": _as_labels(rows)}
        return RValue("list", value.data, attributes)
    if len(value.shape) != 2 or value.kind not in (*NUMERIC, "character"):
        return value
    n, p = value.shape
    rows, names = value.attribute("dimnames").data or (NULL, NULL)
    columns = [RValue(value.kind, value.data[j * n : (j + 1) * n]) for j in range(p)]
    names = names or strings(f"V{j + 1}" for j in range(p))
    return RValue("list", columns, {"names": names, "rownames": rows})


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


def _described(value: RValue) -> str:
    if not value:
        return "none"
    if len(value.shape) > 1:
        return f"a {' x '.join(map(str, value.shape))} {value.kind} array"
    if value.kind == "character" and 0 < len(value) <= 3:
        return ", ".join(map(repr, value.data))
    return (
        f"a list of {len(value)}" if value.kind == "list" else f"{len(value)} of type {value.kind}"
    )


def _differs(path: str, ours: str, theirs: str) -> Comparison:
    return different(f"{path or 'value'}: rport has {ours}, R has {theirs}")
