"""dendextend's ``entanglement``."""

import math

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_float, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frozen, read_labels, require_same_order
from rport._core.registry import r_function
from rport._core.types import Ints
from rport._kernels.extended import long_sum
from rport.dendextend.cor_cophenetic import match_labels
from rport.stats.tree import HClust, leaves_and_gaps, read_tree


@r_function("dendextend", trees=True, allows=[allow.powers()])
def entanglement(
    dend1: HClust, dend2: HClust, L: float = 1.5, leaves_matching_method: str = "labels"
) -> float:
    """How far apart two trees put the same leaves: 0 for one order, 1 for opposite orders.

    R: ``entanglement(hc1, hc2, L = 2)``. rport: ``r.entanglement(hc1, hc2, L=2)``.

    Each leaf's shift is raised to the power `L`. Leaves are matched by their "labels", or with
    "order" by their observation numbers.
    """
    method = choice(leaves_matching_method, "leaves_matching_method", ("labels", "order"))
    power = as_float(L, "L")
    if not 0 <= power < math.inf:
        raise RefusedError(f"`L` must be a finite number from 0 up, not {L}; R would give NaN")
    first = leaves_and_gaps(read_tree(dend1, "dend1")[0])[0]
    second = leaves_and_gaps(read_tree(dend2, "dend2")[0])[0]
    n = len(first)
    if len(second) != n:
        kind = ValueError if method == "labels" else RefusedError  # R recycles the shorter.
        raise kind(f"`dend1` has {n} leaves, but `dend2` has {len(second)}")
    if method == "labels":
        second = _match(dend2, dend1, n)[second]
    places = np.arange(n)
    shifts, worst = np.abs(places - first.argsort()[second]), np.abs(places - places[::-1])
    unit = 1.0
    if (power + 1) * math.log(n) > 700:
        depart("the powers of the shifts overflow in R", WHOLE_RESULT, R_FAILS)
        unit = n - 1.0
    return _sum_of_powers(shifts, unit, power) / _sum_of_powers(worst, unit, power)


def _match(dend2: HClust, dend1: HClust, n: int) -> Ints:
    """For each observation of the second tree, the one of the first that has its label."""
    if dend1.labels is None or dend2.labels is None:
        require_same_order(dend1.row_order(), dend2.row_order(), "dend1", "dend2")
    given = (read_labels(tree.labels, n, "labels") for tree in (dend2, dend1))
    theirs, ours = (pd.RangeIndex(1, n + 1) if each is None else each for each in given)
    places = match_labels(theirs, ours)
    if places is not None:
        return places
    if absent := sorted(set(map(str, theirs)) ^ set(map(str, ours))):
        raise ValueError(f"only one of `dend1` and `dend2` has the label {absent[0]!r}")
    raise RefusedError(
        "some leaves share a label, and R would match them all to the first: make the labels "
        'unique, or use `leaves_matching_method="order"`'
    )


def _sum_of_powers(shifts: Ints, unit: float, power: float) -> float:
    return float(long_sum(frozen((shifts[shifts > 0] / unit) ** power)))
