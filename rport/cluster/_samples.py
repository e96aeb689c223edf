"""The samples that `clara` draws, and the medoids of one sample."""

from collections.abc import Callable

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
        self.n, self.size, self.state = n, size, 0
        self.uniforms: Callable[[int], list[float]] = self._own_uniforms
        if rng is not None:
            self.uniforms = lambda count: runif(count, rng=rng).tolist()

    def draw(self, medoids: Ints) -> Ints:
        """A sorted sample that holds `medoids`. For over half of the rows, the rest are drawn."""
        n, rows = self.n, set(medoids.tolist())
        draws_rest = 2 * self.size > n
        wanted = n - self.size + len(rows) if draws_rest else self.size
        while len(rows) < wanted:
            rows.update([int(n * uniform) for uniform in self.uniforms(wanted - len(rows))])
        drawn = np.array(sorted(rows), dtype=np.int64)
        if not draws_rest:
            return drawn
        is_kept = np.ones(n, dtype=bool)
        is_kept[drawn] = False
        is_kept[medoids] = True
        return np.flatnonzero(is_kept)

    def _own_uniforms(self, count: int) -> list[float]:
        state = self.state
        states = [state := (state * _MULTIPLIER + _INCREMENT) % _PERIOD for _ in range(count)]
        self.state = state
        return [drawn / _PERIOD for drawn in states]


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
