"""dendextend's ``entanglement``."""

import math
from typing import Literal

import numpy as np

from rport._core import allow
from rport._core.arguments import as_float, choice
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frozen
from rport._core.registry import r_function
from rport._core.types import Ints, VectorLike
from rport._kernels.extended import long_sum
from rport.dendextend._matching import partners
from rport.stats.dendrogram import Dendrogram, checked_dendrogram
from rport.stats.tree import TreeLike, two_trees

_LARGEST_LOG = 700  # A little below the logarithm of the largest double.


@r_function("dendextend", allows=[allow.powers()])
def entanglement(
    dend1: TreeLike | list[Dendrogram],
    dend2: TreeLike | None = None,
    L: float = 1.5,
    leaves_matching_method: Literal["labels", "order"] | str = "labels",
    *,
    which: VectorLike = (1, 2),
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
    which : pair of int, default (1, 2)
        If `dend1` alone is given, as a list of trees: the two to compare, counted from 1.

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
    dend1, dend2 = two_trees(dend1, dend2, which)
    first, second = checked_dendrogram(dend1, "dend1"), checked_dendrogram(dend2, "dend2")
    n = len(first.order)
    places = np.arange(n)
    shifts = np.abs(places - np.argsort(partners(first, second, method == "labels")))
    worst = np.abs(places - places[::-1])
    unit = 1.0
    if (power + 1) * math.log(n) > _LARGEST_LOG:
        depart("the powers of the shifts overflow in R", WHOLE_RESULT)
        unit = n - 1.0
    return _sum_of_powers(shifts, unit, power) / _sum_of_powers(worst, unit, power)


def _sum_of_powers(shifts: Ints, unit: float, power: float) -> float:
    return float(long_sum(frozen((shifts[shifts > 0] / unit) ** power)))
