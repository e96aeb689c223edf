"""The ways that large matrices take give the values and signs of those that small ones take."""

import numpy as np
import pytest

import rport as r
from rport.stats import _bidiagonal, _householder, _svd

KINDS = {
    "normal": lambda x: x,
    "a few factors": lambda x: x + 3 * x[:, :8] @ x[:8],
    "graded": lambda x: x * np.logspace(0, -6, x.shape[1]),
    "one long column": lambda x: x * np.append(500, np.ones(x.shape[1] - 1)),
    "constant columns": lambda x: x * (np.arange(x.shape[1]) % 50 != 0),
    "huge": lambda x: x * 1e200,
    "underflowing column": lambda x: x * np.append(1e-170, np.ones(x.shape[1] - 1)),
}
SHAPES = [(211, 203), (150, 203), (900, 203), (203, 500)]


def take_large_ways(monkeypatch):
    monkeypatch.setattr(_householder, "_LARGE", 0)
    monkeypatch.setattr(_householder, "_TAIL", 0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", KINDS)
def test_leading_components_are_those_of_the_whole(kind, shape, monkeypatch):
    x = KINDS[kind](np.random.default_rng(1).normal(size=shape))
    whole = r.prcomp(x)
    take_large_ways(monkeypatch)
    few = r.prcomp(x, rank=20)
    np.testing.assert_allclose(few.sdev, whole.sdev, rtol=0, atol=1e-13 * whole.sdev[0])
    np.testing.assert_allclose(few.rotation, whole.rotation.iloc[:, :20], rtol=0, atol=1e-10)


@pytest.mark.parametrize("shape", SHAPES)
def test_both_sides_are_lapacks_on_any_number_of_threads(shape, monkeypatch):
    x = np.random.default_rng(2).normal(size=shape)
    expected = _svd.singular_vectors(x, 150, 150)
    take_large_ways(monkeypatch)
    found = []
    for threads in (1, 3):
        monkeypatch.setattr(_householder, "thread_count", lambda count=threads: count)
        found.append(_svd.singular_vectors(x, 150, 150))
    for wanted, alone, shared in zip(expected, *found, strict=True):
        np.testing.assert_allclose(alone, wanted, rtol=0, atol=1e-10)
        assert alone.tobytes() == shared.tobytes()


@pytest.mark.parametrize("coupling", [1, 1e-2, 1e-5])
def test_the_compact_tree_deflates_with_rs_tolerance(coupling):
    d, e = np.random.default_rng(3).normal(size=(2, 400)) * [[1], [coupling]]
    e[-1] = 0
    few = _bidiagonal.leading_right(d, e, 50)
    if few is None:
        pytest.skip("this LAPACK has the rotations of 3.9, so the compact tree is not used")
    whole = _bidiagonal.bidiagonal_svd(d, e, upper=True)
    np.testing.assert_allclose(few.right, whole.right[:, :50], rtol=0, atol=1e-10)


@pytest.mark.parametrize("n", [200, 401])
@pytest.mark.parametrize("coupling", [1, 1e-2, 1e-5, 1e-15])
def test_the_right_vectors_alone_are_those_of_both_sides(coupling, n):
    d, e = np.random.default_rng(4).uniform(1, 2, (2, n)) * [[1], [coupling]]
    d[::3] *= -1
    e[-1] = 0
    alone = _bidiagonal.bidiagonal_svd(d, e, upper=True, left=False)
    whole = _bidiagonal.bidiagonal_svd(d, e, upper=True)
    assert alone.left.size == 0
    np.testing.assert_allclose(alone.values, whole.values, rtol=0, atol=1e-13)
    np.testing.assert_allclose(alone.right, whole.right, rtol=0, atol=1e-9)


def test_the_right_vectors_alone_follow_the_rotations_between_equal_values():
    half = np.random.default_rng(5).uniform(1, 2, 150)
    d, e = np.r_[half, 0.3, half], np.append(np.full(300, 0.5), 0)
    e[149] = 1e-9  # So the two halves have the same values.
    alone = _bidiagonal.bidiagonal_svd(d, e, upper=True, left=False)
    scores = (np.diag(d) + np.diag(e[:-1], 1)) @ alone.right
    np.testing.assert_allclose(scores.T @ scores, np.diag(alone.values**2), rtol=0, atol=1e-12)
