"""The Mersenne Twister (Matsumoto and Nishimura, 1998), and uniforms and normals drawn from it.

A state is R's ``.Random.seed`` as unsigned words: the kind code, the position, then 624 words.
"""

import math
from typing import Any

import numpy as np

from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import peek, poke

WORDS, _FAR = 624, 397
ROUNDING, REJECTION = 403, 10403  # The kind codes of R's two ways to sample.
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10  # Half of 1 / (2^32 - 1).

# Wichura (1988), algorithm AS 241: numerators and denominators, highest power first.
# fmt: off
_QUANTILE = np.array([
    [2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608],
    [5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0],
    [7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734],
    [1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0],
    [2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772],
    [2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0],
])
# fmt: on


@step
def uniform(state: Any) -> float:
    """The next number, strictly between 0 and 1."""
    position = peek(state, 1)
    if position >= WORDS:
        _twist(state)
        position = 0
    poke(state, 1, position + 1)
    word = np.int64(peek(state, position + 2))
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return word * 2.0**-32 if word else _INSTEAD_OF_ZERO


@borrowing_kernel
def fill_uniform(state: Any, out: Any) -> None:
    for i in range(len(out)):
        poke(out, i, uniform(state))


@borrowing_kernel
def fill_normal(state: Any, out: Any) -> None:
    """Normals by inversion. Two uniforms make each probability, as one is too coarse."""
    for i in range(len(out)):
        coarse = math.floor(2.0**27 * uniform(state))
        poke(out, i, _normal_quantile((coarse + uniform(state)) / 2.0**27))


@borrowing_kernel
def _twist(state: Any) -> None:
    # Three loops, in none of which an index wraps round, so that they can be vectorised.
    for i in range(WORDS - _FAR):
        _mix(state, i, i + 1, i + _FAR)
    for i in range(WORDS - _FAR, WORDS - 1):
        _mix(state, i, i + 1, i + _FAR - WORDS)
    _mix(state, WORDS - 1, 0, _FAR - 1)


@step
def _mix(state: Any, i: int, following: int, far: int) -> None:
    joined = (peek(state, i + 2) & 0x80000000) | (peek(state, following + 2) & 0x7FFFFFFF)
    poke(state, i + 2, peek(state, far + 2) ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF))


@step
def _normal_quantile(probability: float) -> float:
    offset = probability - 0.5
    if abs(offset) <= 0.425:
        at = 0.180625 - offset * offset
        return offset * _polynomial(0, at) / _polynomial(1, at)
    at = math.sqrt(-math.log(probability if offset < 0 else 1 - probability))
    row, at = (2, at - 1.6) if at <= 5 else (4, at - 5)
    size = _polynomial(row, at) / _polynomial(row + 1, at)
    return -size if offset < 0 else size


@step
def _polynomial(row: int, at: float) -> float:
    value = _QUANTILE[row, 0]
    for power in range(1, 8):
        value = value * at + _QUANTILE[row, power]
    return value
