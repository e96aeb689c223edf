"""dendextend's ``entanglement``."""

import math
from typing import Literal

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_float, choice
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frozen
from rport._core.labels import require_same_order
from rport._core.registry import r_function
from rport._core.types import Ints
from rport._kernels.extended import long_sum
from rport.dendextend._matching import places_among
from rport.stats._rows import r_numbers
from rport.stats.tree import HClust, TreeLike, checked_tree, leaves_and_gaps

_LARGEST_LOG = 700  # A little below the logarithm of the largest double.


@r_function("dendextend", trees=True, allows=[allow.powers()])
def entanglement(
    dend1: TreeLike,
    dend2: TreeLike,
    L: float = 1.5,
    leaves_matching_method: Literal["labels", "order"] | str = "labels",
) -> float:
    """How far apart two trees put the same leaves: 0 for one order, 1 for opposite orders.

    R: ``entanglement(hc1, hc2, L = 2)``. rport: ``r.entanglement(hc1, hc2, L=2)``.

    Parameters
    ----------
    dend1, dend2 : HClust
        Trees of the same observations, or anything that `as_hclust` takes. As in R, the order of
        the leaves is read from `merge`.
    L : float
        The power to which each leaf's shift is raised, from 0 up.
    leaves_matching_method : {"labels", "order"}
        Whether leaves are matched by their labels, which must be unique, or by observation number.

    Returns
    -------
    float
        The sum of the shifts' powers, divided by that sum for opposite orders.

    Examples
    --------
    >>> import rport as r
    >>> first = r.hclust(r.dist({"a": 0, "b": 1, "c": 9}))
    >>> second = r.hclust(r.dist({"a": 0, "b": 8, "c": 9}))
    >>> r.entanglement(first, second, L=1)
    1.0
    """
    method = choice(leaves_matching_method, "leaves_matching_method", ("labels", "order"))
    power = as_float(L, "L")
    if not 0 <= power < math.inf:
        raise RefusedError(f"`L` must be a finite number from 0 up, not {L}; R would give NaN")
    tree1, tree2 = checked_tree(dend1, "dend1"), checked_tree(dend2, "dend2")
    first, second = leaves_and_gaps(tree1.merge)[0], leaves_and_gaps(tree2.merge)[0]
    n = len(first)
    if len(second) != n:
        kind = ValueError if method == "labels" else RefusedError  # R recycles the shorter.
        raise kind(f"`dend1` has {n} leaves, but `dend2` has {len(second)}")
    if method == "labels":
        second = _match(tree2, tree1)[second]
    places = np.arange(n)
    shifts, worst = np.abs(places - first.argsort()[second]), np.abs(places - places[::-1])
    unit = 1.0
    if (power + 1) * math.log(n) > _LARGEST_LOG:
        depart("the powers of the shifts overflow in R", WHOLE_RESULT)
        unit = n - 1.0
    return _sum_of_powers(shifts, unit, power) / _sum_of_powers(worst, unit, power)


def _match(dend2: HClust, dend1: HClust) -> Ints:
    """For each observation of the second tree, the one of the first that has its label."""
    if dend1.labels is None or dend2.labels is None:
        require_same_order(dend1.row_order(), dend2.row_order(), "dend1", "dend2")
    theirs, ours = _labels(dend2, beside=dend1), _labels(dend1, beside=dend2)
    places = places_among(theirs, ours)
    if places is not None:
        return places
    if absent := sorted(set(map(str, theirs)) ^ set(map(str, ours))):
        raise ValueError(f"only one of `dend1` and `dend2` has the label {absent[0]!r}")
    raise RefusedError(
        "some leaves share a label, and R would match them all to the first: make the labels "
        'unique, or use `leaves_matching_method="order"`'
    )


def _labels(tree: HClust, beside: HClust) -> pd.Index:
    """A tree's labels. Beside text, which may be R's row numbers, one without has those too."""
    if tree.labels is None and beside.row_order().dtype.kind not in "iuf":
        return r_numbers(tree.row_order())
    return tree.row_order()


def _sum_of_powers(shifts: Ints, unit: float, power: float) -> float:
    return float(long_sum(frozen((shifts[shifts > 0] / unit) ** power)))
