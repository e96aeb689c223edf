"""A port's values as R's, and how they are compared: by their numbers, wherever these are alike.

A port may name its rows otherwise than R does, and its input may differ in the last bits. Neither
changes the analysis, so labels are mostly left out here, and rounding is allowed.
"""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rport._core.registry import RFunction
from rport.check.assertions import compare_objects
from rport.check.compare_values import NOT_STORED
from rport.check.port.run import Stored, Unstored
from rport.check.python_call import signature_of
from rport.check.verdicts import Comparison, not_covered
from rport.io.encode import encode
from rport.io.values import NULL, NUMERIC, RValue, integers, named_list, present, strings


def as_r_value(value: Any, declared: RFunction | None = None) -> Stored:
    """`declared` made the value. Of a plot, the numbers are kept, as R's recorder keeps them."""
    if inspect.isfunction(value):
        return RValue("function", [value.__name__])
    try:
        if declared and declared.keeps:
            return named_list({name: _kept(value, name, declared) for name in declared.keeps})
        if (fitted := _fitted_by_sklearn(value)) is not None:
            return encode(fitted, matrix=True)
        return encode(value)
    except Exception:  # A script's variables can be anything, and none may stop the comparison.
        return Unstored(f"a {type(value).__name__}")


def bound_arguments(
    function: Callable[..., Any], args: Any, kwargs: dict[str, Any]
) -> dict[str, Any]:
    """A call's arguments by parameter, with the defaults. One that does not bind has none."""
    signature = signature_of(function)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError:
        return {}
    bound.apply_defaults()
    found: dict[str, Any] = {}
    for name, value in bound.arguments.items():
        kind = signature.parameters[name].kind
        if kind is inspect.Parameter.VAR_POSITIONAL:
            found |= {f"argument {number}": item for number, item in enumerate(value, 1)}
        else:
            found |= value if kind is inspect.Parameter.VAR_KEYWORD else {name: value}
    return {name: value for name, value in found.items() if name != "rng" and value is not ...}


def similar(ours: Stored, theirs: Stored, path: str = "", **allowed: bool) -> Comparison:
    """Compare within rounding. `allowed` may add the `sign` and `numbering` of `assert_same`."""
    for side, value in (("the port's", ours), ("R's", theirs)):
        if isinstance(value, Unstored):
            return not_covered(f"{side} {path or 'value'} is {value.what}")
    assert isinstance(ours, RValue) and isinstance(theirs, RValue)  # noqa: PT018
    mine, other = _aligned(ours, theirs, is_part=False)
    found = compare_objects(mine, other, rounding=True, names=False, path=path, **allowed)
    return replace(found, detail=found.detail.replace("rport", "the port"), unjudged=())


def fingerprint(value: Stored | None) -> bytes:
    """Equal for two values that hold the same numbers, whatever their labels and classes."""
    return hashlib.sha256(b"".join(_digests(value))).digest()


def pieces(value: Stored | None) -> set[bytes]:
    """Digests of a value's columns and components, by which its parts are known in other values."""
    return set(_digests(value, least_length=2))


def is_table(value: RValue) -> bool:
    return "data.frame" in value.classes or len(value.shape) == 2


def is_result(value: RValue) -> bool:
    return value.kind == "list" and bool(value.classes) and not is_table(value)


def columns_of(table: RValue) -> list[RValue]:
    if "data.frame" in table.classes:
        return list(table.data)
    n, p = table.shape
    return [RValue(table.kind, table.data[j * n : (j + 1) * n]) for j in range(p)]


def column_names(table: RValue) -> list[str]:
    """As `check.names` might leave them, so that "Sepal Length" is "Sepal.Length"."""
    is_frame = "data.frame" in table.classes
    names = table.attribute("names") if is_frame else _dimnames(table, 1)
    return [re.sub(r"\W|_", ".", str(name)) for name in names.data]


def row_names(value: RValue) -> list[Any]:
    if "data.frame" in value.classes:
        names = value.attribute("row.names")
    else:
        names = _dimnames(value, 0) or value.attribute("names")
    return list(names.data) if names.kind == "character" else []


