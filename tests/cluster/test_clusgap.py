"""clusGap and sweeps with users' functions, which a recording cannot hold, and on threads."""

import copy
import pickle
from functools import partial, wraps

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import rport as r
from rport.base.random import resolve
from rport.cluster.sweep import sweep, within_sum

pytestmark = pytest.mark.filterwarnings("ignore::rport.ConvergenceWarning")

FUNCTIONS = [
    ("kmeans", {"nstart": 12}),
    ("kmeans", {"algorithm": "Lloyd"}),
    ("pam", {"metric": "manhattan"}),
    ("pam", {"medoids": "random"}),
    ("hcut", {"hc_method": "average"}),
]


@pytest.fixture(scope="module")
def arrests():
    return r.scale(r.datasets.load("USArrests"))


@pytest.fixture(scope="module")
def synthetic():
    return np.random.default_rng(0).normal(size=(900, 3)).round(1)


def test_a_function_that_draws_gives_rs_table_and_state(arrests):
    rng, shared = r.RNG(1), resolve(None).state
    gap = r.clusGap(arrests, lambda x, k: {"cluster": r.sample(k, 50, True)}, 3, B=4, rng=rng)
    in_r = [0.18726350885069021, 0.18218980097616022, 0.16109018806909114]
    assert gap.Tab["gap"].tolist() == pytest.approx(in_r, abs=1e-12)
    assert r.sample(1000, 3, rng=rng).tolist() == [587, 45, 400]
    assert np.array_equal(resolve(None).state, shared)


@pytest.mark.parametrize(("name", "arguments"), FUNCTIONS)
def test_jobs_give_what_the_plain_loop_gives(synthetic, name, arguments, monkeypatch):
    monkeypatch.setattr("rport._runtime.jobs._WORTH_THREADS", 0)
    monkeypatch.setattr("rport.cluster.clusgap._WORTH_A_JOB", 0)
    function, seen = getattr(r, name), []
    for each in (partial(function, **arguments), lambda x, k: function(x, k, **arguments)):
        rng = r.RNG(1)
        table = r.clusGap(synthetic, each, 4, B=3, rng=rng).Tab
        labels = sweep(synthetic, each, [2, 5, 3], {}, rng)
        seen.append([table.to_numpy().tobytes(), np.array(labels).tobytes(), bytes(rng.state)])
    assert seen[0] == seen[1]


def test_a_decorated_function_is_really_called(arrests):
    asked = []

    @wraps(r.hcut)
    def noting(x, k):
        asked.append((k, type(x), list(x.columns)))
        return r.hcut(x, k)

    r.clusGap(arrests, noting, 3, B=1, rng=r.RNG(1))
    assert asked == [(k, pd.DataFrame, list(arrests.columns)) for k in (2, 3, 2, 3)]


def test_a_function_may_change_its_own_copy(synthetic):
    def halves(x, k, spoil):
        labels = np.where(x[:, 0] > 0, "right", "left")
        x *= spoil
        return {"cluster": labels}

    tables = [r.clusGap(synthetic, halves, 3, 2, spoil=by, rng=r.RNG(1)).Tab for by in (1, 0)]
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("kmeans", "must be a function"),
        (lambda x, k: np.ones(50), "component `cluster`"),
        (lambda x, k: {"cluster": [1, 2]}, "for 50 rows"),
        (lambda x, k: {"cluster": [1, None] * 25}, "no label for row 'Alaska'"),
        (lambda x, k: {"cluster": r.kmeans(x, k).cluster.sort_values()}, "different orders"),
    ],
)
def test_bad_functions_are_named(arrests, function, message):
    with pytest.raises((TypeError, ValueError), match=message):
        r.clusGap(arrests, function, 3, B=2, rng=r.RNG(1))


def test_sorted_values_are_not_paired_with_unsorted_ones(synthetic):
    with pytest.raises(r.RefusedError, match="different orders"):
        r.clusGap(synthetic, lambda x, k: {"cluster": r.hcut(x, k).cluster.sort_values()}, 2, B=1)
    with pytest.raises(r.RefusedError, match="different orders"):
        r.maxSE(pd.Series([3, 1, 2]).sort_values(), pd.Series([0.1, 0.2, 0.3]))


def test_unknown_arguments_are_not_ignored(arrests):
    with pytest.raises(TypeError, match="n_start"):
        r.clusGap(arrests, r.kmeans, 3, n_start=5)


def test_verbose_prints_rs_dots(arrests, capsys):
    r.clusGap(arrests, r.kmeans, 2, B=53, verbose=True, rng=r.RNG(1))
    assert capsys.readouterr().out.splitlines() == [
        "Clustering k = 1,2,..., K.max (= 2): .. done",
        'Bootstrapping, b = 1,2,..., B (= 53)  [one "." per sample]:',
        "." * 50 + " 50 ",
        "... 53 ",
    ]
    r.clusGap(arrests, r.kmeans, 2, B=2, rng=r.RNG(1))
    assert tuple(capsys.readouterr()) == ("", "")


def test_a_result_with_a_lambda_survives_pickle_and_deepcopy(arrests):
    gap = r.clusGap(arrests, lambda x, k: r.pam(x, k), 3, B=2, rng=r.RNG(1))
    for other in (pickle.loads(pickle.dumps(gap)), copy.deepcopy(gap)):
        assert repr(other) == repr(gap)
        assert other.FUNcluster(arrests, 2).clustering.max() == 2


@pytest.mark.parametrize("power", [1, 2, 0.5, 0])
@pytest.mark.parametrize(("n", "p"), [(1, 1), (9, 2), (300, 11)])
def test_within_sum_is_the_sum_over_pairs(n, p, power):
    rng = np.random.default_rng(n)
    x, labels = 1e8 + rng.normal(size=(n, p)), rng.integers(-1, 4, n)
    groups = [x[labels == each] for each in set(labels)]
    expected = sum((pdist(group) ** power).sum() / len(group) for group in groups)
    assert within_sum(x, labels, power) == pytest.approx(expected, rel=1e-13)


def test_pam_with_random_starts_draws_as_a_plain_loop_does():
    x = r.datasets.load("USArrests")
    options, ours, plain = {"variant": "faster", "do_swap": False}, r.RNG(1), r.RNG(1)
    found = sweep(x, r.pam, [2, 3, 4], options, ours)
    for k, labels in zip([2, 3, 4], found, strict=True):
        assert (labels == r.pam(x, k, rng=plain, **options).clustering).all()
    assert r.runif(1, rng=ours) == r.runif(1, rng=plain)
