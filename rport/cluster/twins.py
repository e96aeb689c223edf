"""What the trees of `agnes` and `diana` share, which R calls the class ``twins``."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import read_vector
from rport._core.labels import read_labels
from rport._core.nan import mark_nan
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import Floats, Ints
from rport._format import as_text, vector_text
from rport.cluster._medoids import plain_sum
from rport.cluster._observations import Observations
from rport.cluster.dissimilarity import Dissimilarity
from rport.stats.tree import HClust, as_hclust, checked_tree, leaves_and_gaps

_ROUNDING = 1e-12  # Of the greatest height: tied merges may come out this far out of order.


class Twins(Result):
    """A tree with its banner: `height` is the level between each two neighbours of `order`."""

    r_class: ClassVar[tuple[str, ...]] = ("twins",)

    order: Ints
    height: Floats
    merge: Ints
    diss: Dissimilarity | None
    call: str | None
    order_lab: pd.Index | None

    def row_order(self) -> pd.Index:
        labels = self._row_labels()
        return pd.RangeIndex(len(self.order)) if labels is None else labels

    def _row_labels(self) -> pd.Index | None:
        labels = read_labels(self.order_lab, len(self.order), "order_lab")
        return None if labels is None else labels[np.argsort(self.order)]

    def _order_lines(self) -> list[str]:
        shown = self.order if self.order_lab is None else as_text(self.order_lab)
        return ["Order of objects:", vector_text(shown, quote=False)]


@as_hclust.register(Twins)
def _as_hclust(x: Twins) -> HClust:
    metric = None if x.diss is None else x.diss.metric
    method = getattr(x, "method", None)
    tree = HClust(x.merge, x.height, x.order, x._row_labels(), method, x.call, metric)
    tree._is_divisive = method is None
    tree.set_key_order(["merge", "height", "order", "labels", "call", "method"])
    checked = checked_tree(tree, "x")
    if (np.diff(checked.height) < 0).any():
        depart("R's cutree cannot cut an agnes or diana tree at a height", R_FAILS)
    tree.merge, tree.order = checked.merge.copy(), np.array(x.order)
    tree.height = np.sort(checked.height)
    own = np.empty(len(tree.height))
    own[leaves_and_gaps(checked.merge)[1]] = checked.height
    if np.abs(own - tree.height).max() > _ROUNDING * tree.height[-1]:
        depart("R sorts heights that fall, and so gives merges each other's heights", WHOLE_RESULT)
        tree.height = own
    return tree


def read_observations(x: Any, diss: Any, metric: str, stand: Any) -> Observations:
    observations = Observations(x, diss, metric, stand)
    if observations.n < 2:
        raise RefusedError(f"clustering needs at least 2 objects, but `x` has {observations.n}")
    return observations


def banner_coefficient(height: Floats) -> float:
    """The mean width of the banner: each object's bar starts at its lower neighbouring level."""
    joins_at = np.minimum(np.append(height[0], height), np.append(height, height[-1]))
    with np.errstate(invalid="ignore"):
        return mark_nan(plain_sum(1 - joins_at / height.max()) / len(joins_at))


@r_function("cluster")
def coefHier(object: Any) -> float:
    """Compute the agglomerative or divisive coefficient from the banner of a tree.

    R: ``coefHier(agnes(x))``. rport: ``r.coefHier(r.agnes(x))``.

    Parameters
    ----------
    object : tree
        A result of `agnes` or `diana`, or any other tree.

    Returns
    -------
    float
        The mean over the observations of 1 - (the height at which it is first merged) / (the
        greatest height). `coef` gives the same up to rounding.

    Examples
    --------
    >>> import rport as r
    >>> round(r.coefHier(r.agnes([0, 1, 10, 11])), 3)
    0.9
    """
    if isinstance(object, Twins):
        return banner_coefficient(read_vector(object.height, "object.height").values)
    depart("R reads the sorted heights of an hclust tree as if they were a banner", WHOLE_RESULT)
    tree = checked_tree(object, "object")
    return banner_coefficient(tree.height[leaves_and_gaps(tree.merge)[1]])
