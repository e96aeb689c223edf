"""The cluster package's ``coef`` of an `hclust` tree."""

import numpy as np

from rport._core.inputs import frozen
from rport._kernels.extended import long_sum
from rport.generics import coef
from rport.stats.tree import HClust, read_tree


@coef.register(HClust)
def _coef(object: HClust) -> float:
    merge, height = read_tree(object, "object")
    if (np.diff(height) < 0).any():
        raise ValueError(
            "the tree's heights do not rise steadily (centroid and median linkage allow that), so "
            "it has no agglomerative coefficient"
        )
    first_merges = long_sum(frozen((merge < 0).sum(axis=1) * height))
    with np.errstate(invalid="ignore"):
        return float(1 - first_merges / height[-1] / (len(merge) + 1))


__all__ = ["coef"]  # Imported from here, the generic has this method.
