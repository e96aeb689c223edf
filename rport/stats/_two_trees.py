"""What says which leaves of two trees are one observation."""

import numpy as np

from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.labels import require_same_order
from rport.stats.dendrogram import Dendrogram, texts_of


def pair_by_position(first: Dendrogram, second: Dendrogram) -> bool:
    """Whether only one tree has labels, which say nothing of the other's rows."""
    if (first.labels is None) == (second.labels is None):
        return False
    require_same_order(first.row_order(), second.row_order(), "dend1", "dend2")
    if not np.array_equal(np.sort(first.order), np.sort(second.order)):
        return False
    if set(leaf_texts(first, second)) == set(leaf_texts(second, first)):
        return False
    bare, labelled = (first, second) if first.labels is None else (second, first)
    if set(bare.label_texts()) != set(labelled.label_texts()):
        depart("R cannot pair a tree that has labels with one that has none", WHOLE_RESULT, R_FAILS)
    elif labelled.label_texts() != texts_of(labelled.order):
        raise RefusedError(
            "one tree has no labels, and the other a shuffle of 1, 2, 3, ..., which may be the "
            "first one's rows as R counts them: give both trees the same labels"
        )
    return True


def leaf_texts(tree: Dendrogram, other: Dendrogram) -> list[str]:
    """A tree's labels from left to right, as text that can be compared with the other's.

    A tree without labels has the default index beside numbers, and R's row numbers beside text.
    """
    has_numbers = other.ordered_labels.dtype.kind in "iuf"
    return texts_of(tree.ordered_labels) if has_numbers else tree.label_texts()
