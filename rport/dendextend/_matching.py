"""Pairing the observations of two trees by their labels."""

import numpy as np
import pandas as pd

from rport._core.types import Ints


def places_among(ours: pd.Index, theirs: pd.Index) -> Ints | None:
    """Each of our labels' place among theirs, or None unless they match one to one.

    As in R, the labels are compared as text.
    """
    ours, theirs = (pd.Index([str(label) for label in labels]) for labels in (ours, theirs))
    if not (ours.is_unique and theirs.is_unique):
        return None
    places = theirs.get_indexer(ours).astype(np.int64)
    return places if (places >= 0).all() else None
