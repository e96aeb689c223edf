"""What `eclust` and `hcut` add to a clustering, and how they show its picture."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, ExtraWarning, depart, warn
from rport._core.inputs import as_pandas, frame, read_matrix
from rport._core.result import Result
from rport._runtime.progress import in_notebook
from rport.base.scale import scale
from rport.cluster.silhouette import Silhouette
from rport.cluster.silinfo import SilInfo, silinfo_of
from rport.generics import Partition, as_partition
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


def extended(fit: Result, r_class: str, **components: Any) -> Any:
    """A new fit with more components, and with `r_class` after its own classes in R.

    A subclass that declares those classes is used if there is one, and else `fit` itself.
    """
    classes = (*fit.r_class, r_class)
    for subclass in type(fit).__subclasses__():
        if subclass.r_class == classes:
            return subclass(**(vars(fit) | components))
    order = [*fit.keys(), *components]
    for name, value in components.items():
        if value is not None:
            fit[name] = value
    fit.set_key_order(dict.fromkeys(order))
    vars(fit)["r_class"] = classes
    return fit


def held_partition(x: Any, name: str) -> Partition:
    """`as_partition`, with any `data` and `silinfo` that were added to the result.

    As in R, a dict or any other result serves too if it has the component "cluster".
    """
    held = {key: x[key] for key in x} if isinstance(x, (Result, Mapping)) else {}
    labels = held.get("cluster", held.get("clustering"))
    if labels is None or as_partition.has_method(x):
        own = as_partition(x, name)
    else:
        own = Partition(labels)
    data = held.get("data") if own.data is None else own.data
    silinfo = held.get("silinfo") if own.silinfo is None else own.silinfo
    return Partition(own.cluster, data, silinfo, own.ordination)


def show(draw: Callable[[], Any]) -> None:
    """Show a plot in a notebook or under ``pyplot.ion()``. A script is never held up by one."""
    if in_notebook():
        from IPython.display import display

        display(draw())
    elif "matplotlib" in sys.modules and sys.modules["matplotlib"].is_interactive():
        draw().show()


def note_repeats(names: pd.Index | None) -> None:
    if names is not None and not names.is_unique:
        depart("R stops when two observations have the same name", R_FAILS)
