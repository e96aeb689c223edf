import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import hypergeom

import rport as r
from rport.vegan import _presence


def counts(n, p):
    rng = np.random.default_rng(n)
    return rng.integers(1, 9, (n, p)) * (rng.random((n, p)) < 0.6) + np.eye(n, p) + 0.0


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("n", [2, 15, 17, 700])
def test_bray_and_jaccard_are_scipys(n, order):
    x = np.array(counts(n, 50), order=order)
    np.testing.assert_allclose(r.vegdist(x), pdist(x, "braycurtis"), rtol=1e-14)
    np.testing.assert_allclose(r.vegdist(x, "jaccard", True), pdist(x > 0, "jaccard"), rtol=1e-14)


@pytest.mark.parametrize("method", ["cao", "chao", "horn", "mountford", "raup"])
@pytest.mark.filterwarnings("ignore:.*is empty")
def test_a_pair_does_not_depend_on_the_other_rows(method):
    x = counts(600, 30)
    x[599, 3] = np.nan
    rows = [0, 17, 300, 598, 599]
    whole = r.as_matrix(r.vegdist(x, method, na_rm=True)).to_numpy()
    part = r.as_matrix(r.vegdist(x[rows], method, na_rm=True))
    np.testing.assert_array_equal(whole[np.ix_(rows, rows)], part)


def test_raup_is_the_hypergeometric_tail():
    for a, b, shared, species in [(3, 9, 2, 10), (900, 2000, 370, 5000), (4, 4, 4, 4)]:
        expected = hypergeom.sf(shared - 1, species, a, b)
        assert _presence.raup_crick(a, b, shared, species) == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize(("a", "b", "shared"), [(40, 200, 38), (700, 20, 19), (5, 7, 3)])
def test_mountford_solves_its_equation_where_newton_fails_too(a, b, shared):
    root = math.log(2) - _presence.mountford(a, b, shared, 1000)
    assert root > 1e-3
    left = math.exp(a * root) + math.exp(b * root)
    assert left == pytest.approx(1 + math.exp((a + b - shared) * root), rel=1e-9)


def test_mahalanobis_does_not_depend_on_units():
    x = counts(20, 3)
    expected = pdist(x, "mahalanobis")
    np.testing.assert_allclose(r.vegdist(x * [1e-6, 1, 1e3], "mahalanobis"), expected, rtol=1e-9)


def test_rows_keep_their_labels_through_an_analysis():
    x = pd.DataFrame(counts(12, 6), index=range(100, 112))
    before = x.copy()
    d = r.vegdist(r.wisconsin(x))
    assert r.cutree(r.hclust(d), 2).index.equals(x.index)
    assert r.cmdscale(d).index.equals(x.index)
    assert set(r.pam(d, 2).medoids) <= set(x.index)
    pd.testing.assert_frame_equal(x, before)


@pytest.mark.parametrize(("method", "maxdist"), [("bray", 1), ("manhattan", np.nan)])
def test_it_is_stored_whole(method, maxdist, tmp_path):
    d = r.vegdist(counts(5, 4), method)
    r.saveRDS(d, tmp_path / "d.rds")
    for back in r.readRDS(tmp_path / "d.rds"), pickle.loads(pickle.dumps(d)):
        np.testing.assert_array_equal(back, d)
        np.testing.assert_equal((back.method, r.attr(back, "maxdist")), (method, maxdist))


def test_messages_name_the_cell():
    x = pd.DataFrame({"oak": [1, np.nan, 0], "ash": [2, 1, 0]}, index=["a", "b", "c"])
    with pytest.raises(ValueError, match=r"row 'b', column 'oak'.*na_rm=True"):
        r.vegdist(x)
    with pytest.warns(r.DataWarning, match="row 'c' of `x` is empty"):
        r.vegdist(x, na_rm=True)


def test_mahalanobis_keeps_its_digits_along_a_thin_axis():
    """Any n points in n - 1 dimensions become a regular simplex."""
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(9, 9)))[0]
    round_cloud = np.linalg.qr(np.column_stack([np.ones(10), rng.normal(size=(10, 9))]))[0][:, 1:]
    x = round_cloud * np.geomspace(5000, 1, 9) @ turn
    assert np.abs(r.vegdist(x, "mahalanobis").values / math.sqrt(18) - 1).max() < 1e-11
