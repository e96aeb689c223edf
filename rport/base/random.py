"""R's default generator: ``set.seed``, ``RNGversion``, ``runif``, ``rnorm`` and ``sample``."""

import os
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Any, Literal, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import DataWarning, warn
from rport._core.inputs import as_pandas, read_vector
from rport._core.labels import names_of, require_same_order, row_order
from rport._core.memory import require_memory
from rport._core.pickling import PublicClass
from rport._core.registry import PLAIN_DATA, RArgument, r_function
from rport._core.types import Floats, Ints, Numbers, TableLike, VectorLike
from rport._kernels import twister
from rport._runtime.threads import spans
from rport.base.sampling import PIECE, draw_uniformly, draw_weighted

SampleKind = Literal["Rejection", "Rounding", "default"] | str

_SAMPLERS = {"Rounding": twister.ROUNDING, "Rejection": twister.REJECTION}
_MOST_ITEMS = 4_500_000_000_000_000


def set_seed(
    seed: float | None,
    sample_kind: SampleKind | None = None,
    *,
    kind: Literal["Mersenne-Twister", "default"] | str | None = None,
    normal_kind: Literal["Inversion", "default"] | str | None = None,
) -> None:
    """Seed the stream that every function draws from, unless it is given `rng`.

    R: ``set.seed(1, sample.kind = "Rounding")``. rport: ``r.set_seed(1, sample_kind="Rounding")``.

    Parameters
    ----------
    seed : float or None
        A number between -2^31 and 2^31, both excluded, which is truncated. None gives an
        unpredictable seed.
    sample_kind : {"Rejection", "Rounding", "default"}, optional
        The sampler: "Rounding" is that of R before 3.6, and warns, as in R. It lasts until another
        is chosen. It decides `sample` and the starts of `kmeans`, but not `runif` or `rnorm`.
    kind : {"Mersenne-Twister", "default"}, optional
        The generator. rport has only R's default one.
    normal_kind : {"Inversion", "default"}, optional
        The way to normal numbers. rport has only R's default one.

    Notes
    -----
    The same seed gives R's numbers bit for bit, and each call leaves the stream where R leaves it.
    numpy's global state is never touched.

    If no seed was set, each forked process gets an unpredictable stream of its own. Once a seed is
    set, a forked process carries on from where its parent was, as under R's
    ``mclapply(mc.set.seed = FALSE)``. Give each worker its own seed or `RNG` then.

    Examples
    --------
    >>> import rport as r
    >>> r.set_seed(1)
    >>> r.print(r.sample(10))
     [1]  9  4  7  1  2  5  3 10  6  8
    """
    if kind is not None:
        choice(kind, "kind", ("Mersenne-Twister", "default"))
    if normal_kind is not None:
        choice(normal_kind, "normal_kind", ("Inversion", "default"))
    rng, checked = resolve(None), _checked_seed(seed)
    with rng.held() as state:
        if sample_kind is not None:
            state[0] = _sampler(sample_kind)
        rng._is_seeded = seed is not None
        _seed(state, checked)


def RNGversion(vstr: str) -> list[str]:
    """Use the sampler of an earlier R from now on, and return the kinds that were in use.

    R: ``RNGversion("3.5.0")``. rport: ``r.RNGversion("3.5.0")``.

    Parameters
    ----------
    vstr : str
        A version of R, from "1.7.0" on. One before 3.6 selects the sampler "Rounding", which warns.

    Returns
    -------
    list of str
        The generator, the way to normal numbers and the sampler that were in use.

    Notes
    -----
    As in R, it also moves the stream, so call it before `set_seed`.

    Examples
    --------
    >>> import rport as r
    >>> r.RNGversion("4.0.0")
    ['Mersenne-Twister', 'Inversion', 'Rejection']
    """
    found = re.fullmatch(r"(\d+)\.(\d+)(\.\d+)*", vstr) if isinstance(vstr, str) else None
    if found is None:
        raise ValueError(f'`vstr` must be a version of R such as "3.5.0", not {vstr!r}')
    version = int(found[1]), int(found[2])
    if version < (1, 7):
        raise ValueError(f"`vstr` must be 1.7.0 or later: rport lacks the generator of R {vstr}")
    sampler = _sampler("Rounding" if version < (3, 6) else "Rejection")
    rng = resolve(None)
    with rng.held() as state:
        before = ["Mersenne-Twister", "Inversion", rng.sample_kind]
        # R seeds the generator anew from one draw, even though its kind stays the same.
        _seed(state, int(runif(1)[0] * (2**32 - 1)))
        state[0] = sampler
    return before


