"""Comparing the top-level variables that have one name on both sides.

They may come from pandas, SciPy or scikit-learn, whose signs and cluster numbers are not R's.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from rport._core.types import Ints
from rport.check.port.causes import data_difference, has_other_row_order
from rport.check.port.run import Stored
from rport.check.port.values import (
    as_r_value,
    column_names,
    columns_of,
    is_result,
    is_table,
    row_count,
    similar,
)
from rport.check.recording import Variable
from rport.check.verdicts import SAME, Comparison, Verdict, different, not_covered, short_list
from rport.io.values import NUMERIC, RValue, integers, named_list
from rport.stats.tree import as_hclust

_LINKAGE_COLUMNS = 4


@dataclass(eq=False)
class Namesakes:
    """A variable of R's, and the port's of that name."""

    variable: Variable
    name: str
    """In the port."""
    ours: Stored
    found: Comparison


def python_name(r_name: str) -> str:
    return r_name.replace(".", "_")


def compare_variables(in_r: Iterable[Variable], in_port: dict[str, Stored]) -> list[Namesakes]:
    compared = [
        Namesakes(variable, name, in_port[name], _compare(name, in_port[name], variable))
        for variable in in_r
        if (name := python_name(variable.name)) in in_port
    ]
    # Where clusters have other numbers, their sizes and centres are in another order too.
    orders = [order for pair in compared for order in _cluster_order(pair)]
    for pair in (pair for pair in compared if pair.found.verdict is Verdict.DIFFERENT):
        ours, theirs = pair.ours, pair.variable.value
        assert isinstance(ours, RValue) and theirs is not None  # noqa: PT018
        for order in (order for order in orders if len(order) == row_count(ours)):
            if found := _values(pair.name, _rows_taken(ours, order), theirs):
                detail = "its rows follow the port's numbers of the clusters"
                pair.found = Comparison(Verdict.NUMBERING, found.difference, detail)
    return compared


def _compare(name: str, ours: Stored, variable: Variable) -> Comparison:
    theirs = variable.value
    if theirs is None:
        return not_covered(f"R's `{variable.name}` was not stored: {variable.skipped}")
    if not isinstance(ours, RValue):
        return not_covered(f"the port's `{name}` is {ours.what}")
    if is_result(ours) and is_result(theirs) and not set(ours.classes) & set(theirs.classes):
        return different(
            f"`{name}` is a result of {ours.classes[0]}, and R's of {theirs.classes[0]}"
        )
    if is_result(theirs) and not is_result(ours):
        return _without_rport(name, ours, theirs)
    if (ours.kind == "list" and not is_table(ours)) != (
        theirs.kind == "list" and not is_table(theirs)
    ):
        return not_covered(f"`{name}` is a list on one side only")
    if not is_result(theirs) and has_other_row_order(ours, theirs):
        return different(f"`{name}` has R's row names in another order")
    return _values(name, ours, theirs)


def _values(name: str, ours: RValue, theirs: RValue) -> Comparison:
    ours, theirs, remark = _shared_columns(ours, theirs)
    found = similar(ours, theirs, name, sign=_has_fractions(theirs))
    if not found and _is_partition(ours) and _is_partition(theirs):
        found = similar(ours, theirs, name, numbering=True)
        if found.verdict is Verdict.DIFFERENT and len(ours) == len(theirs):
            return found
    if found.verdict is Verdict.DIFFERENT and not is_result(theirs):
        return replace(found, detail=data_difference(name, ours, theirs))
    return found & remark


def _without_rport(name: str, ours: RValue, theirs: RValue) -> Comparison:
    """R's result beside a SciPy linkage, or beside the parts of a scikit-learn estimator."""
    rs = theirs.components()
    if "merge" in rs and ours.shape[1:] == (_LINKAGE_COLUMNS,) and ours.kind == "double":
        try:
            tree = as_r_value(as_hclust(ours.data.reshape(ours.shape, order="F")))
        except (TypeError, ValueError) as error:
            return not_covered(f"the port's `{name}` is no tree: {error}")
        assert isinstance(tree, RValue)
        parts = {"height": tree.components()["height"]}  # Ties decide the order of the merges.
    else:
        parts = {part: value for part, value in ours.components().items() if part in rs}
    if not parts:
        return not_covered(f"the port's `{name}` is not a result of {theirs.classes[0]}")
    found = Comparison(unjudged=(f"all but {short_list(list(parts))}",))
    for part, value in parts.items():
        found &= _values(f"{name}${part}", value, _leading(rs[part], value))
    return found


def _leading(theirs: RValue, ours: RValue) -> RValue:
    """A PCA of scikit-learn's may keep only the first components."""
    if theirs.kind != "double" or len(ours) >= len(theirs) or ours.shape[:-1] != theirs.shape[:-1]:
        return theirs
    return RValue("double", theirs.data[: len(ours)], ours.attributes)


def _shared_columns(ours: RValue, theirs: RValue) -> tuple[RValue, RValue, Comparison]:
    """pandas holds in the index what R may hold in a column, so tables need not have the same."""
    if not (is_table(ours) and is_table(theirs)) or row_count(ours) != row_count(theirs):
        return ours, theirs, SAME
    mine, other = (dict(zip(column_names(x), columns_of(x), strict=False)) for x in (ours, theirs))
    shared = [name for name in other if name in mine]
    is_renamed = len(mine) == len(other) > len(shared)
    if not shared or list(mine) == list(other) or is_renamed:
        return ours, theirs, SAME
    unshared = sorted(mine.keys() ^ other.keys())
    remark = (f"the columns that one side lacks: {short_list(unshared)}",) if unshared else ()
    tables = [named_list({name: columns[name] for name in shared}) for columns in (mine, other)]
    for table in tables:
        table.attributes["class"] = RValue("character", ["data.frame"])
    return tables[0], tables[1], Comparison(unjudged=remark)


def _has_fractions(value: RValue) -> bool:
    """Only an axis has an arbitrary sign, and its values are not whole numbers."""
    if value.kind == "list":
        return is_table(value) and any(map(_has_fractions, value.data))
    return value.kind == "double" and bool((value.data % 1 > 0).any())


def _is_partition(value: RValue) -> bool:
    """Labels of clusters run from 0 or from 1 without a gap. Other whole numbers are data."""
    if "factor" in value.classes:
        return True
    if value.kind not in NUMERIC or len(value) != value.shape[0] or not len(value):
        return False
    labels = np.unique(value.floats())
    return labels[0] in (0, 1) and np.array_equal(labels, labels[0] + np.arange(len(labels)))


def _cluster_order(pair: Namesakes) -> Iterator[Ints]:
    """For each of R's clusters in turn, the position of that cluster among the port's."""
    if pair.found.verdict is Verdict.NUMBERING and isinstance(pair.ours, RValue):
        sides = (pair.ours, pair.variable.value or pair.ours)
        ours, theirs = (x.components().get("cluster", x) if x.kind == "list" else x for x in sides)
        if ours.kind in NUMERIC and theirs.kind in NUMERIC:
            first_members = np.unique(theirs.data, return_index=True)[1]
            yield np.unique(ours.data, return_inverse=True)[1][first_members]


def _rows_taken(value: RValue, order: Ints) -> RValue:
    if value.kind == "list":
        return replace(value, data=[_rows_taken(part, order) for part in value.data])
    if value.shape[0] != len(order) or value.kind not in NUMERIC:
        return value
    rows = value.data.reshape(value.shape, order="F")[order]
    return RValue(
        value.kind, rows.ravel(order="F"), value.attributes | {"dim": integers(value.shape)}
    )
