"""dendextend's ``cor_cophenetic``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import read_labels, require_same_order
from rport._core.registry import r_function
from rport._core.types import Ints
from rport.stats.cophenetic import cophenetic, meeting_heights
from rport.stats.cor import cor
from rport.stats.distances import Dist, read_dist
from rport.stats.tree import HClust, leaves_and_gaps, read_tree


@r_function("dendextend", trees=True)
def cor_cophenetic(dend1: HClust, dend2: Any, method_coef: str = "pearson") -> float:
    """The correlation of a tree's cophenetic distances with another tree's, or with a `Dist`.

    R: ``cor_cophenetic(hc1, hc2)``. rport: ``r.cor_cophenetic(hc1, hc2)``.

    Observations are matched by label where both sides have the same labels.
    """
    method = choice(method_coef, "method_coef", ("pearson", "kendall", "spearman"))
    merge, height = read_tree(dend1, "dend1")
    second = read_dist(dend2, "dend2") if isinstance(dend2, Dist) else None
    n = dend2.size if second is not None else len(read_tree(dend2, "dend2")[0]) + 1
    if n != len(merge) + 1:
        raise ValueError(f"`dend1` has {len(merge) + 1} observations, but `dend2` has {n}")
    leaves, gaps = leaves_and_gaps(merge)
    ours, theirs = (read_labels(each.labels, n, "labels") for each in (dend1, dend2))
    if ours is None or theirs is None:
        require_same_order(dend1.row_order(), dend2.row_order(), "dend1", "dend2")
    elif not ours.equals(theirs):
        places = match_labels(ours, theirs)
        if places is None:
            require_same_order(ours, theirs, "dend1", "dend2")
        elif (places != np.arange(n)).any():
            depart(
                "R pairs the observations by position, though their labels show another order",
                WHOLE_RESULT,
                R_FAILS,
            )
            leaves = places[leaves]
    if second is None:
        second = cophenetic(dend2).values
    return float(cor(meeting_heights(leaves, gaps, height), second, method=method))


def match_labels(ours: pd.Index, theirs: pd.Index) -> Ints | None:
    """Each of our labels' place among theirs, as text; None unless they match one to one."""
    ours, theirs = (pd.Index([str(each) for each in labels]) for labels in (ours, theirs))
    if not (ours.is_unique and theirs.is_unique):
        return None
    places = theirs.get_indexer(ours).astype(np.int64)
    return places if (places >= 0).all() else None
