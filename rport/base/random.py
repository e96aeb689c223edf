"""R's default generator: its streams, ``set.seed`` and ``RNGversion``."""

import os
import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rport._core.arguments import as_int, choice
from rport._core.errors import warn
from rport._core.pickling import PublicClass
from rport._kernels import twister

SampleKind = Literal["Rejection", "Rounding", "default"] | str

_SAMPLERS = {"Rounding": twister.ROUNDING, "Rejection": twister.REJECTION}
MOST_ITEMS = 4_500_000_000_000_000  # The most that R draws from.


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
        draw = np.empty(1)
        twister.fill_uniform(state, draw)
        _seed(state, int(draw[0] * (2**32 - 1)))
        state[0] = sampler
    return before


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
        if int(words[0]) not in _SAMPLERS.values():
            raise ValueError(
                f"`state` has the kind code {words[0]}, but rport has only R's default generator "
                f"(Mersenne-Twister with Inversion): {twister.REJECTION} or {twister.ROUNDING}"
            )
        if len(words) != len(self._state) or not 1 <= int(words[1]) <= twister.WORDS:
            raise ValueError("`state` must be a kind code, a position in 1..624, and 624 words")
        if not np.count_nonzero(words[3:]):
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


def is_seeded(rng: RNG) -> bool:
    """Whether the stream started from a seed, and so gives the same numbers on every run."""
    return rng._is_seeded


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


def _after_fork() -> None:
    # The thread that held the lock at the fork does not exist in the child.
    _shared._lock = threading.RLock()
    if not _shared._is_seeded:  # Or else every worker would draw the same numbers.
        _seed(_shared._state, _checked_seed(None))


_shared = RNG()
_stand_in: ContextVar[RNG | None] = ContextVar("stand_in", default=None)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
