"""`HCPC`'s `kk`: k-means first, so that the tree has a leaf for each group and not for each row."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.types import Ints
from rport.base.random import RNG
from rport.factominer.pca import PCA
from rport.factominer.pca_result import PCAResult
from rport.stats.kmeans import kmeans

# No help page gives these. They are the arguments that `kmeans` gets when it is traced in R.
_ITERATIONS, _STARTS = 100, 4


class Leaves(NamedTuple):
    """What the tree is built on."""

    fit: PCAResult
    of_rows: Ints
    """Each active row's place among the rows of `fit`."""
    within: float | None = None
    """The inertia within the leaves, if they are groups."""


def grouped(points: pd.DataFrame, counts: np.ndarray, kk: int, rng: RNG | None) -> Leaves:
    """The unscaled PCA of `kk` centres, each weighted by its number of rows."""
    if np.ptp(counts):
        raise RefusedError("with `kk`, R clusters as if the rows had no weights: leave `kk` out")
    kk = min(kk, len(points) - int(points.duplicated().sum()))
    groups = kmeans(points, kk, iter_max=_ITERATIONS, nstart=_STARTS, rng=rng)
    centres = groups.centers.set_axis([str(j + 1) for j in range(kk)])
    fit = PCA(centres, scale_unit=False, ncp=None, row_w=np.asarray(groups.size), graph=False)
    return Leaves(fit, np.asarray(groups.cluster) - 1, groups.tot_withinss / len(points))
