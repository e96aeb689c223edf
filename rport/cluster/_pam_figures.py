"""The figures with which `pam` describes the clusters that it found."""

import numpy as np
import pandas as pd

from rport._core.inputs import frame, frozen
from rport._core.types import Floats, Ints
from rport._kernels.dist import PANEL
from rport._kernels.silhouette import sum_stored
from rport._runtime.threads import for_each
from rport.cluster._medoids import Search, plain_sum, strips
from rport.cluster.silhouette_result import COLUMNS, silhouette_order
from rport.cluster.silinfo import SilInfo

_CLUSINFO = pd.Index(["size", "max_diss", "av_diss", "diameter", "separation"])
_ISOLATION = pd.CategoricalDtype(["no", "L", "L*"])


def describe_clusters(
    search: Search, cluster: Ints, centres: Ints
) -> tuple[pd.Series, pd.DataFrame]:
    """R's `isolation` and `clusinfo`."""
    k, sizes = len(centres), np.bincount(cluster)
    within, between = search.extremes(cluster)
    to_medoid = search.square[centres[cluster], np.arange(search.n)]
    order, firsts = cluster.argsort(kind="stable"), sizes.cumsum() - sizes
    diameter = np.maximum.reduceat(within[order], firsts)
    separation = np.minimum.reduceat(between[order], firsts) if k > 1 else np.zeros(1)
    isolated = np.logical_and.reduceat((within < between)[order], firsts) & (sizes > 1) & (k > 1)
    codes = np.select([~isolated, diameter >= separation], [0, 1], 2)  # As in `_ISOLATION`.
    farthest = np.maximum.reduceat(to_medoid[order], firsts)
    table = [sizes, farthest, np.bincount(cluster, to_medoid) / sizes, diameter, separation]
    return (
        pd.Series(pd.Categorical.from_codes(codes, dtype=_ISOLATION), pd.RangeIndex(1, k + 1)),
        frame(np.column_stack(table), None, _CLUSINFO),
    )


def crisp_silinfo(distances: Floats, cluster: Ints, rows: pd.Index, is_default: bool) -> SilInfo:
    """The cluster package's own `silinfo`: `widths` is a matrix, and the averages are plain sums.

    `rows` are the observations' labels, and `is_default` says that they are the default index's.
    """
    sizes = np.bincount(cluster)
    neighbor, width = _silhouette(frozen(distances), cluster, sizes)
    order = silhouette_order(cluster, width)
    sums = np.bincount(cluster[order], width[order]).astype(np.float64)
    table = np.column_stack([cluster + 1, neighbor + 1, width])[order]
    widths = frame(table, rows[order], COLUMNS)
    return SilInfo(widths, sums / sizes, plain_sum(sums) / len(cluster), _numbered=is_default)


def _silhouette(distances: Floats, cluster: Ints, sizes: Ints) -> tuple[Ints, Floats]:
    """Neighbours and widths. These take 1 - a/b, where `silhouette` takes (b - a)/b."""
    n = len(cluster)
    neighbor, a, b = np.empty(n, dtype=np.int64), np.empty(n), np.empty(n)

    def measure(span: tuple[int, int]) -> None:
        strip = slice(*span)
        own, places = cluster[strip], np.arange(span[1] - span[0])
        sums = np.zeros((len(sizes), len(own) + PANEL))
        sum_stored(distances, cluster, *span, sums)
        a[strip] = sums[own, places] / np.maximum(sizes[own] - 1, 1)
        means = sums[:, : len(own)] / sizes[:, None]
        means[own, places] = np.inf
        neighbor[strip], b[strip] = means.argmin(axis=0), means.min(axis=0)

    for_each(measure, strips(n), "silhouette")
    with np.errstate(all="ignore"):
        width = np.where(a > 0, np.where(b > a, 1 - a / b, b / a - 1).clip(-1, 1), b > 0)
    width[sizes[cluster] == 1] = 0
    return neighbor, width
