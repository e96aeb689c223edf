"""Columns that are summed six at a time, in bands and on threads, have the bits of a plain sum."""

import numpy as np
import pytest

import rport as r
from rport._kernels.extended import long_sum


def plain_sums(x):
    return [long_sum(np.ascontiguousarray(column[~np.isnan(column)])) for column in x.T]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(1, 9), (63, 1), (65, 7), (200, 800), (700, 775), (50_001, 13)])
def test_sums_and_spreads_are_those_of_one_column_at_a_time(shape, order, threads):
    rng = np.random.default_rng(1)
    x = np.asarray(rng.normal(size=shape) * np.exp(5 * rng.normal(size=shape)), order=order)
    x[1:][rng.random(shape)[1:] < 0.002] = np.nan
    present = (~np.isnan(x)).sum(axis=0)
    with r.options(threads=threads):
        assert r.colSums(x, na_rm=True).tolist() == plain_sums(x)
        assert r.rowSums(x.T, na_rm=True).tolist() == plain_sums(x)
        assert (r.colMeans(x).isna() == (present < len(x))).all()
        spreads = r.attr(r.scale(x, center=False), "scaled:scale")
    assert (spreads == np.sqrt(plain_sums(x * x) / np.maximum(present - 1, 1))).all()


def test_a_sum_may_pass_the_largest_double_between_bands():
    column = np.r_[np.full(100, 1e308), np.full(100, -1e308), 3.0]
    x = np.c_[column, np.abs(column)]
    assert r.colSums(x).tolist() == [3, np.inf]  # Each partial sum is exact in 64 bits.


@pytest.mark.live
@pytest.mark.parametrize("function", [r.scale, r.colMeans, r.rowSums])
def test_a_large_table_has_rs_bits(function):
    x = np.random.default_rng(2).normal(3, size=(700, 775)).round(3)
    assert r.verify(function, x).verdict == "identical"
