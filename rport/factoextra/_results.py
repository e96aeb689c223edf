"""What `eclust` and `hcut` add to a clustering, and how they show its picture."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, ExtraWarning, depart, warn
from rport._core.inputs import as_pandas, frame, read_matrix
from rport.base.scale import scale
from rport.cluster.silhouette import Silhouette
from rport.cluster.silinfo import SilInfo, silinfo_of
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
    info = silinfo_of(sil)
    info.widths["neighbor"] = info.widths["neighbor"].astype(float)  # As R's is.
    note_repeats(info.widths.index)
    return info


def row_names(names: pd.Index | None, n: int) -> pd.Index:
    """The row names of a data frame with a row for each observation: R's "1", "2", ... if none."""
    if names is None:
        return pd.RangeIndex(1, n + 1).astype(str)
    note_repeats(names)
    return names


def show(draw: Callable[[], Any]) -> None:
    """Show a plot in a notebook or under ``pyplot.ion()``. A script is never held up by one."""
    if "ipykernel" in sys.modules:
        from IPython.display import display

        display(draw())
    elif "matplotlib" in sys.modules and sys.modules["matplotlib"].is_interactive():
        draw().show()


def note_repeats(names: pd.Index | None) -> None:
    if names is not None and not names.is_unique:
        depart("R stops when two observations have the same name", R_FAILS)
