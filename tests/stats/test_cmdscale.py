import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import rport as r
from rport._runtime.lapack import checked
from rport.stats._eigen import leading_eigenpairs


def synthetic(n, p, seed=0):
    return np.random.default_rng(seed).normal(size=(n, p)) * np.linspace(2, 1, p)


@pytest.mark.parametrize(("n", "p"), [(20, 3), (300, 3), (300, 400)])
@pytest.mark.parametrize("eig", [False, True])
def test_euclidean_distances_give_the_principal_components(n, p, eig):
    x = synthetic(n, p)
    pca, found = r.prcomp(x), r.cmdscale(r.dist(x), 3, eig=eig)
    points = found.points if eig else found
    np.testing.assert_allclose(np.abs(points), np.abs(pca.x.iloc[:, :3]), atol=1e-10)
    if eig:
        expected = np.append(pca.sdev**2 * (n - 1), np.zeros(n))[:n]
        np.testing.assert_allclose(found.eig, expected, atol=1e-12 * expected[0])


@pytest.mark.parametrize("hidden", [[500.0], [100.0], [99.0, 98.0]])
@pytest.mark.parametrize("every_value", [False, True])
def test_an_eigenvalue_out_of_the_first_rows_reach_is_found(hidden, every_value):
    rng = np.random.default_rng(0)
    matrix = np.zeros((400, 400), order="F")
    for part, values in ((slice(200), [100, 50, 20]), (slice(200, 400), hidden)):
        basis = np.linalg.qr(rng.normal(size=(200, 200)))[0]
        spectrum = np.append(values, rng.uniform(-1, 1, 200 - len(values)))
        matrix[part, part] = (basis * spectrum) @ basis.T
    values, vectors = leading_eigenpairs(matrix.copy(order="F"), 2, every_value)
    np.testing.assert_allclose(values[:2], sorted([100, *hidden])[:-3:-1])
    np.testing.assert_allclose(matrix @ vectors, vectors * values[:2], atol=1e-11)


def test_survives_a_failure_of_stemr(monkeypatch):
    def failing(name, *arguments):
        if name == "dstemr":
            raise np.linalg.LinAlgError
        checked(name, *arguments)

    d = r.dist(synthetic(280, 4), "manhattan")
    expected = np.abs(r.cmdscale(d, 3))
    monkeypatch.setattr("rport.stats._eigen.checked", failing)
    for found in (r.cmdscale(d, 3), r.cmdscale(d, 3, eig=True).points):
        np.testing.assert_allclose(np.abs(found), expected, atol=1e-11)


def test_stopping_early_keeps_the_signs_of_syevr():
    """Rounding decides about one sign in twelve, in R too; an arbitrary rule would miss half."""
    from scipy.linalg import eigh

    same = []
    for seed in range(20):
        d = r.dist(synthetic(280, 4, seed), "manhattan")
        vectors = eigh(r.cmdscale(d, x_ret=True).x / -2, driver="evr")[1][:, :-4:-1]
        same += list((r.cmdscale(d, 3).to_numpy() * vectors).sum(axis=0) > 0)
    assert np.mean(same) > 0.8


@pytest.mark.parametrize("n", [12, 150])
def test_the_additive_constant_is_the_least_that_works(n):
    d = r.dist(synthetic(n, 4), "manhattan")
    fit = r.cmdscale(d, add=True, eig=True)
    assert fit.eig[-1] > -1e-12 * fit.eig[0]
    assert r.cmdscale(d + fit.ac * (1 - 1e-5), eig=True).eig[-1] < -1e-10 * fit.eig[0]


@pytest.mark.parametrize("arguments", [{}, {"eig": True}, {"add": True}])
def test_no_thread_count_changes_a_bit_or_the_input(arguments):
    square = r.as_matrix(r.dist(synthetic(520, 4), "manhattan")).to_numpy().copy(order="F")
    before, found = square.copy(), []
    for threads in (1, 2):
        with r.options(threads=threads), threadpool_limits(threads, "blas"):
            fit = r.cmdscale(square, **arguments)
        found.append(np.asarray(fit.points if arguments else fit).tobytes())
    assert found[0] == found[1]
    assert (square == before).all()


@pytest.mark.parametrize(
    ("d", "error", "words"),
    [
        (r.Dist(np.array([1, np.nan, 2]), 3), ValueError, "rows 1 .* and 3 .* missing"),
        (r.Dist(np.ones(2), 3), ValueError, "holds 2 distances"),
        (np.ones((4, 3)), ValueError, "use `dist`"),
        (np.tril(np.ones((3, 3)), -1), r.RefusedError, "not symmetric"),
    ],
)
def test_bad_input_is_named(d, error, words):
    with pytest.raises(error, match=words):
        r.cmdscale(d)


def test_a_job_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr("rport._core.memory.available_memory", lambda: 10**7)
    with pytest.raises(r.TooLargeError, match="prcomp"):
        r.cmdscale(r.Dist(np.zeros(2000 * 1999 // 2), 2000))
