"""How well clusters agree with known classes."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool
from rport.base.table import Factor, count_cells, read_factors


def purity_score(clusters: Any, classes: Any) -> float:
    """Return the share of observations that are of their cluster's commonest class. 1 is best.

    R: ``purity_score(km$cluster, y)``. rport: ``r.purity_score(km.cluster, y)``.
    """
    counts = count_cells(_read({"clusters": clusters, "classes": classes}))
    return float(counts.max(axis=1).sum() / counts.sum())


def entropy_score(cluster: Any, truth: Any, *, textbook: bool = False) -> float:
    """Return the iris tutorial's entropy of a clustering, in bits. 0 is best.

    R: ``entropy_score(km$cluster, as.integer(y))``. rport: ``r.entropy_score(km.cluster, y)``.

    The tutorial takes the entropy of the clusters within class i, and weights it by the size of
    cluster i, so its score depends on how both are numbered. With `textbook`, the score is the
    entropy of the classes within each cluster, weighted by that cluster's size, which does not.
    """
    clusters, classes = _read({"cluster": cluster, "truth": truth})
    counts = count_cells([clusters, classes])
    weights = counts.sum(axis=1) / counts.sum()
    if not as_bool(textbook, "textbook"):
        counts = counts.T
        by_number = pd.Series(weights, _numbers(clusters.levels))
        weights = by_number.reindex(_numbers(classes.levels), fill_value=0).to_numpy()
    shares = np.where(counts > 0, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), 1)
    return float(((shares * -np.log2(shares)).sum(axis=1) * weights).sum() + 0.0)


def _read(labels: dict[str, Any]) -> list[Factor]:
    factors = read_factors(labels)
    for name, (codes, *_) in zip(labels, factors, strict=True):
        if len(codes) == 0:
            raise ValueError(f"`{name}` is empty")
        if codes.min() < 0:
            raise ValueError(
                f"`{name}` has a missing value (NA) at position {codes.argmin() + 1} "
                "(counting from 1)"
            )
    return factors


def _numbers(levels: pd.Index) -> Any:
    """Labels from 1 up are their own numbers. Any others are numbered in order."""
    if levels.dtype.kind in "iuf":
        values = levels.to_numpy(dtype=np.float64)
        if ((values >= 1) & (values == np.floor(values))).all():
            return values
    return np.arange(1.0, len(levels) + 1)
