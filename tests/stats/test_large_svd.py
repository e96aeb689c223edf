"""The ways that large matrices take give the values and signs of those that small ones take."""

import importlib

import numpy as np
import pytest

import rport as r
from rport.stats import _bidiagonal, _householder, _squaring, _svd

EIGEN = importlib.import_module("rport.stats.eigen")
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


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def take_large_ways(monkeypatch):
    for module in (_householder, _bidiagonal, _squaring):
        monkeypatch.setattr(module, "_LARGE", 0)
    monkeypatch.setattr(EIGEN, "LARGE", 0)
    monkeypatch.setattr(_householder, "_LEAST_PIECE", 2**10)
    monkeypatch.setattr(_bidiagonal, "_MOST_FOR_LAPACK", 60)


def assert_orthonormal(vectors):
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(vectors.shape[1]), rtol=0, atol=1e-13)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", KINDS)
def test_leading_components_are_those_of_the_whole(kind, shape, monkeypatch):
    x = KINDS[kind](normal(1, *shape))
    whole = r.prcomp(x)
    take_large_ways(monkeypatch)
    few = r.prcomp(x, rank=20)
    np.testing.assert_allclose(few.sdev, whole.sdev, rtol=0, atol=1e-13 * whole.sdev[0])
    np.testing.assert_allclose(few.rotation, whole.rotation.iloc[:, :20], rtol=0, atol=1e-10)


@pytest.mark.parametrize("lapack", [None, "3.9"])
@pytest.mark.parametrize("shape", SHAPES)
def test_both_sides_are_lapacks_on_any_number_of_threads(shape, lapack, monkeypatch):
    x, found = normal(2, *shape), []
    with r.options(**{"lapack": lapack} if lapack else {}):
        expected = _svd.singular_vectors(x, 150, 150)
        take_large_ways(monkeypatch)
        for threads in (1, 3):
            monkeypatch.setattr(_householder, "thread_count", lambda count=threads: count)
            found.append(_svd.singular_vectors(x, 150, 150))
    for wanted, alone, shared in zip(expected, *found, strict=True):
        np.testing.assert_allclose(alone, wanted, rtol=0, atol=1e-10)
        assert alone.tobytes() == shared.tobytes()


@pytest.mark.parametrize("rank", [1, 7])
def test_a_matrix_of_low_rank_has_whole_bases(rank):
    x = np.round(normal(3, 410, rank)) @ np.round(normal(4, rank, 405))
    parts = r.svd(x)
    u, v = parts.u.to_numpy(), parts.v.to_numpy()
    np.testing.assert_allclose(u * parts.d @ v.T, x, rtol=0, atol=1e-13 * parts.d[0])
    assert_orthonormal(u)
    assert_orthonormal(v)


@pytest.mark.parametrize("n", [200, 301])
@pytest.mark.parametrize("coupling", [1e3, 1, 1e-2, 1e-5, 1e-15])
def test_large_merges_are_lapacks(coupling, n, monkeypatch):
    d, e = np.random.default_rng(4).uniform(1, 2, (2, n)) * [[1], [coupling]]
    d[::3] *= -1
    e[-1] = 0
    expected = _bidiagonal.bidiagonal_svd(d, e, upper=True)
    take_large_ways(monkeypatch)
    for found, wanted in zip(_bidiagonal.bidiagonal_svd(d, e, upper=True), expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-14, atol=1e-9)
    few = _bidiagonal.bidiagonal_svd(d, e, upper=True, left=False, keep=lambda _: 50)
    assert few.left.size == 0
    np.testing.assert_allclose(few.right, expected.right[:, :50], rtol=0, atol=1e-9)


@pytest.mark.parametrize("glue", [1e-9, 0])
def test_large_merges_turn_the_vectors_of_equal_values(glue, monkeypatch):
    take_large_ways(monkeypatch)
    places = np.arange(431) % 21
    d, e = np.abs(places - 10) + 1.0, np.where(places == 20, glue, 1.0)
    e[-1] = 0
    values, left, right = _bidiagonal.bidiagonal_svd(d, e, upper=True)
    matrix = np.diag(d) + np.diag(e[:-1], 1)
    np.testing.assert_allclose(left * values @ right.T, matrix, rtol=0, atol=1e-12)
    assert_orthonormal(left)
    assert_orthonormal(right)


@pytest.mark.parametrize("decades", [0.5, 1.5, 4, 8.5, 12])
def test_a_tall_matrix_has_orthonormal_left_vectors_with_gesdds_signs(decades):
    turn = np.linalg.qr(normal(9, 20, 20))[0]
    x = normal(10, 3000, 20) * np.logspace(0, -decades, 20) @ turn
    parts = r.svd(x)
    u, v = parts.u.to_numpy(), parts.v.to_numpy()
    np.testing.assert_allclose(u.T @ u, np.eye(20), rtol=0, atol=1e-14)
    assert np.linalg.norm(u * parts.d @ v.T - x, 2) < 2e-14 * parts.d[0]
    expected = _svd._bidiagonalized(_svd.qr(np.array(x, order="F"))[0], 0, 20).right
    assert ((v * expected).sum(axis=0) > 0.999).all()


def by_tridiagonal(x):
    p = x.shape[1]
    return _squaring.by_tridiagonal(np.asfortranarray(np.tril(x[p:].T @ x[p:])), x[:p], p)


@pytest.mark.parametrize("p", [30, 64, 131])
@pytest.mark.parametrize("seed", range(4))
def test_the_tridiagonal_of_the_inner_products_gives_the_signs_of_gesdd(seed, p, monkeypatch):
    x = normal(seed, 5 * p, p) * np.logspace(0, -0.3, p)
    values, vectors = _svd._by_householder(x.copy(), p)
    take_large_ways(monkeypatch)
    found = by_tridiagonal(x)
    np.testing.assert_allclose(found[0], values, rtol=1e-13)
    np.testing.assert_allclose(found[1], vectors, rtol=0, atol=1e-10)


