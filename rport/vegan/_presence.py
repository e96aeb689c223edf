"""The indices that depend only on counts of species: Mountford's, and Raup and Crick's.

Each is dear to evaluate, but few combinations of counts occur, so each is evaluated once.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd

from rport._core.errors import WHOLE_RESULT, depart
from rport._core.types import Floats
from rport._runtime.threads import checkpoint, spans
from rport.stats.dist import empty_distances

_LOG_2 = math.log(2)
_PAIRS_PER_BLOCK = 2**18
_EXACT_IN_SINGLE = 2**24
# R's answers for 4,675 combinations of counts are Newton's iterates under these two limits.
_NEWTON_STEPS = 20
_NEWTON_TOLERANCE = 1e-5
_BISECTIONS = 64
_TAILS_KEPT = 2**11


def from_counts(values: Floats, index: Callable[[int, int, int, int], float]) -> Floats:
    """`index` of each pair's species: at the first site, at the second, at both, and in all."""
    n, p = values.shape
    out = empty_distances(n)
    kind = np.float32 if p < _EXACT_IN_SINGLE else np.float64
    present: np.ndarray = (values > 0).astype(kind)
    known: np.ndarray = (~np.isnan(values)).astype(kind)
    richness, has_gaps = present.sum(axis=1), not known.all()
    answers: dict[tuple[int, ...], float] = {}
    done = 0
    for top, bottom in spans(n, max(1, _PAIRS_PER_BLOCK // max(n, 1))):
        checkpoint()
        rows, later = slice(top, bottom), slice(top, n)
        is_pair = np.arange(top, bottom)[:, None] < np.arange(top, n)
        shared = present[rows] @ present[later].T
        counts = [richness[rows, None], richness[later], shared, np.array(p)]
        if has_gaps:
            counts[0] = present[rows] @ known[later].T
            counts[1] = known[rows] @ present[later].T
            counts[3] = known[rows] @ known[later].T
        counts = [np.broadcast_to(count, is_pair.shape)[is_pair].astype(int) for count in counts]
        codes, examples = _distinct(counts, p + 1)
        distinct = list(zip(*(count[examples].tolist() for count in counts), strict=True))
        for key in sorted(set(distinct) - answers.keys()):  # In order, for `_upper_tails`' cache.
            answers[key] = index(*key)
        out[done : done + len(codes)] = np.array([answers[key] for key in distinct])[codes]
        done += len(codes)
    return out


def _distinct(counts: list[np.ndarray], base: int) -> tuple[np.ndarray, np.ndarray]:
    """A code for each combination of counts below `base`, and a position that has each code."""
    keys = counts[0]
    for count in counts[1:]:
        if int(keys.max(initial=0)) >= np.iinfo(np.int64).max // base:
            keys = pd.factorize(keys)[0]
        keys = keys * base + count
    codes, found = pd.factorize(keys)
    examples = np.empty(len(found), int)
    examples[codes] = np.arange(len(codes))
    return codes, examples


def raup_crick(a: int, b: int, shared: int, species: int) -> float:
    """The hypergeometric chance that sites of a and b species share at least `shared`."""
    if species == 0:
        return math.nan
    return float(_upper_tails(min(a, b), max(a, b), species)[shared])


@lru_cache(maxsize=_TAILS_KEPT)
def _upper_tails(a: int, b: int, species: int) -> Floats:
    """That chance for each number of shared species, from 0 to a, which is at most b."""
    neither = species - a - b
    fewest = max(0, -neither)
    # Each chance is a ratio of the next, so the mode's can count as 1 and none overflows.
    mode = (a + 1) * (b + 1) // (species + 2)
    up, down = np.arange(mode, a, dtype=float), np.arange(mode, fewest, -1, dtype=float)
    above = ((a - up) * (b - up) / ((up + 1) * (neither + up + 1))).cumprod()
    below = (down * (neither + down) / ((a - down + 1) * (b - down + 1))).cumprod()
    chances = np.concatenate([np.zeros(fewest), below[::-1], [1.0], above])
    tails = chances[::-1].cumsum()[::-1]
    return 1 - (1 - tails / tails[0])  # R takes them from 1, so that the least all tie at 0.


def mountford(a: int, b: int, shared: int, species: int) -> float:
    """log(2) less the positive root M of exp(aM) + exp(bM) = 1 + exp((a + b - shared)M)."""
    if a == 0 or b == 0:
        return math.nan
    if shared == 0:
        return _LOG_2
    if shared in (a, b):
        return 0.0
    root = _newton(a, b, shared)
    if root is None:
        depart("R's search for Mountford's index can miss the root", WHOLE_RESULT)
        root = _bisect(a, b, shared)
    return max(_LOG_2 - root, 0.0)


def _newton(a: int, b: int, shared: int) -> float | None:
    """R's root, from Mountford's (1962) approximation, or None if the search goes astray."""
    either = a + b - shared
    root = 2 * shared / (2 * a * b - (a + b) * shared)
    for _ in range(_NEWTON_STEPS):
        try:
            of_a, of_b, of_either = math.exp(a * root), math.exp(b * root), math.exp(either * root)
            change = (of_a + of_b - of_either - 1) / (a * of_a + b * of_b - either * of_either)
        except ArithmeticError:
            return None
        root -= change
        if not root > 0:
            return None
        if abs(change / root) < _NEWTON_TOLERANCE:
            is_crossing = _excess(root / 2, a, b, shared) > 0 > _excess(2 * root, a, b, shared)
            return root if is_crossing else None  # The equation also holds at 0.
    return None


def _excess(root: float, a: int, b: int, shared: int) -> float:
    """Positive below the root. It is the equation over exp((a + b - shared)M), so it is finite."""
    of_a, of_b = math.expm1((shared - b) * root), math.expm1((shared - a) * root)
    return of_a + of_b - math.expm1((shared - a - b) * root)


def _bisect(a: int, b: int, shared: int) -> float:
    low, high = 0.0, _LOG_2
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if _excess(middle, a, b, shared) > 0 else (low, middle)
    return high
