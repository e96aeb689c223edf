"""Pairing the observations of two trees by their labels."""

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.types import Ints
from rport.stats._two_trees import leaf_texts, pair_by_position
from rport.stats.dendrogram import Dendrogram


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
    ours, theirs = leaf_keys(first, second) if by_label else (first.order, second.order)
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


def leaf_keys(first: Dendrogram, second: Dendrogram) -> tuple[np.ndarray, np.ndarray]:
    """For both trees' leaves from left to right, what is equal where they are one observation."""
    if pair_by_position(first, second):
        return first.order, second.order
    return np.array(leaf_texts(first, second), object), np.array(leaf_texts(second, first), object)
