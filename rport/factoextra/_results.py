"""What `eclust` and `hcut` add to a clustering, and how they show its picture."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rport._inputs import as_pandas, frame, frozen, names_of, read_matrix
from rport._kernels.extended import long_mean
from rport.base.scale import scale
from rport.cluster.pam import SilInfo
from rport.cluster.silhouette import Silhouette, read_silhouette
from rport.exceptions import ExtraWarning, depart, warn
from rport.stats.distances import Dist, as_dist


def kept_data(x: Any, stand: bool) -> Any:
    """The component `data`: a copy of `x`, or `x` scaled."""
    if isinstance(x, Dist):
        if stand:
            warn("`stand` has no effect on distances: scale the data before `dist`", ExtraWarning)
        return as_dist(x)
    if stand:
        return scale(x)
    x = as_pandas(x, "x")
    if not isinstance(x, np.ndarray):
        return x.copy()
    values = read_matrix(x).values.copy(order="K")
    return pd.Series(values[:, 0]) if x.ndim < 2 else frame(values)


def silhouette_info(sil: Silhouette) -> SilInfo:
    """The component `silinfo`."""
    return sorted_widths(*read_silhouette(sil, "sil"), names_of(sil.sil_width.index))


def sorted_widths(cluster: Any, neighbor: Any, width: Any, names: pd.Index | None) -> SilInfo:
    """Sort silhouette widths by cluster and then downwards, and average them."""
    order = np.lexsort((-width, cluster))
    ids, codes = np.unique(cluster[order], return_inverse=True)
    width = frozen(width[order])
    widths = pd.DataFrame(
        {
            "cluster": pd.Categorical.from_codes(codes, ids),
            "neighbor": neighbor[order],
            "sil_width": width,
        },
        index=row_names(names, len(order))[order],
    )
    groups = np.split(width, np.flatnonzero(np.diff(codes)) + 1)
    return SilInfo(widths, np.array([long_mean(each) for each in groups]), long_mean(width))


def row_names(names: pd.Index | None, n: int) -> pd.Index:
    """The row names of a data frame with a row for each observation: R's "1", "2", ... if none."""
    if names is None:
        return pd.RangeIndex(1, n + 1).astype(str)
    if not names.is_unique:
        depart("R stops when two observations have the same name")
    return names


def show(draw: Callable[[], Any]) -> None:
    """Show a plot in a notebook or under ``pyplot.ion()``. A script is never held up by one."""
    if "ipykernel" in sys.modules:
        from IPython.display import display

        display(draw())
    elif "matplotlib" in sys.modules and sys.modules["matplotlib"].is_interactive():
        draw().show()