@pytest.mark.parametrize("flaw", ["long column", "near copy", "zero pivot", "uncoupled column"])
def test_the_tridiagonal_is_not_used_where_digits_or_signs_could_suffer(flaw, monkeypatch):
    take_large_ways(monkeypatch)
    x = normal(5, 400, 80)
    assert by_tridiagonal(x) is not None
    if flaw == "long column":
        x[:, 40] *= 100
    elif flaw == "near copy":
        x[:, 40] = x[:, 41] + 1e-3 * x[:, 40]
    elif flaw == "zero pivot":
        x[0, 0] = 0
    else:
        x[:300, -1] = x[300:, :-1] = 0
    assert by_tridiagonal(x) is None


SYMMETRIC = {
    "covariances": lambda x: x.T @ x,
    "indefinite": lambda x: x[:150] + x[:150].T,
    "negative": lambda x: -x.T @ x,
    "low rank": lambda x: x[:20].T @ x[:20],
    "huge": lambda x: x.T @ x * 1e300,
    "tiny": lambda x: x.T @ x * 1e-300,
    "constant": lambda x: np.ones((150, 150)),
    "zero": lambda x: np.zeros((150, 150)),
    "two blocks": lambda x: np.kron(np.eye(2), x[:, :75].T @ x[:, :75]),
}


@pytest.mark.parametrize("kind", SYMMETRIC)
def test_eigen_is_syevrs_on_any_number_of_threads(kind, monkeypatch):
    x = SYMMETRIC[kind](normal(6, 300, 150))
    expected, found = r.eigen(x, symmetric=True), []
    take_large_ways(monkeypatch)
    for threads in (1, 3):
        monkeypatch.setattr(_householder, "thread_count", lambda count=threads: count)
        found.append(r.eigen(np.tril(x), symmetric=True))
    values, vectors = found[0].values, found[0].vectors.to_numpy()
    bound = 1e-13 * np.abs(values).max()
    np.testing.assert_allclose(values, expected.values, rtol=0, atol=bound)
    np.testing.assert_allclose(vectors * values @ vectors.T, x, rtol=0, atol=bound)
    assert_orthonormal(vectors)
    assert found[1].vectors.to_numpy().tobytes() == vectors.tobytes()
    alone = r.eigen(x, symmetric=True, only_values=True)
    np.testing.assert_array_equal(alone.values, values)


def test_eigen_keeps_the_signs_of_syevr_that_rounding_does_not_decide(monkeypatch):
    x = np.cov(normal(7, 150, 300))
    nudged = [r.eigen(x * (1 + k * 2.0**-50)).vectors.to_numpy() for k in range(12)]
    firm = np.all([(vectors * nudged[0]).sum(axis=0) > 0 for vectors in nudged], axis=0)
    take_large_ways(monkeypatch)
    agrees = (r.eigen(x).vectors.to_numpy() * nudged[0]).sum(axis=0) > 0
    assert firm.sum() > 75
    assert agrees[firm].all()


def test_eigen_keeps_the_small_values_of_a_graded_matrix(monkeypatch):
    x = np.cov((normal(8, 400, 150) * np.logspace(0, -6, 150)).T)
    expected = r.eigen(x).values
    take_large_ways(monkeypatch)
    np.testing.assert_allclose(r.eigen(x).values, expected, rtol=1e-9)


def test_eigen_of_a_large_diagonal_matrix_is_exact():
    found = r.eigen(np.diag(np.arange(1.0, 402)))
    np.testing.assert_array_equal(found.values, np.arange(401.0, 0, -1))
    np.testing.assert_array_equal(found.vectors, np.eye(401)[::-1])


@pytest.mark.parametrize("method", ["manhattan", "euclidean"])
def test_cmdscale_finds_every_value_where_it_cannot_stop_early(method):
    n = 560 if method == "manhattan" else 960
    d = r.dist(normal(11, n, 5 if method == "manhattan" else n), method)
    fit = r.cmdscale(d, eig=True, x_ret=True)
    inner = np.asarray(fit.x) / -2
    points, largest = fit.points.to_numpy(), fit.eig[0]
    expected = np.linalg.eigvalsh(inner)[::-1]
    np.testing.assert_allclose(fit.eig, expected, rtol=0, atol=1e-13 * largest)
    np.testing.assert_allclose(inner @ points, points * fit.eig[:2], rtol=0, atol=1e-12 * largest)


@pytest.mark.parametrize("n", [60, 410])
def test_values_that_overflow_get_a_clear_error(n):
    x = np.random.default_rng(12).uniform(-1, 1, (n, n)) * 1.7e308
    with pytest.raises(ValueError, match="too large for a double"):
        r.svd(x)
    with pytest.raises(ValueError, match="too large for a double"):
        r.prcomp(x, center=False)
    assert r.eigen(x, symmetric=True, only_values=True).values[0] == np.inf


@pytest.mark.live
@pytest.mark.parametrize("shape", [(1700, 410), (450, 420), (410, 600)])
def test_large_input_has_the_signs_of_r(shape):
    from rpy2 import robjects

    x = normal(13, *shape) + normal(14, 4, shape[1])[np.arange(shape[0]) % 4]
    in_r = robjects.r("function(values, n) prcomp(matrix(values, n))$rotation")
    expected = np.array(in_r(robjects.FloatVector(x.ravel("F")), len(x)))
    found = r.prcomp(x, rank=400).rotation
    np.testing.assert_allclose(found, expected[:, :400], rtol=0, atol=1e-9)
