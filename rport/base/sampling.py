"""Which of R's five ways of sampling a call takes. Items are counted from 0."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.errors import RefusedError
from rport._core.inputs import read_vector
from rport._core.labels import position, require_same_order
from rport._core.memory import require_memory
from rport._core.types import Floats, Ints
from rport._kernels import sampling, twister
from rport._runtime.threads import spans

State = NDArray[np.uint32]

PIECE = 2**21  # Draws in one kernel call, so that Ctrl-C is seen.
# Where R changes its way of sampling, and so its draws.
_MOST_POOLED = 10**7  # From more items, a small sample is drawn from all, and repeats discarded.
_MOST_SEARCHED = 200  # With more notable weights, Walker's alias method replaces a search.
_NOTABLE_SHARE = 0.1  # Of the mean weight.


def draw_uniformly(state: State, n: float, size: int, replace: bool, times: int = 1) -> Ints:
    """`times` samples of `size` items out of n, one after the other in one vector.

    R keeps the fraction of a large n, which moves the draws, and drops that of a small one.
    """
    out = np.empty(size * times, np.int64)
    if not len(out):
        return out
    if replace:
        out = _independently(state, n if n >= 2**31 else int(n), len(out))
    elif n > _MOST_POOLED and size <= n / 2:
        for sample in out.reshape(times, size):
            sample[:] = _discarding_repeats(state, n, size)
    elif size > PIECE:
        for sample in out.reshape(times, size):
            pool = np.arange(int(n))
            for start, stop in spans(size, PIECE):
                sampling.from_pool(
                    state, pool[: len(pool) - start], stop - start, sample[start:stop]
                )
    else:
        for start, stop in spans(len(out), PIECE // size * size):
            sampling.from_pool(state, np.arange(int(n)), size, out[start:stop])
    return out


def draw_weighted(
    state: State, n: int, size: int, replace: bool, prob: Any, labels: pd.Index | None
) -> Ints:
    """`size` items out of n, with the weights `prob`. `labels` are the items' own."""
    weights = _probabilities(prob, n, 1 if replace else max(size, 1), labels)
    out = np.empty(size, np.int64)
    if replace and np.count_nonzero(n * weights > _NOTABLE_SHARE) > _MOST_SEARCHED:
        shares = weights * n
        short, donors = np.flatnonzero(shares < 1), np.flatnonzero(shares >= 1)
        aliases = np.arange(n)
        sampling.pair_aliases(shares, np.concatenate([short, donors[::-1]]), len(short), aliases)
        for start, stop in spans(size, PIECE):
            sampling.by_alias(state, shares, aliases, out[start:stop])
        return out
    items = np.arange(n)
    for first, last in spans(n // 2 + n - 1, PIECE // 8):
        sampling.sort_decreasing(weights, items, first, last)
    if replace:
        totals = weights[:-1].cumsum()
        for start, stop in spans(size, PIECE):
            twister.fill_uniform(state, points := np.empty(stop - start))
            out[start:stop] = items[totals.searchsorted(points)]
        return out
    mass = 1.0
    for start, stop in spans(size, 32 * PIECE // n):
        mass = sampling.by_remaining_weight(
            state, weights[start:], items[start:], mass, out[start:stop]
        )
    return out


def _independently(state: State, n: float, size: int) -> Ints:
    out = np.empty(size, np.int64)
    for start, stop in spans(size, PIECE):
        sampling.with_replacement(state, float(n), out[start:stop])
    return out


def _discarding_repeats(state: State, n: float, size: int) -> Ints:
    """Draw from all n items, and never more at once than are still missing, so none is wasted."""
    require_memory(64 * size, f"A sample of {size:,} distinct items", "draw fewer")
    if n <= 256 * size:
        seen = np.zeros(int(n) + 1, bool)
        parts, missing = [], size
        while missing:
            drawn = pd.unique(_independently(state, n, min(missing, PIECE)))
            parts.append(drawn[~seen[drawn]])
            seen[drawn] = True
            missing -= len(parts[-1])
        return np.concatenate(parts)
    chosen = np.empty(0, np.int64)
    while missing := size - len(chosen):
        chosen = pd.unique(np.concatenate([chosen, _independently(state, n, missing)]))
    return chosen


def _probabilities(prob: Any, n: int, needed: int, labels: pd.Index | None) -> Floats:
    weights, names = read_vector(prob, "prob")
    if len(weights) != n:
        raise ValueError(f"`prob` has {len(weights)} weights, but `x` has {n} items")
    require_same_order(labels, prob.index if isinstance(prob, pd.Series) else names, "x", "prob")
    bad = ~np.isfinite(weights) | (weights < 0)
    if bad.any():
        at = int(bad.argmax())
        raise ValueError(
            f"`prob` must be finite and not negative, but weight {position(names, at)} "
            f"is {weights[at]}"
        )
    if (positive := np.count_nonzero(weights)) < needed:
        raise ValueError(f"`prob` has {positive} positive weights, but the sample needs {needed}")
    with np.errstate(over="ignore"):
        total = weights.cumsum()[-1]  # `sum` would add in pairs, and round otherwise than R.
    if np.isinf(total):
        raise RefusedError("the sum of `prob` overflows, and R would ignore the weights")
    return weights / total
