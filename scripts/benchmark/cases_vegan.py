"""The calls of vegan's functions that the benchmark times, on synthetic counts of species."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from cases import Case, Peer
from scipy.spatial.distance import pdist

import rport as r
from rport._core.registry import r_functions
from rport.check.bounds import Rules

TIMES_R = 5
TIMES_SCIPY = 2
# SciPy's Jaccard distance is the binary one.
IN_SCIPY = {("bray", False): "braycurtis", ("jaccard", True): "jaccard"}


def _counts(n: int, p: int) -> np.ndarray:
    """About a third of the species occur at each site."""
    rng = np.random.default_rng(n + p)
    return np.ceil(rng.lognormal(1, 1, (n, p))) * (rng.random((n, p)) < 0.35)


def _vegdist(n: int, p: int, method: str, binary: bool) -> Case:
    x, peer = _counts(n, p), None
    if metric := IN_SCIPY.get((method, binary)):
        peer = Peer("SciPy", partial(pdist, x > 0 if binary else x, metric), TIMES_SCIPY)
    in_r = f'vegan::vegdist(x, "{method}", {str(binary).upper()})'
    declared = r_functions()["vegan::vegdist"].allows
    rules = Rules(tuple(allowed for allowed in declared if allowed.when["method"] == method))
    ours = partial(r.vegdist, x, method, binary)
    return Case(ours, in_r, {"x": x}, peer, r_target=TIMES_R, rules=rules)


def _decostand(n: int, p: int, method: str) -> Case:
    x = _counts(n, p)
    in_r = f'vegan::decostand(x, "{method}")'
    return Case(partial(r.decostand, x, method), in_r, {"x": x}, r_target=TIMES_R)


def _wisconsin(n: int, p: int) -> Case:
    x = _counts(n, p)
    return Case(partial(r.wisconsin, x), "vegan::wisconsin(x)", {"x": x}, r_target=TIMES_R)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""
    for n, p, method, binary in [
        (3000, 30, "bray", False),
        (500, 2000, "bray", False),
        (1500, 200, "jaccard", True),
        (1500, 200, "horn", False),
        (1000, 200, "chao", False),
        (700, 200, "cao", False),
        (1000, 200, "raup", False),
    ]:
        name = f"binary {method}" if binary else method
        yield f"vegdist {name}, {n:,} x {p:,} counts", partial(_vegdist, n, p, method, binary)
    for method in ("hellinger", "rank"):
        yield f"decostand {method}, 5,000 x 1,000 counts", partial(_decostand, 5000, 1000, method)
    yield "wisconsin, 5,000 x 1,000 counts", partial(_wisconsin, 5000, 1000)
