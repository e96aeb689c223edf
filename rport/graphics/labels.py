"""The user's names and labels as the text that a picture shows."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.inputs import as_pandas
from rport._core.labels import match_rows, names_of


def label_texts(labels: Any, n: int, name: str, index: pd.Index | None = None) -> list[str]:
    """One string for each of n items. Without `labels`, their `index`, or else R's 1..n.

    A Series of labels is matched to `index` by its own labels.
    """
    if labels is None:
        if index is None or names_of(index) is None:
            return [str(i) for i in range(1, n + 1)]
        labels = index
    if isinstance(labels, pd.Series):
        labels = match_rows(labels, index, name)
    elif isinstance(labels, str):
        labels = [labels]
    elif not isinstance(labels, (pd.Index, list, tuple)):
        labels = as_pandas(labels, name)
        if labels.ndim != 1:
            raise ValueError(f"`{name}` must be a vector of {n} labels")
    if len(labels) != n:
        raise ValueError(f"`{name}` must have {n} labels, not {len(labels)}")
    return [label_text(label) for label in labels]


def label_text(value: Any) -> str:
    """A value as R's ``as.character`` gives it. The levels of a MultiIndex are joined."""
    if isinstance(value, tuple):
        return " ".join(map(label_text, value))
    if pd.isna(value) is True:
        return "NA"
    if isinstance(value, (bool, np.bool_)):
        return str(value).upper()
    if isinstance(value, (float, np.floating)):
        return f"{value:z.15g}"  # R writes no sign before a zero.
    return str(value)


def literal(text: str) -> str:
    """Escape text for a place where matplotlib's ``parse_math=False`` cannot be passed."""
    return text.replace("$", r"\$")
