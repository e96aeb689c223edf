"""R's ``factor``: a categorical with levels and labels of the caller's choice."""

from typing import Any

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_bool
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.inputs import series
from rport._core.registry import r_function
from rport._core.types import Ints, VectorLike
from rport._format.values import plain
from rport.base.factor import read_factor

NA_LEVEL = "<NA>"
"""pandas cannot have NA for a category, so that level gets the text that R prints for it."""
NO_NA_LEVEL = f"pandas has no NA among categories, so that level is {NA_LEVEL!r}"


@r_function(
    "base",
    takes=("vector", "word", "factor", "ordered"),
    general=True,
    incidental=True,
    sorts_text=True,
)
def factor(
    x: VectorLike = (),
    levels: VectorLike | None = None,
    labels: str | VectorLike | None = None,
    exclude: float | str | VectorLike | None = (np.nan,),
    ordered: bool | None = None,
    nmax: float | None = None,
) -> pd.Series:
    """Make a categorical whose levels are in R's order.

    R: ``factor(x, levels = c("lo", "hi"))``. rport: ``r.factor(x, levels=["lo", "hi"])``.

    Parameters
    ----------
    x : vector
        The values.
    levels : vector, optional
        The values that count, in order. Any other becomes NA. By default they are those that
        occur: numbers rising, and text as in an English locale (a A b B, where pandas has A B a b).
    labels : str or vector, optional
        A new name for each level. Levels with one name are merged. One name alone gets numbers.
    exclude : vector or None, default NA
        Values that are no level. Without NA among them, missing values get the level "<NA>".
    ordered : bool, optional
        Whether the levels are ranks. By default they are if those of `x` are.
    nmax : int, optional
        Ignored. R takes it as a bound on the number of levels.

    Returns
    -------
    Series
        A categorical with the index of `x`. R's ``as.integer`` of it is ``.cat.codes + 1``.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.factor(["b", "A", "a", "B"]))
    [1] b A a B
    Levels: a A b B
    """
    x = plain(x)
    if x.ndim > 1:
        raise TypeError("`x` must be a vector: for each column of a table, use `x.apply(r.factor)`")
    codes, found, *_ = read_factor(x, "x")
    occurs = np.bincount(codes + 1, minlength=len(found) + 1) > 0
    distinct = pd.Index([np.nan, *found], dtype=object)  # NA is first, since its code is -1.
    if levels is None:
        chosen = distinct[np.roll(np.arange(len(distinct)), -1)][np.roll(occurs, -1)]
    else:
        chosen = _as_index(levels)
    if exclude is not None:
        chosen = chosen[_places(chosen, _as_index(exclude)) < 0]
    places = _places(distinct, chosen)
    if labels is not None:
        merged, chosen = _labelled(_as_index(labels), len(chosen))
        places = np.append(merged, -1)[places]
    elif (repeats := pd.Index(_format.as_text(chosen)).duplicated()).any():
        raise ValueError(f"`levels` has {chosen[repeats][0]!r} more than once")
    if chosen.hasnans:
        depart(NO_NA_LEVEL, WHOLE_RESULT)
        chosen = pd.Index(_format.as_text(chosen)).fillna(NA_LEVEL)
    if ordered is None:
        ordered = getattr(x.dtype, "ordered", False)
    made = pd.Categorical.from_codes(
        places[codes + 1], pd.Index(chosen.tolist()), as_bool(ordered, "ordered")
    )
    result = series(made, getattr(x, "index", None))  # type: ignore[arg-type]
    result.name = getattr(x, "name", None)
    return result


def _as_index(values: Any) -> pd.Index:
    return pd.Index(list(plain(values)), dtype=object)


def _places(values: pd.Index, among: pd.Index) -> Ints:
    """R's ``match``, from 0. Values match if they are equal, or if R writes them alike."""
    by_text: dict[str | None, int] = {}
    by_value: dict[Any, int] = {}
    for at, (text, value) in enumerate(zip(_format.as_text(among), among, strict=True)):
        by_text.setdefault(text, at)
        by_value.setdefault(value, at)
    pairs = zip(_format.as_text(values), values, strict=True)
    return np.array([by_text.get(text, by_value.get(value, -1)) for text, value in pairs], np.int64)


def _labelled(labels: pd.Index, count: int) -> tuple[Ints, pd.Index]:
    """Each level's place among the new levels, and those."""
    if len(labels) == 1 and count != 1:
        stem = _format.as_string(labels[0])
        labels = pd.Index([f"{stem}{number}" for number in range(1, count + 1)])
    if len(labels) != count:
        raise ValueError(f"`labels` has {len(labels):,} names for {count:,} levels")
    places, _ = pd.factorize(_format.as_text(labels), use_na_sentinel=False)
    return places, labels[np.unique(places, return_index=True)[1]]
