"""Drawing indices, from 0, in the order and with the uniforms that R's ``sample`` uses."""

import math
from typing import Any

from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import peek, poke
from rport._kernels.twister import ROUNDING, uniform


@step
def bits_for(n: float) -> int:
    return math.ceil(math.log2(n))


@step
def index_below(state: Any, n: float, width: int) -> int:
    """One index. `width` is ``bits_for(n)``, which is too slow to work out for every draw."""
    if peek(state, 0) == ROUNDING:
        fraction = uniform(state)
        if n > 2**31 - 1:
            fraction = (math.floor(2.0**25 * fraction) + uniform(state)) / 2.0**25
        return int(n * fraction)
    while True:
        value = 0
        for _ in range(width // 16 + 1):
            value = (value << 16) + int(65536 * uniform(state))
        value &= (1 << width) - 1
        if value < n:
            return value


@borrowing_kernel
def with_replacement(state: Any, n: float, out: Any) -> None:
    width = bits_for(n)
    for i in range(len(out)):
        poke(out, i, index_below(state, n, width))


@borrowing_kernel
def from_pool(state: Any, pool: Any, size: int, out: Any) -> None:
    """Fill `out` with samples of `size` items each. The pool's last item fills each gap.

    Between samples the pool is put back as it was, at a cost that does not grow with it.
    """
    for first in range(0, len(out), size):
        left = len(pool)
        width = bits_for(float(left))
        for i in range(first, first + size):
            poke(out, i, index_below(state, float(left), width))
            left -= 1
            width -= 2 * left <= 1 << width
        # With the places drawn beforehand, the pool's cache misses overlap.
        left = len(pool)
        for i in range(first, first + size):
            at = peek(out, i)
            left -= 1
            poke(out, i, peek(pool, at))
            poke(pool, at, peek(pool, left))
            poke(pool, left, at)  # The slot is free now, and remembers the gap.
        if first + size < len(out):
            for i in range(first + size - 1, first - 1, -1):
                at = peek(pool, left)
                poke(pool, left, peek(pool, at))
                poke(pool, at, peek(out, i))
                left += 1


@borrowing_kernel
def sort_decreasing(weights: Any, items: Any, first: int, last: int) -> None:
    """Steps first..last of a heapsort (Williams, 1964), of n // 2 + n - 1 in all.

    The sort is unstable, and the order that it gives to equal weights decides the sample.
    """
    n = len(weights)
    for turn in range(first, last):
        hole, end = n // 2 - 1 - turn, n
        if hole >= 0:
            weight, item = weights[hole], items[hole]
        else:
            hole, end = 0, n + hole
            weight, item = weights[end], items[end]
            weights[end], items[end] = weights[0], items[0]
        while 2 * hole + 1 < end:
            child = 2 * hole + 1
            if child + 1 < end and weights[child] > weights[child + 1]:
                child += 1
            if weight <= weights[child]:
                break
            weights[hole], items[hole] = weights[child], items[child]
            hole = child
        weights[hole], items[hole] = weight, item


@borrowing_kernel
def by_remaining_weight(state: Any, weights: Any, items: Any, mass: float, out: Any) -> float:
    """Draw without replacement, and return the mass left. The first len(out) slots are used up."""
    for first in range(len(out)):
        target = mass * uniform(state)
        at = first
        weight, item = peek(weights, at), peek(items, at)
        total = weight
        while total < target and at + 1 < len(weights):
            # Items move up as they are passed, which closes the gap in the same sweep.
            at += 1
            passed_weight, passed_item = weight, item
            weight, item = peek(weights, at), peek(items, at)
            poke(weights, at, passed_weight)
            poke(items, at, passed_item)
            total += weight
        out[first] = item
        mass -= weight
    return mass


@borrowing_kernel
def pair_aliases(shares: Any, queue: Any, first_donor: int, aliases: Any) -> None:
    """Walker's alias table (Ripley, 1987): each share below 1 is topped up by one donor.

    `queue` lists the short shares and then the donors. A donor that falls short waits its turn.
    """
    donor = first_donor
    for turn in range(len(queue) - 1):
        if first_donor == 0 or donor == len(queue):
            break
        short, giving = queue[turn], queue[donor]
        aliases[short] = giving
        shares[giving] += shares[short] - 1
        if shares[giving] < 1:
            donor += 1


@borrowing_kernel
def by_alias(state: Any, shares: Any, aliases: Any, out: Any) -> None:
    n = len(shares)
    width = bits_for(float(n))
    for i in range(len(out)):
        if peek(state, 0) == ROUNDING:
            point = uniform(state) * n
            slot = int(point)
        else:
            slot = index_below(state, float(n), width)
            point = uniform(state) + slot
        out[i] = slot if point < shares[slot] + slot else aliases[slot]
