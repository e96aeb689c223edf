"""The dissimilarities of community ecology, on the panels and the loop of `dist.py`.

An index is three steps: `start` gives its empty sums, `add` takes in one species, and `finish`
makes the dissimilarity. Indices that need the same sums share a kernel, and are told apart by
`variant`. The formulas are those of vegdist's help page. Where one can be evaluated in several
orders, the order here is the one that gave R's bits on random tables.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from rport._core.nan import NAN
from rport._kernels.dist import PANEL, TILE, filling_kernel
from rport._kernels.jit import kernel, step
from rport._kernels.rows import lowest_bit
from rport._kernels.simd import LANES, bits, lane, load, peek, splat, sqrt, where, with_lane

BRAY_SUMS, DIFFERENCES, RATIOS, OVERLAPS, CHAO_SUMS, LOGS = range(6)
# The variants of each kind of sums. Chao's has only one.
BRAY, JACCARD = range(2)
MANHATTAN, EUCLIDEAN, GOWER, ALT_GOWER = range(4)
CANBERRA, CLARK = range(2)
KULCZYNSKI, MORISITA, HORN, CHORD, HELLINGER = range(5)
BINOMIAL, CAO = range(2)

LOG_LAYERS = 3
"""`LOGS` reads each abundance, its logarithm, and that of its sum with an absence."""
CAO_ZERO = 0.1
"""What Cao's index puts in place of an absence."""
_NEAR_COUNT = 0.01  # R's Chao index takes 1.0099 for a singleton, and 1.0101 for none.
_LOG_2 = math.log(2)


@step
def _count(mask: Any) -> Any:
    return where(mask, splat(1.0), splat(0.0))


@step
def _only(mask: Any, values: Any) -> Any:
    return where(mask, values, splat(0.0))


@step
def _marked(values: Any) -> Any:
    """With R's NaN, and not NA, where the arithmetic failed."""
    return where(values == values, values, splat(NAN))


@step
def _two_sums() -> Any:
    return splat(0.0), splat(0.0)


@step
def _five_sums() -> Any:
    return splat(0.0), splat(0.0), splat(0.0), splat(0.0), splat(0.0)


@step
def _add_bray(sums: Any, a: Any, b: Any, variant: int, layers: Any) -> Any:
    return sums[0] + abs(a - b), sums[1] + (a + b)


@step
def _finish_bray(sums: Any, used: Any, variant: int) -> Any:
    bray = sums[0] / sums[1]
    return _marked(splat(2.0) * bray / (splat(1.0) + bray) if variant == JACCARD else bray)


@step
def _add_difference(sums: Any, a: Any, b: Any, variant: int, layers: Any) -> Any:
    term = abs(a - b)
    if variant == ALT_GOWER:
        present = max(a, b) > splat(0.0)
        return sums[0] + _only(present, term), sums[1] + _count(present)
    return sums[0] + (term * term if variant == EUCLIDEAN else term), sums[1]


@step
def _finish_difference(sums: Any, used: Any, variant: int) -> Any:
    total, present = sums
    if variant == ALT_GOWER:
        return _mean(total, present)
    if variant == GOWER:
        return total / used
    return sqrt(total) if variant == EUCLIDEAN else total


@step
def _mean(total: Any, count: Any) -> Any:
    return where(count > splat(0.0), _marked(total / count), splat(np.nan))


@step
def _add_ratio(sums: Any, a: Any, b: Any, variant: int, layers: Any) -> Any:
    size = abs(a) + abs(b)
    if variant == CLARK:  # As in R, a sum that is not positive makes the index infinite.
        ratio = (a - b) / (a + b)
        term = where(a + b > splat(0.0), ratio * ratio, splat(np.inf))
    else:
        term = abs(a - b) / size
    present = size > splat(0.0)
    return sums[0] + _only(present, term), sums[1] + _count(present)


@step
def _finish_ratio(sums: Any, used: Any, variant: int) -> Any:
    mean = _mean(sums[0], sums[1])
    return sqrt(mean) if variant == CLARK else mean


