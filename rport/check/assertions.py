"""`assert_same`, and the comparison of two Python values that lies under it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rport._core.allow import Allowance, mirrored, sums
from rport._core.arguments import as_bool, as_float
from rport.check.bounds import EPSILON, Renumbered, Rules, Within
from rport.check.compare_values import compare
from rport.check.verdicts import Comparison, not_compared
from rport.generics import as_partition
from rport.io.embedded import is_rpy2, value_of
from rport.io.encode import encode
from rport.io.values import NULL, RValue, integers, present

# Half of each number's digits, as in R's all.equal. A number near zero is a difference of larger
# ones, and carries their rounding.
_ORDINARY_ROUNDING = (
    Within(among="value", relative=EPSILON**0.5),
    Within(among="column", relative=1e-12),
    sums(among="all"),
)


def assert_same(
    ours: Any,
    theirs: Any,
    *,
    rounding: bool | float = False,
    sign: bool = False,
    numbering: bool = False,
    names: bool | None = None,
) -> Comparison:
    """Raise an AssertionError that names the first difference, unless two values agree.

    R: ``stopifnot(all.equal(a, b))``. rport: ``r.assert_same(a, b, rounding=True)``.

    Parameters
    ----------
    ours, theirs : result, DataFrame, Series, array, dict, list, number or rpy2 object
        The value under test, and the expected one. Messages call `theirs` R's.
    rounding : bool or float, default False
        True lets a number be off by 1.5e-8 of itself, or by the rounding of the largest numbers
        beside it. A float lets it be off by that share of its column's largest value.
    sign : bool, default False
        Lets a vector, or any column of a table, have the opposite sign.
    numbering : bool, default False
        Lets labels of clusters be other numbers, or text, if they make the same partition. Where
        a result of `kmeans`, `pam` or the like differs, its clusters alone are then compared.
    names : bool, optional
        Whether names, row labels and other attributes must be the same. By default they must,
        but once an option above is on, only where both sides have them: so an array from SciPy
        or scikit-learn is compared with R's table by position.

    Returns
    -------
    Comparison
        How close the agreement is, and what could not be judged.

    Raises
    ------
    AssertionError
        If the values differ.

    Notes
    -----
    Without options the rules are those of ``rport check``, and follow from the class of `theirs`.
    A whole `prcomp` result may differ by LAPACK's rounding and signs, but a plain table, such as
    its `rotation`, must be equal bit for bit. Labels are never used to reorder rows.

    Examples
    --------
    >>> import rport as r
    >>> x = r.scale(r.datasets.load("USArrests"))
    >>> r.assert_same(r.hclust(r.dist(x)), r.hclust(data=x))
    identical
    >>> scores = r.prcomp(x).x
    >>> r.assert_same(scores.to_numpy() * [1, -1, 1, 1], scores, sign=True)
    equal up to sign: opposite sign: value[, "PC2"]
    >>> r.assert_same([0, 0, 2, 1], [1, 1, 2, 3], numbering=True)
    equal up to numbering: value: the same clusters
    """
    __tracebackhide__ = True
    found = compare_objects(
        ours, theirs, rounding=rounding, sign=sign, numbering=numbering, names=names
    )
    if not found.agrees:
        raise AssertionError(found.detail)
    return found


def compare_objects(
    ours: Any,
    theirs: Any,
    *,
    rounding: bool | float = False,
    sign: bool = False,
    numbering: bool = False,
    names: bool | None = None,
    path: str = "",
) -> Comparison:
    """`assert_same` without the error. Either side may be an `RValue`. Details name `path`."""
    allowances = _rounding(rounding)
    allowances += [mirrored()] if as_bool(sign, "sign") else []
    allowances += [Renumbered()] if as_bool(numbering, "numbering") else []
    if names is None:
        labels = "shared" if allowances else "all"
    else:
        labels = "all" if as_bool(names, "names") else "none"
    rules = Rules(tuple(allowances), labels=labels, from_files=True)
    found = compare(_as_value(ours, rules), _as_value(theirs, rules), rules, path)
    if found.agrees or not numbering or not any(map(as_partition.has_method, (ours, theirs))):
        return found
    clusters = (
        as_partition(x).cluster if as_partition.has_method(x) else x for x in (ours, theirs)
    )
    mine, other = (_as_value(labels, rules) for labels in clusters)
    if "list" in (mine.kind, other.kind):
        return found
    return compare(mine, other, rules, path or "cluster") & not_compared("all but the clusters")


def _rounding(rounding: bool | float) -> list[Allowance]:
    if isinstance(rounding, (bool, np.bool_)):
        return list(_ORDINARY_ROUNDING) if rounding else []
    if not 0 <= (relative := as_float(rounding, "rounding")) < 1:
        raise ValueError(f"`rounding` must be True, False or a share below 1, not {rounding}")
    return [Within(among="column", relative=relative)]


def _as_value(x: Any, rules: Rules) -> RValue:
    if isinstance(x, pd.Index) and rules.labels != "all":
        x = x.to_numpy()
    value = value_of(x) if is_rpy2(x) else encode(x)
    return value if rules.labels == "all" else _in_one_form(value)


def _in_one_form(value: RValue) -> RValue:
    """A table of numbers as a matrix, and a single column as a vector: libraries differ in this."""
    if value.kind == "list" and not value.classes and value.names:
        return replace(value, data=[_in_one_form(part) for part in value.data])
    if "data.frame" in value.classes and len(value) and all(map(_is_plain_numbers, value.data)):
        rows, columns = value.attribute("row.names"), value.attribute("names")
        if columns.data == [f"V{j + 1}" for j in range(len(value))]:  # Made up by `encode`.
            columns = NULL
        attributes = {
            "dim": integers([len(value.data[0]), len(value)]),
            "dimnames": RValue("list", [rows if rows.kind == "character" else NULL, columns]),
        }
        numbers = np.concatenate([column.floats() for column in value.data], dtype=float)
        value = RValue("double", numbers, attributes)
    if value.shape[1:] == (1,) and not value.classes:
        rows = next(iter(value.attribute("dimnames").data), NULL)
        return RValue(value.kind, value.data, present({"names": rows}))
    return value


def _is_plain_numbers(column: RValue) -> bool:
    return column.kind in ("integer", "double") and not column.attributes
