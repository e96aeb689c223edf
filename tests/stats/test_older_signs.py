"""The option `lapack`, against what tests/data/older-signs.R found in R 3.6.3."""

import numpy as np
import pytest

import rport as r
from rport.stats._qr_sweep import givens_before_3_10, givens_since_3_10, solve_by_sweeps
from tests.paths import DATA

OLD_R = r.readRDS(DATA / "older-signs.rds")


@pytest.fixture
def older():
    with r.options(lapack="3.9"):
        yield


@pytest.mark.parametrize(("seed", "fit"), list(enumerate(OLD_R["fits"], 1)))
def test_svd_and_prcomp_have_the_older_signs(older, seed, fit):
    n, p = fit["shape"]
    r.set_seed(seed)
    x = np.reshape(r.rnorm(n * p), (n, p), order="F")
    parts = r.svd(x)
    np.testing.assert_allclose(parts.u.iloc[0], fit["u"], atol=1e-9)
    np.testing.assert_allclose(parts.v.iloc[0], fit["v"], atol=1e-9)
    np.testing.assert_allclose(r.prcomp(x).rotation.iloc[0, :2], fit["rotation"], atol=1e-9)


def test_usarrests_prints_as_in_the_older_r(older, capsys):
    pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    r.print(pca.rotation)
    r.print(pca.x.head(6))
    assert capsys.readouterr().out.splitlines() == list(OLD_R["printed"])


def test_the_gap_statistic_follows_the_option():
    def halves(x, k):
        return {"cluster": r.cutree(r.hclust(r.dist(x, "manhattan")), k)}

    def gap():
        r.set_seed(1)
        x = r.scale(r.datasets.load("USArrests"))
        return r.clusGap(x, halves, K_max=3, B=3, verbose=False).Tab

    with r.options(lapack="3.9"):
        np.testing.assert_allclose(gap(), OLD_R["gap"], atol=1e-12)
    assert not np.allclose(gap(), OLD_R["gap"], atol=1e-3)


@pytest.mark.parametrize("version", ["3.8", 3.9, "old"])
def test_other_versions_are_refused(version):
    with pytest.raises((TypeError, ValueError), match="`lapack` must be one of"):
        r.options(lapack=version)
    assert r.options().lapack == "3.12"


@pytest.mark.parametrize("givens", [givens_before_3_10, givens_since_3_10])
@pytest.mark.parametrize("extra", [0, 1])
def test_sweeps_decompose_graded_and_singular_matrices(givens, extra):
    rng = np.random.default_rng(extra)
    for n in range(2, 14):
        d, e = rng.normal(size=(2, n)) * 10.0 ** rng.integers(-(n % 3) * 8, 1, (2, n))
        if n % 4 == 0:
            d[rng.integers(n)] = 0
        matrix = (np.eye(n, n + 1) * d[:, None] + np.eye(n, n + 1, 1) * e[:, None])[:, : n + extra]
        left, right = np.eye(n), np.eye(n + extra)
        solve_by_sweeps(d, e, left, right, givens)
        np.testing.assert_allclose(left.T * d @ right[:n], matrix, atol=1e-13)
        np.testing.assert_allclose(right @ right.T, np.eye(n + extra), atol=1e-14)
        assert (np.diff(d, prepend=0) >= 0).all()
