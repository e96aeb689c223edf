"""The results of `eclust` with the algorithms that partition."""

from dataclasses import field
from typing import TYPE_CHECKING, Any, ClassVar

from rport._attributes import named_scaling
from rport._core.errors import RefusedError
from rport._core.inputs import frame, read_matrix
from rport._core.result import component, result
from rport.base.scale import scale
from rport.cluster.clara_result import Clara
from rport.cluster.clusgap import ClusGap
from rport.cluster.fanny_result import Fanny
from rport.cluster.pam_result import PAM
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.factoextra.hkmeans import HKMeans
from rport.generics import Partition, as_partition, predict
from rport.stats._projection import fitted_columns
from rport.stats.kmeans import KMeans

if TYPE_CHECKING:
    from plotnine import ggplot


@result
class EClustKMeans(HoldsSilInfo, KMeans):
    """The result of `eclust` with "kmeans". It has the components of `KMeans` too.

    Attributes
    ----------
    clust_plot : plotnine.ggplot or None
        The plot of `fviz_cluster`, with `graph` and two or more columns.
    nbclust : int
        The number of clusters.
    gap_stat : ClusGap or None
        The gap statistic, if it chose the number of clusters.
    silinfo : SilInfo or None
        The silhouette, by euclidean distances. None for one cluster.
    data : DataFrame or Series
        A copy of `x`, scaled if `stand` was given.

    Examples
    --------
    >>> import rport as r
    >>> r.eclust([0, 1, 5], "kmeans", 2).silinfo.widths["sil_width"].sort_index().tolist()
    [0.8, 0.75, 0.0]
    """

    r_class: ClassVar[tuple[str, ...]] = ("kmeans", "eclust")  # type: ignore[assignment]

    clust_plot: "ggplot | None" = component("clust_plot", optional=True, default=None)
    silinfo: SilInfo | None = component(optional=True, default=None)
    nbclust: int = component(kw_only=True)
    data: Any = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)
    _stand: bool | None = field(default=None, kw_only=True)


@result
class EClustHKMeans(EClustKMeans, HKMeans):
    """The result of `eclust` with "hkmeans", with the components of `EClustKMeans` and `HKMeans`.

    Examples
    --------
    >>> import rport as r
    >>> r.eclust([0, 1, 5], "hkmeans", 2).hclust.height.round(1).tolist()
    [1.0, 5.2]
    """

    r_class: ClassVar[tuple[str, ...]] = ("hkmeans", "eclust")


@result
class EClustPAM(PAM):
    """The result of `eclust` with "pam". It has the components of `PAM` too.

    Its `data` is a copy of `x`, scaled if `stand` was given, and its `silinfo` is by euclidean
    distances.

    Attributes
    ----------
    clust_plot : plotnine.ggplot or None
        The plot of `fviz_cluster`, with `graph` and two or more columns.
    nbclust : int
        The number of clusters.
    gap_stat : ClusGap or None
        The gap statistic, if it chose the number of clusters.

    Examples
    --------
    >>> import rport as r
    >>> r.eclust({"a": 0, "b": 1, "c": 5}, "pam", 2).clustering.to_dict()
    {'a': 1, 'b': 1, 'c': 2}
    """

    r_class: ClassVar[tuple[str, ...]] = ("pam", "partition", "eclust")

    clust_plot: "ggplot | None" = component("clust_plot", optional=True, default=None)
    nbclust: int = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)
    _stand: bool | None = field(default=None, kw_only=True)


@result
class EClustClara(Clara):
    """The result of `eclust` with "clara". It has the components of `Clara` too.

    Attributes
    ----------
    clust_plot, nbclust, gap_stat
        As in `EClustPAM`, as are `data` and `silinfo`.

    Examples
    --------
    >>> import rport as r
    >>> r.eclust({"a": 0, "b": 1, "c": 5}, "clara", 2).clustering.to_dict()
    {'a': 1, 'b': 1, 'c': 2}
    """

    r_class: ClassVar[tuple[str, ...]] = ("clara", "partition", "eclust")

    clust_plot: "ggplot | None" = component("clust_plot", optional=True, default=None)
    nbclust: int = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)
    _stand: bool | None = field(default=None, kw_only=True)


@result
class EClustFanny(Fanny):
    """The result of `eclust` with "fanny". It has the components of `Fanny` too.

    Attributes
    ----------
    clust_plot, nbclust, gap_stat
        As in `EClustPAM`, as are `data` and `silinfo`.

    Examples
    --------
    >>> import rport as r
    >>> r.eclust([0, 1, 2, 10, 11, 12], "fanny", 2).clustering.tolist()
    [1, 1, 1, 2, 2, 2]
    """

    r_class: ClassVar[tuple[str, ...]] = ("fanny", "partition", "eclust")

    clust_plot: "ggplot | None" = component("clust_plot", optional=True, default=None)
    nbclust: int = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)


@as_partition.register(EClustKMeans)
def _as_partition(x: EClustKMeans, name: str = "object") -> Partition:
    return Partition(x.cluster, x.data, x.silinfo)


@predict.register(EClustKMeans)
@predict.register(EClustPAM)
@predict.register(EClustClara)
def _predict(object: EClustKMeans | EClustPAM | EClustClara, newdata: Any = None) -> Any:
    """With `stand`, eclust scaled the table before it was clustered. R's result does not say so."""
    scaling = {} if newdata is None else named_scaling(object.data)
    if scaling and object._stand and not named_scaling(newdata):
        center, divisors = scaling["scaled:center"], scaling["scaled:scale"]
        rows = fitted_columns(newdata, read_matrix(center, "data"))
        table = frame(rows.values, rows.index, rows.columns)
        newdata = scale(table, center.to_numpy(), divisors.to_numpy())
    elif scaling and object._stand is None and not named_scaling(newdata):
        raise RefusedError(
            "the fit's `data` were scaled, and nothing shows whether `newdata` is too: pass "
            '`r.scale(newdata, r.attr(fit.data, "scaled:center"), '
            'r.attr(fit.data, "scaled:scale"))`'
        )
    algorithm = type(object).__bases__[-1]
    return predict.dispatch(algorithm)(object, newdata)  # type: ignore[attr-defined]
