import pickle

import numpy as np
import pandas as pd
import pytest

import rport as r

ARRESTS = r.datasets.load("USArrests")


def test_subset_keeps_the_rows_labels():
    plain = ARRESTS.reset_index(drop=True)
    fit = r.princomp(plain, subset=plain["Murder"] > 10)
    kept = plain[plain["Murder"] > 10]
    assert fit.scores.index.equals(kept.index)
    r.assert_same(fit.scores, r.princomp(kept).scores)
    assert r.princomp(plain, subset=[-1, -2]).n_obs == 48


@pytest.mark.parametrize("given", [{"x": ARRESTS}, {"covmat": r.cov(ARRESTS)}])
def test_fits_survive_rds_and_pickle(tmp_path, given):
    fit = r.summary(r.princomp(**given), loadings=True)
    r.saveRDS(fit, tmp_path / "fit.rds")
    for back in r.readRDS(tmp_path / "fit.rds"), pickle.loads(pickle.dumps(fit)):
        assert isinstance(back.loadings, r.Loadings)
        assert repr(back) == repr(fit)


def test_a_long_table_agrees_with_prcomp_on_any_number_of_threads():
    x = np.random.default_rng(0).normal(size=(60_000, 20)) * np.arange(1, 21) + 100
    with r.options(threads=1):
        serial = r.princomp(x)
    fit = r.princomp(x)
    assert np.array_equal(fit.scores, serial.scores)
    np.testing.assert_allclose(fit.sdev, r.prcomp(x).sdev * (1 - 1 / len(x)) ** 0.5, rtol=1e-11)


def test_tiny_values_are_refused_and_not_rounded_to_zero():
    with pytest.raises(r.RefusedError, match="too small"):
        r.princomp(ARRESTS * 1e-170)


def test_loadings_of_prcomp_point_to_rotation():
    with pytest.raises(r.RefusedError, match="rotation"):
        r.loadings(r.prcomp(ARRESTS))


def test_plots_take_the_fit():
    fit = r.princomp(ARRESTS, cor=True)
    np.testing.assert_allclose([bar.get_height() for bar in r.plot(fit).patches], fit.sdev**2)
    points = r.biplot(fit).collections[0].get_offsets()
    np.testing.assert_allclose(points, fit.scores.iloc[:, :2] / (fit.sdev.iloc[:2] * 50**0.5))


def test_decompositions_keep_labels_that_r_drops():
    parts = r.svd(ARRESTS)
    pd.testing.assert_frame_equal((parts.u * parts.d) @ parts.v.T, ARRESTS.astype(float))
    assert r.eigen(r.cov(ARRESTS)).vectors.index.equals(ARRESTS.columns)
    assert "Alabama" not in repr(parts)


@pytest.mark.parametrize("shape", [(9000, 30), (30, 900), (300, 280)])
@pytest.mark.parametrize("decay", [1, 0.7])
def test_large_svd_has_orthogonal_vectors(shape, decay):
    x = np.random.default_rng(1).normal(size=shape) * decay ** np.arange(shape[1])
    parts = r.svd(x)
    u, v = parts.u.to_numpy(), parts.v.to_numpy()
    np.testing.assert_allclose(u * parts.d @ v.T, x, atol=1e-12)
    for vectors in u, v:
        np.testing.assert_allclose(vectors.T @ vectors, np.eye(min(shape)), atol=1e-13)


def test_a_tiny_matrix_that_is_not_symmetric_is_refused():
    with pytest.raises(r.RefusedError, match="only symmetric"):
        r.eigen(np.array([[1, 2], [3, 4]]) * 1e-20)
