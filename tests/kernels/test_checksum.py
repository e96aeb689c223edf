"""Pickles hold these sums, so they are frozen here."""

import numpy as np
import pytest

from rport._kernels.checksum import checksum

STORED = {
    (7, 3): 3181070170866760593,
    (1, 5): 5696299835626326047,
    (300_001, 1): 4278591458869517557,
    (700, 900): 9337049206549591919,
}


@pytest.mark.parametrize("shape", STORED)
def test_the_sum_is_the_stored_one_in_any_memory_order(shape):
    values = np.arange(np.prod(shape)).reshape(shape) / 7
    strided = np.repeat(values, 2, axis=1)[:, ::2]
    sums = {checksum(x) for x in (values, np.asfortranarray(values), strided)}
    assert sums == {STORED[shape]}