def row_count(value: RValue) -> int:
    if "data.frame" in value.classes:
        return value.data[0].shape[0] if len(value) else 0
    return value.shape[0]


def _kept(plot: Any, name: str, declared: RFunction) -> RValue:
    """Without the columns of row labels, which count from 0 under a default index."""
    part = getattr(plot, name.replace(".", "_"), None)
    if isinstance(part, pd.DataFrame):
        part = part.drop(columns=list(declared.text_columns), errors="ignore")
    return encode(part, matrix=False)


def _dimnames(value: RValue, axis: int) -> RValue:
    dimnames = value.attribute("dimnames").data
    return dimnames[axis] if axis < len(dimnames) else NULL


def _fitted_by_sklearn(estimator: Any) -> dict[str, Any] | None:
    """What an estimator of scikit-learn's shares with R's result, under R's names."""
    if not hasattr(estimator, "get_params"):
        return None
    if hasattr(estimator, "labels_"):
        return {"cluster": estimator.labels_}
    if hasattr(estimator, "components_"):
        return {"sdev": np.sqrt(estimator.explained_variance_), "rotation": estimator.components_.T}
    return None


def _aligned(ours: RValue, theirs: RValue, *, is_part: bool) -> tuple[RValue, RValue]:
    """Both values with only what they share. `is_part` says that they lie inside a result."""
    ours, theirs = _without_levels(ours), _without_levels(theirs)
    if ours.kind != "list" or theirs.kind != "list":
        return ours, theirs
    if not (ours.names and theirs.names) or (is_table(theirs) and not is_part):
        if len(ours) != len(theirs):
            return ours, theirs
        pairs = [
            _aligned(*pair, is_part=is_part) for pair in zip(ours.data, theirs.data, strict=True)
        ]
        mine, other = ([pair[side] for pair in pairs] for side in (0, 1))
        return replace(ours, data=mine), replace(theirs, data=other)
    our_parts = ours.components()
    shared = {
        name: _aligned(our_parts[name], part, is_part=True)
        for name, part in theirs.components().items()
        if name in our_parts
    }
    shared = {name: pair for name, pair in shared.items() if _says_something(*pair)}
    if not shared:
        return ours, theirs
    kept = present(
        {"names": strings(shared), "class": NULL if is_table(theirs) else theirs.attribute("class")}
    )
    mine, other = ([pair[side] for pair in shared.values()] for side in (0, 1))
    return RValue("list", mine, kept), RValue("list", other, kept)


def _says_something(ours: RValue, theirs: RValue) -> bool:
    """Text in a result is a label or a setting. Only the same labels in another order count."""
    kinds = {ours.kind, theirs.kind}
    if "character" in kinds:
        return len(kinds) == 1 and set(ours.data) == set(theirs.data)
    return kinds.isdisjoint(("NULL", "call", "formula", *NOT_STORED))


def _without_levels(value: RValue) -> RValue:
    """A factor as its labels: numbers if they are numbers, and else text."""
    if "factor" not in value.classes:
        return value
    levels = value.attribute("levels").data
    labels = [levels[code - 1] if code > 0 else None for code in value.data.tolist()]
    are_numbers = all(re.fullmatch(r"\d{1,9}", label or "") for label in set(labels))
    return integers([int(str(label)) for label in labels]) if are_numbers else strings(labels)


def _digests(value: Stored | None, least_length: int = 0) -> Iterator[bytes]:
    if not isinstance(value, RValue):
        return
    if value.kind == "list":
        for part in value.data:
            yield from _digests(part, least_length)
    elif value.kind in NUMERIC and len(value) >= least_length:
        for column in columns_of(value) if is_table(value) else [value]:
            numbers = np.asarray(column.floats(), float)
            if not np.isfinite(numbers).all():
                numbers = np.nan_to_num(numbers)
            yield hashlib.sha256(numbers.tobytes()).digest()
