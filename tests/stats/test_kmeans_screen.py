import numpy as np
import pytest

import rport as r
from rport._core.inputs import read_matrix
from rport._kernels import centres, kmeans, screen
from rport.stats import kmeans_screen, kmeans_search

pytestmark = pytest.mark.filterwarnings("ignore::rport.ConvergenceWarning")

TABLES = {
    "shapeless": lambda rng, n, p: rng.normal(size=(n, p)),
    "tied": lambda rng, n, p: rng.integers(0, 3, (n, p)).astype(float),
    "sparse": lambda rng, n, p: (rng.random((n, p)) < 2 / (p + 2)).astype(float),
    "nearly tied": lambda rng, n, p: rng.integers(0, 2, (n, p)) + 1e-6 * rng.normal(size=(n, p)),
    "far apart": lambda rng, n, p: rng.normal(size=(n, p)) + 1e3 * rng.integers(0, 3, (n, 1)),
    "far from 0": lambda rng, n, p: rng.normal(size=(n, p)) + 1e13,
    "outliers": lambda rng, n, p: rng.standard_cauchy((n, p)) ** 3,
    "vast": lambda rng, n, p: rng.normal(size=(n, p)) * 10.0 ** rng.integers(15, 120),
    # Every value is rounded to the largest whole number, so that the products' sums are largest.
    "signs": lambda rng, n, p: rng.choice([-1.0, 1.0], (n, 1)) + 1e-3 * rng.normal(size=(n, p)),
    "minute": lambda rng, n, p: rng.normal(size=(n, p)) * 10.0 ** -rng.integers(15, 170),
}


def outcome(x, k):
    try:
        fit = r.kmeans(x, k, nstart=3, rng=r.RNG(1))
    except ValueError as error:
        return str(error)
    return (
        fit.cluster.tolist(),
        fit.centers.to_numpy().tolist(),
        fit.iter,
        fit.ifault,
        fit.withinss.tolist(),
    )


@pytest.mark.parametrize("kind", TABLES)
def test_the_screen_changes_no_result(monkeypatch, kind):
    rng = np.random.default_rng(1)
    for _ in range(20):
        x = TABLES[kind](rng, rng.integers(30, 600), int(2 ** rng.uniform(1, 9.5)))
        k = int(rng.integers(2, 25))
        monkeypatch.setattr(kmeans_search, "screen_pays", lambda values, k: False)
        plain = outcome(x, k)
        monkeypatch.setattr(kmeans_search, "screen_pays", lambda values, k: True)
        assert outcome(x, k) == plain


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
@pytest.mark.parametrize("kind", TABLES)
def test_a_start_that_is_given_up_would_not_have_won(kind, algorithm):
    rng = np.random.default_rng(2)
    for offset in (0, 0, 1e3, 1e6, 1e8):
        x = TABLES[kind](rng, 60, rng.integers(2, 9))
        search = kmeans_search.Search(read_matrix(x + offset * x.std()), 10, 20, algorithm)
        starts = search.draw(3, r.RNG(1))
        try:
            alone = [search.run(start[None]) for start in starts]
        except ValueError:  # Squares that underflow leave a cluster empty.
            assert kind == "minute"
            continue
        expected, found = min(alone, key=lambda outcome: outcome.total), search.run(starts)
        assert (found.total, *found.best.labels) == (expected.total, *expected.best.labels)


@pytest.mark.parametrize("kind", ["shapeless", "far apart"])
def test_threads_that_share_the_least_total_keep_the_same_start(kind):
    x, fits = TABLES[kind](np.random.default_rng(3), 1400, 100), []
    for threads in (1, 2):
        with r.options(threads=threads):
            fits.append(str(r.kmeans(x, 3, nstart=12, rng=r.RNG(1))))
    assert fits[0] == fits[1]


def test_an_outlier_leaves_the_origin_among_the_other_rows():
    x = TABLES["shapeless"](np.random.default_rng(4), 1400, 100)
    x[0, 0] = 999_999
    assert np.abs(kmeans_screen.round_table(x).origin).max() < 1


@pytest.mark.parametrize(("kind", "rests"), [("shapeless", False), ("far apart", True)])
def test_a_screen_that_settles_few_rows_rests_within_a_block(monkeypatch, kind, rests):
    x, advance, credits = TABLES[kind](np.random.default_rng(5), 3000, 100), kmeans.advance, []

    def one_turn(*arguments):
        advance(*arguments[:-1], 1)
        credits.append(arguments[5].now["credit"][0])

    monkeypatch.setattr(kmeans, "advance", one_turn)
    r.kmeans(x, 9, rng=r.RNG(1))
    assert (min(credits) < 0) == rests
    assert min(credits) >= -screen.DOUBT_COST * centres.BLOCK


@pytest.mark.live
def test_a_wide_tied_table_has_rs_clusters():
    x = TABLES["tied"](np.random.default_rng(2), 1500, 100)
    assert r.verify(r.kmeans, x, 9, iter_max=30, nstart=4).verdict == "identical"
