import pickle

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core.errors import departures
from rport.cluster._medoids import VARIANTS
from rport.cluster.silinfo import silinfo_of


def synthetic(n, seed=0):
    return np.random.default_rng(seed).normal(size=(n, 3))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("n", "k"), [(7, 1), (9, 4), (41, 5)])
def test_no_single_swap_improves_the_result(variant, n, k):
    x = synthetic(n, seed=k)
    fit = r.pam(x, k, variant=variant, rng=r.RNG(1))
    square, medoids = r.as_matrix(r.dist(x)).to_numpy(), fit.id_med - 1
    assert fit.objective["swap"] == pytest.approx(square[medoids].min(axis=0).mean())
    assert (fit.clustering == square[medoids].argmin(axis=0) + 1).all()
    for i in range(k):
        others = square[np.delete(medoids, i)].min(axis=0, initial=np.inf)
        assert np.minimum(square, others).mean(axis=1).min() > fit.objective["swap"] - 1e-12


def test_figures_match_their_definitions_across_strips_and_threads():
    x = synthetic(1500)
    fit = r.pam(x, 4)
    d = r.dist(x)
    square = r.as_matrix(d).to_numpy()
    for number, row in enumerate(fit.clusinfo.to_numpy(), start=1):
        inside = (fit.clustering == number).to_numpy()
        own = square[fit.id_med[number - 1] - 1, inside]
        spread = [square[inside][:, inside].max(), square[inside][:, ~inside].min()]
        np.testing.assert_allclose(row, [inside.sum(), own.max(), own.mean(), *spread])
    expected = silinfo_of(r.silhouette(fit.clustering, d))
    assert fit.silinfo.widths.index.equals(expected.widths.index)
    np.testing.assert_allclose(fit.silinfo.widths, expected.widths.astype(float), atol=1e-15)
    np.testing.assert_allclose(fit.silinfo.clus_avg_widths, expected.clus_avg_widths)
    with r.options(threads=1):
        alone = r.pam(d, 4)
    assert alone.objective.equals(fit.objective)
    assert alone.silinfo.widths.equals(fit.silinfo.widths)


def test_swaps_that_go_in_circles_come_to_an_end():
    circled = 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        with departures() as reasons:
            fit = r.pam(rng.integers(0, 9, 21) / 10, 6, diss=True, variant="o_1")
        circled += bool(reasons)
        assert fit.objective["swap"] <= fit.objective["build"] + 1e-15
    assert circled


def test_own_generator_leaves_the_shared_one_alone():
    x = synthetic(40)
    r.set_seed(3)
    own = r.pam(x, 6, nstart=2, do_swap=False, rng=r.RNG(3))
    assert (r.pam(x, 6, nstart=2, do_swap=False).id_med == own.id_med).all()


def test_result_shares_no_memory_with_the_input():
    x = synthetic(12)
    d = r.dist(x)
    assert not np.shares_memory(r.pam(x, 2).data.to_numpy(), x)
    assert not np.shares_memory(r.pam(d, 2, keep_diss=True).diss.values, d.values)


def test_kept_distances_work_as_a_dist():
    x = synthetic(12)
    kept = pickle.loads(pickle.dumps(r.pam(x, 2))).diss
    assert r.attr(kept, "Metric") == "euclidean"
    assert (np.asarray(kept * 2) == np.asarray(r.dist(x)) * 2).all()
    assert (r.hclust(r.as_dist(kept)).merge == r.hclust(r.dist(x)).merge).all()


def test_clustering_lines_up_with_the_input():
    x = pd.DataFrame(synthetic(12), index=range(24, 0, -2))
    fit = r.pam(x, 2)
    assert fit.clustering.index.equals(x.index)
    assert (fit.medoids.to_numpy() == x.loc[fit.medoids.index].to_numpy()).all()


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"x": [[1, np.nan], [np.nan, 2], [3, 4]]}, ValueError, "rows 1 .* and 2 .* missing"),
        ({"x": [1, np.inf, 3]}, r.RefusedError, "infinite value in row 2"),
        ({"x": [0, 1e200, 3]}, r.RefusedError, "is infinite"),
        ({"x": pd.DataFrame({"a": [1, 2, 3], "b": list("xyz")})}, (TypeError, ValueError), "'b'"),
        ({"x": r.Dist(np.ones(4), 3)}, ValueError, "holds 4 distances"),
        ({"x": np.ones((4, 3)), "diss": True}, ValueError, "square"),
        ({"medoids": [0, 1]}, ValueError, "from 1 to 3"),
        ({"medoids": [1, np.nan]}, ValueError, "from 1 to 3"),
        ({"trace_lev": 1}, ValueError, "trace_lev"),
        ({"pamonce": 7}, ValueError, "pamonce"),
    ],
)
def test_bad_input_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        r.pam(**{"x": [1, 2, 4], "k": 2} | arguments)


@pytest.mark.parametrize("arguments", [{"stand": True}, {"medoids": [1, 2], "nstart": 3}])
def test_an_argument_without_effect_gets_a_warning(arguments):
    with pytest.warns(r.ExtraWarning, match="no effect"):
        r.pam(r.dist(synthetic(9)), 2, **arguments)


def test_a_job_that_cannot_fit_is_refused():
    with pytest.raises(r.TooLargeError, match="kmeans"):
        r.pam(np.zeros((3_000_000, 1)), 2)
