"""R's ``sample``."""

from numbers import Real
from typing import Any, overload

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int
from rport._core.inputs import as_pandas
from rport._core.labels import names_of, row_order
from rport._core.memory import require_memory
from rport._core.registry import PLAIN_DATA, RArgument, r_function
from rport._core.types import Ints, TableLike, VectorLike
from rport.base.random import MOST_ITEMS, RNG, resolve
from rport.base.sampling import draw_uniformly, draw_weighted


def _from_sample_int(arguments: list[RArgument]) -> list[RArgument]:
    """R's ``sample.int(0)`` draws from nothing, whereas ``sample(0)`` draws from the number 0."""
    count = arguments[0].value if arguments else None
    if not (isinstance(count, (int, float)) and count < 1):
        return arguments
    if count < 0:
        raise NotImplementedError("`sample` has no counterpart of a negative `n`")
    return [RArgument("", np.empty(0, np.int64)), *arguments[1:]]


def _unnamed_in_r(arguments: list[RArgument]) -> list[RArgument]:
    """A vector that has no names in R has none in its sample, where a Series keeps its labels."""
    return [
        argument._replace(value=argument.value.array)
        if isinstance(argument.value, pd.Series) and names_of(argument.value.index) is None
        else argument
        for argument in arguments
    ]


@overload
def sample(
    x: float,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: RNG | None = None,
) -> Ints: ...
@overload
def sample(
    x: pd.DataFrame,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: RNG | None = None,
) -> pd.DataFrame: ...
@overload
def sample(  # type: ignore[overload-cannot-match]  # Without stubs, pandas' types are Any.
    x: pd.Series,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: RNG | None = None,
) -> pd.Series: ...
@overload
def sample(  # type: ignore[overload-cannot-match]  # Without stubs, pandas' types are Any.
    x: TableLike,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: RNG | None = None,
) -> Any: ...
@r_function("base", takes=(*PLAIN_DATA, "list"), general=True, draws=True, adapt=_unnamed_in_r)
@r_function("base", "sample.int", general=True, draws=True, adapt=_from_sample_int)
def sample(
    x: float | TableLike,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: RNG | None = None,
) -> Any:
    """Draw `size` items of `x`, or of 1..x if `x` is one number. By default, shuffle them all.

    R: ``sample(1:3, 150, replace = TRUE)``. rport: ``r.sample([1, 2, 3], 150, replace=True)``.

    Parameters
    ----------
    x : float, vector or table
        The items, or one number from 1 to 4.5e15. As in R, the items of a DataFrame are its
        columns, and those of a matrix run down its columns.
    size : int, optional
        How many items to draw. The default is the number of items.
    replace : bool, default False
        Whether an item can be drawn again.
    prob : vector, optional
        A finite weight, 0 or more, for each item. The weights need not add up to 1. As in R, equal
        weights give another sample than no weights.
    rng : RNG, optional
        The stream to draw from, in place of the shared one that `set_seed` seeds.

    Returns
    -------
    ndarray, Series or DataFrame
        The items that were drawn. A sample of 1..x counts from 1. A Series gives a Series in which
        each item keeps its own label, under the default index too, and a DataFrame gives a
        DataFrame.

    Notes
    -----
    R's ``x[sample(nrow(x), 5), ]`` is ``x.iloc[r.sample(len(x), 5) - 1]``.

    pandas aligns a Series by its labels, which undoes a shuffle. To permute a column, assign
    ``r.sample(df["y"]).to_numpy()``.

    A weighted sample without replacement takes time in proportion to `size` times the number of
    items.

    Examples
    --------
    >>> import rport as r
    >>> r.set_seed(1)
    >>> r.print(r.sample(["a", "b", "c"], 5, replace=True))
    [1] "a" "c" "a" "b" "a"
    """
    items = _population(x)
    bound = items if isinstance(items, float) else items.shape[-1]
    n = int(bound)
    count = n if size is None else as_int(size, "size", 0, MOST_ITEMS)
    replace = as_bool(replace, "replace")
    if count > n and not (replace and n):
        hint = " without `replace=True`" if n else ""
        raise ValueError(f"`size` is {count}, but `x` has only {n} items to draw{hint}")
    require_memory(24 * count, f"A sample of {count:,} items", "draw it in parts")
    with resolve(rng).held() as state:
        if prob is None:
            chosen = draw_uniformly(state, bound, count, replace)
        else:
            labels = items.columns if isinstance(items, pd.DataFrame) else row_order(x)
            chosen = draw_weighted(state, n, count, replace, prob, labels)
    if isinstance(items, float):
        return chosen + 1
    if isinstance(items, np.ndarray):
        return items[chosen]
    if isinstance(items, pd.DataFrame):
        return items.iloc[:, chosen]
    taken = items.iloc[chosen]
    return taken.reset_index(drop=True) if row_order(x) is None else taken


def _population(x: Any) -> Any:
    """The items to draw from, or the n of 1..n."""
    items = np.array([x]) if isinstance(x, str) else as_pandas(x, "x")
    if isinstance(items, pd.DataFrame):
        return items
    if isinstance(items, np.ndarray):
        items = items.ravel(order="F")
    if len(items) == 1 and not isinstance(items.dtype, pd.CategoricalDtype):
        (only,) = items.tolist()
        if isinstance(only, Real) and not isinstance(only, bool) and 1 <= float(only) < np.inf:
            as_int(only, "x", 1, MOST_ITEMS)
            return float(only)
    return items
