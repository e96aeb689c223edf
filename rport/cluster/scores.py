"""How well clusters agree with known classes."""

import math
from typing import Any

import numpy as np

from rport._core.types import VectorLike
from rport.base.table import Factor, count_cells, read_factors


def purity_score(clusters: VectorLike, classes: VectorLike) -> float:
    """Return the share of observations that are of their cluster's commonest class. 1 is best.

    R has no such function. rport: ``r.purity_score(km.cluster, y)``.

    Parameters
    ----------
    clusters, classes : vector
        Each observation's cluster and its class, as numbers, text or categories, with no NA.

    Returns
    -------
    float
        The share, from 0 to 1.

    Examples
    --------
    >>> import rport as r
    >>> r.purity_score([1, 1, 2, 2], ["a", "a", "a", "b"])
    0.75
    """
    counts = count_cells(_read({"clusters": clusters, "classes": classes}))
    return float(counts.max(axis=1).sum() / counts.sum())


def entropy_score(cluster: VectorLike, truth: VectorLike) -> float:
    """Return the entropy of the known classes within the clusters, in bits. 0 is best.

    R has no such function. rport: ``r.entropy_score(km.cluster, y)``.

    Parameters
    ----------
    cluster, truth : vector
        Each observation's cluster and its class, as numbers, text or categories, with no NA.

    Returns
    -------
    float
        The mean of the clusters' entropies, weighted by their sizes. It does not depend on how
        clusters or classes are numbered.

    Examples
    --------
    >>> import rport as r
    >>> r.entropy_score([1, 1, 2, 2], ["a", "a", "a", "b"])
    0.5
    """
    counts = count_cells(_read({"cluster": cluster, "truth": truth}))
    rows, columns = counts.nonzero()
    cells, sizes = counts[rows, columns], counts.sum(axis=1)[rows]
    # An exact sum, so that not even the last bit depends on the order of the cells.
    return math.fsum(cells * np.log2(sizes / cells)) / int(counts.sum())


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
