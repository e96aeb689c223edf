"""Long sums keep their 64 bits on a thread that starts at 53, as Windows' do."""

import numpy as np
import pytest

from rport._kernels import extended, numba_private, x87
from rport._kernels.jit import HAS_LONG_DOUBLE, kernel

WINDOWS_WORD = 0x27F
VALUES = np.array([1.0, 2.0**-60, -1.0])


@pytest.mark.skipif(not HAS_LONG_DOUBLE, reason="needs x86's long double")
def test_a_kernel_sets_the_precision_and_restores_it():
    wrapped = kernel(extended.long_sum.py_func)
    numba_private.wrap_calls(wrapped, x87.at_full_precision)
    before = x87.swap_control_word(WINDOWS_WORD)
    try:
        total = wrapped(VALUES)
    finally:
        after = x87.swap_control_word(before)
    assert total == 2.0**-60
    assert after == WINDOWS_WORD