@r_function("stats", general=True, draws=True)
def runif(n: Numbers, min: Numbers = 0, max: Numbers = 1, *, rng: "RNG | None" = None) -> Floats:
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
def rnorm(n: Numbers, mean: Numbers = 0, sd: Numbers = 1, *, rng: "RNG | None" = None) -> Floats:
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
    rng: "RNG | None" = None,
) -> Ints: ...
@overload
def sample(
    x: pd.DataFrame,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: "RNG | None" = None,
) -> pd.DataFrame: ...
@overload
def sample(
    x: pd.Series,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: "RNG | None" = None,
) -> pd.Series: ...
@overload
def sample(
    x: TableLike,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: "RNG | None" = None,
) -> Any: ...
@r_function("base", takes=(*PLAIN_DATA, "list"), general=True, draws=True, adapt=_unnamed_in_r)
@r_function("base", "sample.int", general=True, draws=True, adapt=_from_sample_int)
def sample(
    x: float | TableLike,
    size: float | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: "RNG | None" = None,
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
    count = n if size is None else as_int(size, "size", 0, _MOST_ITEMS)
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


class RNG(metaclass=PublicClass):
    """A stream of its own, for the `rng` argument of any function that draws.

    R: ``set.seed(1); kmeans(x, 3)``. rport: ``r.kmeans(x, 3, rng=r.RNG(1))``, which leaves the
    shared stream alone.

    Parameters
    ----------
    seed : float, optional
        As in `set_seed`. The default is an unpredictable seed.
    sample_kind : {"Rejection", "Rounding"}, default "Rejection"
        As in `set_seed`.

    Attributes
    ----------
    state : ndarray
        R's ``.Random.seed``, as 626 integers. It can be assigned.
    sample_kind : str
        The sampler in use.

    Notes
    -----
    Threads may share a stream: each call gets consecutive draws, in the order that the calls
    arrive. A copy of a stream, by `copy`, `pickle` or a fork, gives the same draws as the original.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.runif(2, rng=r.RNG(1)))
    [1] 0.2655087 0.3721239
    """

    def __init__(self, seed: float | None = None, sample_kind: SampleKind = "Rejection") -> None:
        self._lock = threading.RLock()
        self._state = np.empty(2 + twister.WORDS, np.uint32)
        self._state[0] = _sampler(sample_kind)
        self._is_seeded = seed is not None
        _seed(self._state, _checked_seed(seed))

    @property
    def sample_kind(self) -> str:
        return "Rounding" if self._state[0] == twister.ROUNDING else "Rejection"

    @property
    def state(self) -> NDArray[np.int32]:
        """A copy of R's ``.Random.seed``. Assign one to carry on from where R was."""
        with self._lock:
            return self._state.view(np.int32).copy()

    @state.setter
    def state(self, value: Any) -> None:
        words = np.asarray(value)
        if words.ndim != 1 or words.dtype.kind not in "iu" or not len(words):
            raise TypeError("`state` must be a vector of integers, as R's .Random.seed is")
        if words[0] not in _SAMPLERS.values():
            raise ValueError(
                f"`state` has the kind code {words[0]}, but rport has only R's default generator "
                f"(Mersenne-Twister with Inversion): {twister.REJECTION} or {twister.ROUNDING}"
            )
        if len(words) != len(self._state) or not 1 <= words[1] <= twister.WORDS:
            raise ValueError("`state` must be a kind code, a position in 1..624, and 624 words")
        if not words[3:].any():
            raise ValueError("`state` is all zeros, from which the generator never moves")
        with self._lock:
            self._state[:] = words.astype(np.uint32)

    @contextmanager
    def held(self) -> Iterator[NDArray[np.uint32]]:
        """The state itself, for kernels. Other threads wait until the block ends."""
        with self._lock:
            yield self._state

    def __getstate__(self) -> NDArray[np.int32]:
        return self.state

    def __setstate__(self, state: NDArray[np.int32]) -> None:
        RNG.__init__(self, 0)
        self.state = state

    def __repr__(self) -> str:
        return f"<R's Mersenne-Twister stream, sample_kind={self.sample_kind!r}>"


def resolve(rng: RNG | None) -> RNG:
    """The stream to draw from: `rng`, or else the shared one."""
    if rng is None:
        return _stand_in.get() or _shared
    if not isinstance(rng, RNG):
        raise TypeError(f"`rng` must be made by `rport.RNG(seed)`, not a {type(rng).__name__}")
    return rng


@contextmanager
def using(rng: RNG | None) -> Iterator[None]:
    """Let `rng` stand in for the shared stream in this thread, for a user's function."""
    token = _stand_in.set(resolve(rng))
    try:
        yield
    finally:
        _stand_in.reset(token)


def _sampler(sample_kind: str) -> int:
    if choice(sample_kind, "sample_kind", (*_SAMPLERS, "default")) != "Rounding":
        return twister.REJECTION
    warn("the 'Rounding' sampler of R before 3.6 is not quite uniform")
    return twister.ROUNDING


def _checked_seed(seed: float | None) -> int:
    return secrets.randbits(32) if seed is None else as_int(seed, "seed", 1 - 2**31)


def _seed(state: NDArray[np.uint32], seed: int) -> None:
    """Fill the words by s -> 69069 s + 1 (mod 2^32), after 51 steps that are thrown away."""
    powers = np.full(51 + twister.WORDS, 69069, np.uint32).cumprod(dtype=np.uint32)
    steps = powers * np.uint32(seed % 2**32) + (powers.cumsum(dtype=np.uint32) - powers + 1)
    state[1] = twister.WORDS
    state[2:] = steps[51:]


def _count(n: Any) -> int:
    """As in R, a vector asks for as many numbers as it is long."""
    if np.ndim(n) and np.size(n) != 1:
        return int(np.size(n))
    given = as_float(np.asarray(n) if np.ndim(n) else n, "n")
    if given < 0:
        raise ValueError(f"`n` must be at least 0, not {n}")
    count = as_int(given, "n", 0, _MOST_ITEMS)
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
    values = np.where(valid, shift, np.nan)
    values[drawn] += stretch[drawn] * draws
    return values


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
            as_int(only, "x", 1, _MOST_ITEMS)
            return float(only)
    return items


def _after_fork() -> None:
    # The thread that held the lock at the fork does not exist in the child.
    _shared._lock = threading.RLock()
    if not _shared._is_seeded:  # Or else every worker would draw the same numbers.
        _seed(_shared._state, _checked_seed(None))


_shared = RNG()
_stand_in: ContextVar[RNG | None] = ContextVar("stand_in", default=None)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
