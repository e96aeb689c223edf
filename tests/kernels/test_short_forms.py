"""The short forms of loops and indexing mean what Python's own do."""

from itertools import product
from typing import NamedTuple

import numba
import numpy as np

from rport._kernels import numba_private
from rport._kernels.jit import borrowing_kernel, kernel, step
from rport._kernels.reference import by_reference


def visits(start, stop, by):
    code = 0
    for i in range(start, stop, by):
        code = 3 * code + i
    for place, i in enumerate(range(start, stop)):
        code += place * i
    for i in range(stop):
        code -= i
    return code


def exchange(table, i, j):
    table[i, j], table[j, i] = table[j, i], table[i, j] + len(table) * table.shape[1]
    return table[i][j]


class Pair(NamedTuple):
    source: np.ndarray
    target: np.ndarray


@step
def copy_last(pair):
    pair.target[0] = pair.source[-1]


def test_ranges_rise_fall_and_are_empty():
    compiled = kernel(visits)
    for arguments in product(range(-4, 5), range(-4, 5), (-3, -1, 1, 2)):
        assert compiled(*arguments) == visits(*arguments)


def test_negative_indices_count_from_the_end():
    compiled = kernel(exchange)
    ours, pythons = np.arange(12.0).reshape(3, 4), np.arange(12.0).reshape(3, 4)
    for i, j in product(range(-3, 3), repeat=2):
        assert compiled(ours, i, j) == exchange(pythons, i, j)
        assert (ours == pythons).all()


def test_a_step_reaches_a_tuples_arrays_by_reference():
    pair = Pair(np.arange(3.0), np.zeros(2))
    borrowing_kernel(numba_private.compact(lambda pair: copy_last(by_reference(pair))))(pair)
    assert pair.target.tolist() == [2, 0]


def test_numba_is_left_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    before = numba.types.Function.get_call_type
    assert kernel(lambda x: x + 1)(1) == 2
    assert numba.types.Function.get_call_type is before
