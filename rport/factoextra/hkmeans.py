"""factoextra's ``hkmeans``."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from rport._core.arguments import as_float
from rport._core.call import RCall
from rport._core.errors import R_FAILS, depart
from rport._core.inputs import frame, frozen, read_matrix, require_finite
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import TableLike
from rport._kernels.extended import long_mean
from rport.factoextra._results import kept_data
from rport.generics import Partition, as_partition
from rport.stats.cutree import cutree
from rport.stats.dist import Measure
from rport.stats.hclust import hclust, read_linkage
from rport.stats.kmeans import KMeans, kmeans
from rport.stats.tree import HClust, as_hclust

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TREE_CALL = "stats::hclust(d = stats::dist(x, method = hc.metric), method = hc.method)"


@r_function("factoextra", passable=True)
def hkmeans(
    x: TableLike,
    k: int,
    hc_metric: Measure | str = "euclidean",
    hc_method: str = "ward.D2",
    iter_max: int = 10,
    km_algorithm: str = "Hartigan-Wong",
) -> "HKMeans":
    """Run k-means from the means of a tree's `k` clusters, and so without random starts.

    R: ``hkmeans(x, 4)``. rport: ``r.hkmeans(x, 4)``.

    Parameters
    ----------
    x : table
        The observations.
    k : int
        The number of clusters, from 1 to n - 1.
    hc_metric, hc_method : str
        The tree's method of `dist`, and its linkage of `hclust`.
    iter_max, km_algorithm : int and str
        `kmeans`' `iter_max` and `algorithm`.

    Returns
    -------
    HKMeans
        The result of `kmeans`, with the data and the tree.

    Examples
    --------
    >>> import rport as r
    >>> r.hkmeans(r.scale(r.datasets.load("USArrests")), 4).size.tolist()
    [8, 13, 16, 13]
    """
    table = read_matrix(x)
    require_finite(table)
    n = len(table.values)
    if not as_float(k, "k").is_integer() or not 1 <= k < n:
        raise ValueError(f"`k` must be a whole number from 1 to {n - 1}, not {k}")
    if k == 1:
        depart("R's hkmeans fails for one cluster", R_FAILS)
    if table.values.shape[1] == 1:
        depart("R's hkmeans fails on a vector or a single column", R_FAILS)
    tree = hclust(data=x, metric=hc_metric, method=read_linkage(hc_method, "hc_method"))
    tree.call = RCall(_TREE_CALL)
    cluster = cutree(tree, k).to_numpy()
    means = [
        [long_mean(frozen(column)) for column in table.values[cluster == label].T.copy()]
        for label in range(1, int(k) + 1)
    ]
    centres = frame(np.array(means), None, table.columns)
    fit = kmeans(x, centres, iter_max, algorithm=km_algorithm)
    return HKMeans(**vars(fit), data=kept_data(x, stand=False), hclust=tree)


@result
class HKMeans(KMeans):
    """The result of `hkmeans`. It has the components of `KMeans` too.

    Attributes
    ----------
    data : DataFrame
        A copy of `x`.
    hclust : HClust
        The tree whose cut gave the starting centres. Whatever takes a tree finds it here.

    Examples
    --------
    >>> import rport as r
    >>> r.hkmeans([[0, 0], [9, 9], [1, 0]], 2).hclust.order.tolist()
    [2, 1, 3]
    """

    r_class: ClassVar[tuple[str, ...]] = ("hkmeans",)  # type: ignore[assignment]

    data: Any = component(kw_only=True)
    hclust: HClust = component(kw_only=True)

    def _text(self) -> str:
        return f"Hierarchical {super()._text()}"


@as_partition.register(HKMeans)
def _as_partition(x: HKMeans, name: str = "object") -> Partition:
    return Partition(x.cluster, x.data)


@as_hclust.register(HKMeans)
def _as_hclust(x: HKMeans) -> HClust:
    return x.hclust


def hkmeans_tree(hkmeans: HKMeans, rect_col: Any = None, **arguments: Any) -> "Axes":
    """Draw the tree of `hkmeans`, with a box round each of the clusters that k-means started from.

    R: ``hkmeans_tree(fit, cex = 0.6)``. rport: ``r.hkmeans_tree(fit, cex=0.6)``.

    Parameters
    ----------
    hkmeans : HKMeans
        The fit.
    rect_col : colour or list of colours, optional
        The boxes' colours, by default those of the palette.
    **arguments
        For the `plot` of a tree, such as `cex` and `ax`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.hkmeans_tree(r.hkmeans(r.scale(r.datasets.load("USArrests")), 4), cex=0.6)
    """
    from rport.graphics.plot import plot  # matplotlib is slow to import.
    from rport.graphics.rect_hclust import rect_hclust

    if not isinstance(hkmeans, HKMeans):
        raise TypeError(f"`hkmeans` must be a result of hkmeans, not a {type(hkmeans).__name__}")
    k = len(hkmeans.size)
    defaults: dict[str, Any] = {"hang": -1, "sub": "", "xlab": ""}
    ax = plot(hkmeans.hclust, **defaults | arguments)
    border = list(range(1, k + 1)) if rect_col is None else rect_col
    rect_hclust(hkmeans.hclust, k=k, border=border, ax=ax)
    return ax
