"""The figures with which `pam` describes the clusters that it found."""

import numpy as np
import pandas as pd

from rport._core.inputs import frame
from rport._core.types import Ints
from rport.cluster._medoids import Search, plain_sum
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


def pam_silinfo(search: Search, cluster: Ints, labels: pd.Index | None) -> SilInfo:
    """pam's own `silinfo`: `widths` is a matrix, and the averages are plain sums."""
    sizes = np.bincount(cluster)
    neighbor, width = search.silhouette(cluster, sizes)
    order = silhouette_order(cluster, width)
    index = order if labels is None else labels[order]
    sums = np.bincount(cluster[order], width[order]).astype(np.float64)
    table = np.column_stack([cluster + 1, neighbor + 1, width])[order]
    widths = frame(table, index, COLUMNS)
    return SilInfo(widths, sums / sizes, plain_sum(sums) / search.n, _numbered=labels is None)
