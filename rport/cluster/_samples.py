"""The samples that `clara` draws, and the medoids of one sample."""

from copy import deepcopy
from functools import cache

import numpy as np

from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.types import Floats, Ints
from rport._kernels import clara as kernels
from rport._runtime.threads import checkpoint
from rport.base.random import RNG
from rport.base.variates import runif
from rport.cluster._medoids import ceiling_above, lone_medoid

# clara's own generator. ``clara(x, 2, trace = 4)`` prints its states as 999, 54606, 13365, ..., and
# the help page gives its period. One multiplier alone yields those from a start at 0.
_MULTIPLIER, _INCREMENT, _PERIOD = 5761, 999, 2**16


class Sampler:
    """Draws sets of `size` of n rows: from `rng`, or without one from clara's own generator."""

    def __init__(self, n: int, size: int, rng: RNG | None) -> None:
        self.n, self.size, self.rng = n, size, rng
        self.place = 0  # In the cycle of clara's own generator.

    def draw(self, medoids: Ints) -> Ints:
        """A sorted sample that holds `medoids`. For over half of the rows, the rest are drawn."""
        n, rows = self.n, set(medoids.tolist())
        draws_rest = 2 * self.size > n
        wanted = n - self.size + len(rows) if draws_rest else self.size
        while len(rows) < wanted:
            rows.update((n * self.uniforms(wanted - len(rows))).astype(np.int64).tolist())
        drawn = np.array(sorted(rows), dtype=np.int64)
        if not draws_rest:
            return drawn
        is_kept = np.ones(n, dtype=bool)
        is_kept[drawn] = False
        is_kept[medoids] = True
        return np.flatnonzero(is_kept)

    def uniforms(self, count: int) -> Floats:
        if self.rng is not None:
            return np.atleast_1d(runif(count, rng=self.rng))
        self.place += count
        return _own_cycle()[np.arange(self.place - count, self.place) % _PERIOD]

    def coming(self, count: int) -> Floats:
        """The next uniforms, which stay in the generator."""
        return deepcopy(self).uniforms(count)


@cache
def _own_cycle() -> Floats:
    """All that clara's own generator yields. State m + j is state j times a^m, plus state m."""
    states = np.array([_INCREMENT], dtype=np.int64)
    while len(states) < _PERIOD:
        later = states * pow(_MULTIPLIER, len(states), _PERIOD)
        states = np.append(states, (later + states[-1]) % _PERIOD)
    return states / _PERIOD


def sample_medoids(square: Floats, k: int, like_pam: bool) -> Ints:
    """The medoids of a sample with these distances, as rising places in it."""
    medoids, ceiling = np.empty(k, dtype=np.int64), ceiling_above(float(square.max()))
    kernels.build(square, ceiling, medoids)
    if k == 1:
        return np.array([lone_medoid(square, ceiling, int(medoids[0]), (WHOLE_RESULT,))])
    visited = set()
    while True:
        medoids.sort()
        if medoids.tobytes() in visited:
            depart("R swaps the same medoids back and forth for ever", R_FAILS)
            return medoids
        visited.add(medoids.tobytes())
        if not kernels.swap(square, medoids, like_pam):
            return medoids
        checkpoint()
