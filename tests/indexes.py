"""The kinds of index that a user's table can have, for tests that rows keep their identity."""

import numpy as np
import pandas as pd

INDEX_KINDS = ("default", "gapped", "shuffled", "from one", "text")


def make_index(kind, n, seed=0):
    """n different labels. Those that are numbers overlap both 0..n-1 and 1..n, as traps."""
    rng = np.random.default_rng(seed)
    indexes = {
        "default": pd.RangeIndex(n),
        "gapped": pd.Index(np.delete(np.arange(n + 3), rng.choice(n, 3, replace=False))),
        "shuffled": pd.Index(rng.permutation(n)),
        "from one": pd.RangeIndex(1, n + 1),
        "text": pd.Index([f"row {number}" for number in rng.permutation(n)]),
    }
    return indexes[kind]


def make_table(kind, seed=0, n=15):
    """A synthetic table of three loose clusters in columns a, b and c, with no tied distances."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, 3)) + 4 * np.eye(3)[rng.permutation(n) % 3]
    return pd.DataFrame(values, make_index(kind, n, seed), ["a", "b", "c"])


def shuffled(labelled, seed=0):
    """The same Series or frame with its rows in another order. Each keeps its label."""
    return labelled.iloc[np.random.default_rng(seed + 1000).permutation(len(labelled))]
