"""Columns that are summed six at a time, in bands and on threads, have the bits of a plain sum."""

import numpy as np
import pytest

import rport as r
from rport._kernels.extended import long_sum
from rport.base import _column_moments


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


@pytest.mark.filterwarnings("ignore::rport.ExtraWarning")
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("gap", [1.0, np.nan])
def test_many_short_sums_have_the_same_bits(gap, order, threads, monkeypatch):
    rng = np.random.default_rng(1)
    x = np.asarray(rng.normal(size=(500, 3)) * np.exp(9 * rng.normal(size=(500, 3))), order=order)
    x[:4] = [[gap, 1, 2], [np.inf, 1, -np.inf], [1e308, 1e308, -1e308], [-0.0, -0.0, -0.0]]

    def results():
        margins = [f(x, na_rm) for f in (r.rowSums, r.rowMeans) for na_rm in (False, True)]
        return [found.to_numpy().tobytes() for found in (*margins, r.scale(x.T, scale=False))]

    expected = results()
    monkeypatch.setattr(_column_moments, "_MANY_COLUMNS", 1)
    monkeypatch.setattr(_column_moments, "PIECE", 100)
    with r.options(threads=threads):
        assert results() == expected


@pytest.mark.live
@pytest.mark.parametrize("function", [r.rowSums, r.rowMeans])
def test_many_short_rows_have_rs_bits(function):
    x = np.random.default_rng(2).normal(size=(70_000, 3))
    assert r.verify(function, x).verdict == "identical"


def test_a_sum_may_pass_the_largest_double_between_bands():
    column = np.r_[np.full(100, 1e308), np.full(100, -1e308), 3.0]
    x = np.c_[column, np.abs(column)]
    assert r.colSums(x).tolist() == [3, np.inf]  # Each partial sum is exact in 64 bits.


@pytest.mark.live
@pytest.mark.parametrize("function", [r.scale, r.colMeans, r.rowSums])
def test_a_large_table_has_rs_bits(function):
    x = np.random.default_rng(2).normal(3, size=(700, 775)).round(3)
    assert r.verify(function, x).verdict == "identical"
