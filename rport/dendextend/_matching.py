"""Pairing the observations of two trees by their labels."""

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.labels import require_same_order
from rport._core.types import Ints
from rport.stats.dendrogram import Dendrogram, texts_of


def places_among(ours: pd.Index, theirs: pd.Index) -> Ints | None:
    """Each of our labels' place among theirs, or None unless they match one to one.

    As in R, the labels are compared as text.
    """
    ours, theirs = (pd.Index([str(label) for label in labels]) for labels in (ours, theirs))
    if not (ours.is_unique and theirs.is_unique):
        return None
    places = theirs.get_indexer(ours).astype(np.int64)
    return places if (places >= 0).all() else None


def partners(first: Dendrogram, second: Dendrogram, by_label: bool = True) -> Ints:
    """For each leaf of the first tree, the place among the second's leaves of its observation."""
    if len(first.order) != len(second.order):
        kind = ValueError if by_label else RefusedError  # R may recycle the shorter.
        raise kind(f"`dend1` has {len(first.order)} leaves, but `dend2` has {len(second.order)}")
    ours, theirs = leaf_texts(first, second) if by_label else (first.order, second.order)
    places = places_among(pd.Index(ours), pd.Index(theirs))
    if places is not None:
        return places
    if absent := sorted(set(map(str, ours)) ^ set(map(str, theirs))):
        what = "label" if by_label else "observation"
        raise RefusedError(f"only one of `dend1` and `dend2` has the {what} {absent[0]!r}")
    raise RefusedError(
        "some leaves share a label, so the two trees' leaves cannot be matched: make the labels "
        'unique, or in `entanglement` use `leaves_matching_method="order"`'
    )


def leaf_texts(first: Dendrogram, second: Dendrogram) -> tuple[np.ndarray, np.ndarray]:
    """Both trees' labels as text that can be compared, from left to right."""
    if first.labels is None or second.labels is None:
        require_same_order(first.row_order(), second.row_order(), "dend1", "dend2")
    return _texts(first, second), _texts(second, first)


def _texts(tree: Dendrogram, other: Dendrogram) -> np.ndarray:
    """Beside text, which may be R's row numbers, a tree without labels has those numbers too."""
    has_numbers = other.ordered_labels.dtype.kind in "iuf"
    return np.array(texts_of(tree.ordered_labels) if has_numbers else tree.label_texts(), object)