@step
def _add_overlap(sums: Any, a: Any, b: Any, variant: int, layers: Any) -> Any:
    shared, total_a, total_b, squares_a, squares_b = sums
    if variant == KULCZYNSKI:
        shared += min(a, b)
    elif variant == HELLINGER:
        shared += sqrt(a * b)
    else:
        drawn = splat(1.0 if variant == MORISITA else 0.0)  # Morisita draws without replacement.
        shared += a * b
        squares_a += a * (a - drawn)
        squares_b += b * (b - drawn)
    return shared, total_a + a, total_b + b, squares_a, squares_b


@step
def _finish_overlap(sums: Any, used: Any, variant: int) -> Any:
    shared, total_a, total_b, squares_a, squares_b = sums
    zero, one, two = splat(0.0), splat(1.0), splat(2.0)
    if variant == KULCZYNSKI:
        return _marked(one - shared / total_b / two - shared / total_a / two)
    if variant == HORN:
        simpson = squares_a / total_a / total_a + squares_b / total_b / total_b
        return _marked(one - two * shared / simpson / total_b / total_a)
    if variant == MORISITA:
        simpson = squares_a / total_a / (total_a - one) + squares_b / total_b / (total_b - one)
        index = _marked(one - two * shared / simpson / total_b / total_a)
        return where(shared <= zero, one, index)
    lengths = sqrt(squares_a * squares_b if variant == CHORD else total_a * total_b)
    chord = sqrt(max(two * (one - shared / lengths), zero))
    return where(lengths > zero, chord, splat(np.nan))


@step
def _chao_sums() -> Any:
    return _five_sums(), _five_sums()


@step
def _add_site(sums: Any, own: Any, other: Any) -> Any:
    """One site's individuals, and those of the species that it shares, by their rarity there."""
    total, shared, singletons, doubletons, with_singletons = sums
    is_shared = min(own, other) > splat(0.0)
    is_single = is_shared & (abs(other - splat(1.0)) < splat(_NEAR_COUNT))
    return (
        total + own,
        shared + _only(is_shared, own),
        singletons + _count(is_single),
        doubletons + _count(is_shared & (abs(other - splat(2.0)) < splat(_NEAR_COUNT))),
        with_singletons + _only(is_single, own),
    )


@step
def _add_chao(sums: Any, a: Any, b: Any, variant: int, layers: Any) -> Any:
    return _add_site(sums[0], a, b), _add_site(sums[1], b, a)


@step
def _shared_abundance(sums: Any, other_total: Any) -> Any:
    """U of Chao et al. (2005), Ecology Letters 8, 148-159: at most 1, with a doubleton at least."""
    total, shared, singletons, doubletons, with_singletons = sums
    one = splat(1.0)
    unseen = (other_total - one) / other_total * singletons / (splat(2.0) * max(doubletons, one))
    return min(shared / total + unseen * with_singletons / total, one)


@step
def _finish_chao(sums: Any, used: Any, variant: int) -> Any:
    first, second = sums
    zero, one = splat(0.0), splat(1.0)
    u, v = _shared_abundance(first, second[0]), _shared_abundance(second, first[0])
    index = where((u <= zero) | (v <= zero), one, one - u * v / (u + v - u * v))
    is_disjoint = (first[1] == zero) & ((first[0] != zero) | (second[0] != zero))
    return where(is_disjoint, one, _marked(index))


@step
def _log_term(a: Any, b: Any, log_a: Any, log_b: Any, log_both: Any, variant: int) -> Any:
    both = a + b
    if variant == CAO:
        return log_both - splat(_LOG_2) - (a * log_b + b * log_a) / both
    from_a = _only(a > splat(0.0), a * (log_a - log_both))
    from_b = _only(b > splat(0.0), b * (log_b - log_both))
    return (from_a + from_b + both * splat(_LOG_2)) / both


