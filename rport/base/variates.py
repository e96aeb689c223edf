"""R's ``runif`` and ``rnorm``."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rport._core import allow
from rport._core.arguments import as_float, as_int
from rport._core.errors import DataWarning, warn
from rport._core.inputs import read_vector
from rport._core.labels import require_same_order, row_order
from rport._core.memory import require_memory
from rport._core.nan import NAN
from rport._core.registry import r_function
from rport._core.types import Floats, Numbers
from rport._kernels import twister
from rport._runtime.threads import spans
from rport.base.random import MOST_ITEMS, RNG, resolve
from rport.base.sampling import PIECE


@r_function("stats", general=True, draws=True)
def runif(n: Numbers, min: Numbers = 0, max: Numbers = 1, *, rng: RNG | None = None) -> Floats:
    """Draw `n` uniform numbers. `min` and `max` are recycled.

    R: ``runif(5, -1, 1)``. rport: ``r.runif(5, -1, 1)``.

    Parameters
    ----------
    n : int or vector
        How many numbers to draw. Of a vector, its length counts.
    min, max : float or vector, default 0 and 1
        The limits, which must be finite.
    rng : RNG, optional
        The stream to draw from, in place of the shared one that `set_seed` seeds.

    Returns
    -------
    ndarray
        R's numbers. An invalid pair of parameters gives NaN and a warning. Neither that nor a pair
        with no spread uses a draw.

    Examples
    --------
    >>> import rport as r
    >>> r.set_seed(1)
    >>> r.print(r.runif(3, -1, 1))
    [1] -0.4689827 -0.2557522  0.1457067
    """
    count = _count(n)
    require_same_order(row_order(min), row_order(max), "min", "max")
    low, high = _recycled(min, "min", count), _recycled(max, "max", count)
    valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
    if count and not valid.all():
        warn("NAs produced: `min` and `max` must be finite, with `min` <= `max`", DataWarning)
    with np.errstate(all="ignore"):
        return _variates(twister.fill_uniform, count, low, high - low, valid, valid, rng)


@r_function("stats", general=True, draws=True, allows=[allow.powers()])
def rnorm(n: Numbers, mean: Numbers = 0, sd: Numbers = 1, *, rng: RNG | None = None) -> Floats:
    """Draw `n` normal numbers. `mean` and `sd` are recycled.

    R: ``rnorm(5, mean = 10)``. rport: ``r.rnorm(5, mean=10)``.

    Parameters
    ----------
    n : int or vector
        How many numbers to draw. Of a vector, its length counts.
    mean, sd : float or vector, default 0 and 1
        The mean and the standard deviation.
    rng : RNG, optional
        The stream to draw from, in place of the shared one that `set_seed` seeds.

    Returns
    -------
    ndarray
        R's numbers. An invalid pair of parameters gives NaN and a warning. Neither that nor a pair
        with no spread uses a draw.

    Examples
    --------
    >>> import rport as r
    >>> r.set_seed(1)
    >>> r.print(r.rnorm(3))
    [1] -0.6264538  0.1836433 -0.8356286
    """
    count = _count(n)
    require_same_order(row_order(mean), row_order(sd), "mean", "sd")
    centre, spread = _recycled(mean, "mean", count), _recycled(sd, "sd", count)
    valid = ~np.isnan(centre) & np.isfinite(spread) & (spread >= 0)
    if count and not valid.all():
        warn("NAs produced: `mean` must not be NA, and `sd` must be finite and >= 0", DataWarning)
    with np.errstate(all="ignore"):
        drawn = valid & np.isfinite(centre)
        return _variates(twister.fill_normal, count, centre, spread, valid, drawn, rng)


def _count(n: Any) -> int:
    """As in R, a vector asks for as many numbers as it is long."""
    if np.ndim(n) and np.size(n) != 1:
        return int(np.size(n))
    given = as_float(np.asarray(n) if np.ndim(n) else n, "n")
    if given < 0:
        raise ValueError(f"`n` must be at least 0, not {n}")
    count = as_int(given, "n", 0, MOST_ITEMS)
    require_memory(8 * count, f"Drawing {count:,} numbers", "draw them in parts")
    return count


def _recycled(value: Any, name: str, count: int) -> Floats:
    """One value, or `count` of them."""
    values = read_vector(value, name).values
    if len(values) > 1:
        return np.resize(values, count)
    return values if len(values) else np.array([np.nan])


def _variates(
    fill: Callable[..., None],
    count: int,
    shift: Floats,
    stretch: Floats,
    valid: NDArray[np.bool_],
    drawn: NDArray[np.bool_],
    rng: RNG | None,
) -> Floats:
    """shift + stretch * variate. Parameters that leave nothing to chance use up no draw."""
    drawn = drawn & (stretch != 0)
    everywhere = drawn.all()
    if not everywhere:
        shift, stretch, drawn = (
            np.broadcast_to(values, count) for values in (shift, stretch, drawn)
        )
    draws = np.empty(count if everywhere else drawn.sum())
    with resolve(rng).held() as state:
        for start, stop in spans(len(draws), PIECE):
            fill(state, draws[start:stop])
    if everywhere:
        draws *= stretch
        draws += shift
        return draws
    values = np.where(valid, shift, NAN)
    values[drawn] += stretch[drawn] * draws
    return values