@step
def _add_logs(sums: Any, a: Any, b: Any, variant: int, layers: Any) -> Any:
    """Only a species that both sites have costs a logarithm: the others are in the layers."""
    packed, row, panel, width = layers
    zero = splat(0.0)
    log_a, log_b = splat(peek(packed, row + width)), load(packed, panel + width)
    log_both = where(
        b == zero, splat(peek(packed, row + 2 * width)), load(packed, panel + 2 * width)
    )
    waiting = bits((a != zero) & (b != zero))
    present = (a != zero) | (b != zero) if variant == CAO else a + b != zero
    if variant == CAO:
        a, b = max(a, splat(CAO_ZERO)), max(b, splat(CAO_ZERO))
    while waiting:
        at = lowest_bit(waiting)
        log_both = with_lane(log_both, np.log(lane(a + b, at)), at)
        waiting &= waiting - 1
    term = _log_term(a, b, log_a, log_b, log_both, variant)
    return sums[0] + _only(present, term), sums[1] + _count(present)


@step
def _finish_logs(sums: Any, used: Any, variant: int) -> Any:
    total, present = sums
    return _mean(total, present if variant == CAO else min(present, splat(1.0)))


def _steps(sums: int) -> tuple[Any, Any, Any]:
    return {
        BRAY_SUMS: (_two_sums, _add_bray, _finish_bray),
        DIFFERENCES: (_two_sums, _add_difference, _finish_difference),
        RATIOS: (_two_sums, _add_ratio, _finish_ratio),
        OVERLAPS: (_five_sums, _add_overlap, _finish_overlap),
        CHAO_SUMS: (_chao_sums, _add_chao, _finish_chao),
        LOGS: (_two_sums, _add_logs, _finish_logs),
    }[sums]


@kernel
def logarithms(values: Any, base: float, out: Any) -> None:
    """R's ``log(values, base)``, from the C library. NumPy's own differs in the last bit."""
    for at in range(len(values)):
        if base == 2:
            out[at] = np.log2(values[at])
        elif base == 10:
            out[at] = np.log10(values[at])
        else:
            out[at] = np.log(values[at]) / np.log(base)


@kernel
def ranks_of_present(values: Any, order: Any, out: Any) -> None:
    """Average ranks within each row, given its `order`. Zeros and NA stay, and do not count."""
    for row in range(len(values)):
        line, places = values[row], order[row]
        start = ranked = 0
        while start < len(line):
            value, stop = line[places[start]], start + 1
            while stop < len(line) and line[places[stop]] == value:
                stop += 1
            if value != 0 and value == value:
                value = ranked + (stop - start + 1) / 2
                ranked += stop - start
            for at in range(start, stop):
                out[row, places[at]] = value
            start = stop


@cache
def index_kernel(sums: int) -> Any:
    """The kernel for a kind of sums. Its option is the variant, plus a half if values may be NA."""
    start, add, finish = _steps(sums)
    layers = LOG_LAYERS if sums == LOGS else 1

    @step
    def measure(packed: Any, p: int, option: float, row: int, panel: int, width: int) -> Any:
        """One row against half a panel."""
        variant, totals = int(option), start()
        used = splat(0.0 if option > variant else float(p))
        for _ in range(p):
            a, b = splat(peek(packed, row)), load(packed, panel)
            if option > variant:  # A pair skips a species as it does one that both sites lack.
                known = (a == a) & (b == b)
                a, b, used = _only(known, a), _only(known, b), used + _count(known)
            totals = add(totals, a, b, variant, (packed, row, panel, width))
            row += layers * width
            panel += layers * width
        return where(used > splat(0.0), finish(totals, used, variant), splat(np.nan))

    @step
    def tile(packed: Any, n: int, p: int, option: float, i: int, j: int) -> Any:
        # A loop that shifts its answers along compiles `measure` once, and not eight times.
        rows = (i & -PANEL) * p * layers + (i & PANEL - 1)
        d0 = d1 = d2 = d3 = d4 = d5 = d6 = d7 = splat(0.0)
        for half in range(2 * TILE):
            panel = j * p * layers + half % 2 * LANES
            found = measure(packed, p, option, rows + half // 2, panel, min(n, PANEL))
            d0, d1, d2, d3, d4, d5, d6, d7 = d1, d2, d3, d4, d5, d6, d7, found
        return (d0, d1), (d2, d3), (d4, d5), (d6, d7)

    return filling_kernel(tile)
