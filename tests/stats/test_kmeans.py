"""What holds for any k-means result. The fixtures compare particular ones with R's."""

import copy
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.stats.kmeans_search import first_rows

ALGORITHMS = ["Hartigan-Wong", "Lloyd", "MacQueen"]


def synthetic(kind, n, p, seed=0):
    rng = np.random.default_rng(seed)
    return {
        "shapeless": lambda: rng.normal(size=(n, p)),
        "clustered": lambda: (
            rng.normal(size=(n, p)) + 3 * rng.normal(size=(5, p))[np.arange(n) % 5]
        ),
        "tied": lambda: rng.integers(0, 12, (n, p)) / 10,
        "outliers": lambda: rng.standard_cauchy((n, p)),
        "far": lambda: 1e9 + rng.random((n, p)),
    }[kind]()


@pytest.fixture(scope="module")
def flowers():
    return r.scale(r.datasets.load("iris").iloc[:, :4])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", ["shapeless", "clustered", "outliers"])
@pytest.mark.parametrize(("n", "p", "k"), [(41, 1, 3), (3001, 3, 9), (1500, 17, 6)])
def test_no_sleeping_row_would_rather_move(algorithm, kind, n, p, k):
    x = synthetic(kind, n, p)
    km = r.kmeans(x, k, iter_max=1000, algorithm=algorithm, rng=r.RNG(1))
    own = km.cluster.to_numpy() - 1
    squares = np.square(x[:, None] - km.centers.to_numpy()).sum(axis=2)
    stay = squares[np.arange(n), own]
    assert np.allclose(km.withinss, np.bincount(own, stay))
    assert np.allclose(km.centers, pd.DataFrame(x).groupby(own).mean())
    assert np.array_equal(km.size, np.bincount(own))
    assert km.totss == pytest.approx(n * x.var(axis=0).sum())
    if algorithm == "Hartigan-Wong":
        stay *= km.size[own] / np.maximum(km.size[own] - 1, 1)
        squares *= km.size / (km.size + 1)
    squares[np.arange(n), own] = np.inf
    assert (stay <= squares.min(axis=1) * (1 + 1e-9)).all()


@pytest.mark.live
@pytest.mark.filterwarnings("ignore::rport.ConvergenceWarning")
@pytest.mark.parametrize(
    ("kind", "n", "p", "k", "algorithm"),
    [
        ("shapeless", 30_000, 10, 8, "Hartigan-Wong"),
        ("tied", 20_000, 2, 20, "Hartigan-Wong"),
        ("outliers", 20_000, 3, 12, "MacQueen"),
        ("far", 20_000, 2, 5, "Lloyd"),
        ("clustered", 40, 3000, 4, "Hartigan-Wong"),
    ],
)
def test_large_input_agrees_with_live_r(kind, n, p, k, algorithm):
    r.set_seed(1)
    assert r.verify(r.kmeans, synthetic(kind, n, p), k, 30, 3, algorithm).agrees


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_threads_change_neither_result_nor_warnings(algorithm):
    x, seen = synthetic("tied", 20_000, 3), []
    for threads in (1, 2):
        rng = r.RNG(1)
        with r.options(threads=threads), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            km = r.kmeans(x, 9, 2, 40, algorithm, rng=rng)
        assert {each.filename for each in caught} == {__file__}
        seen.append((pickle.dumps(km), bytes(rng.state), [str(each.message) for each in caught]))
    assert seen[0] == seen[1]


def test_any_layout_gives_one_answer_and_is_not_changed(tmp_path):
    x = synthetic("clustered", 203, 5)
    expected = r.kmeans(x, 4, nstart=3, rng=r.RNG(1))
    np.save(tmp_path / "x.npy", x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    strided = np.repeat(x, 2, axis=1)[:, ::2]
    for given in (np.asfortranarray(x), strided, mapped, x.tolist(), pd.DataFrame(x)):
        r.assert_same(r.kmeans(given, 4, nstart=3, rng=r.RNG(1)), expected)
        assert np.array_equal(given, synthetic("clustered", 203, 5))


def test_labels_line_up_with_the_input():
    x = r.datasets.load("USArrests")
    km = r.kmeans(x, 3, rng=r.RNG(1))
    assert np.allclose(x[km.cluster == 2].mean(), km.centers.loc[2])
    assert np.square(x.to_numpy() - r.fitted(km).to_numpy()).sum() == pytest.approx(km.tot_withinss)


def test_results_survive_pickle_and_deepcopy(flowers):
    km = r.kmeans(flowers, 3, rng=r.RNG(1))
    for other in (pickle.loads(pickle.dumps(km)), copy.deepcopy(km)):
        r.assert_same(other, km)


def test_trace_is_rs(flowers, capsys):
    r.kmeans(flowers, 3, trace=2, rng=r.RNG(1))
    assert capsys.readouterr().out.splitlines() == [
        "KMNS(*, k=3): iter=  1, indx=3",
        " QTRAN(): istep=150, icoun=16, NCP[1:3]= 284 284 192",
        " QTRAN(): istep=300, icoun=0, NCP[1:3]= 450 450 192",
        " QTRAN(): istep=450, icoun=91, NCP[1:3]= 509 509 192",
        "KMNS(*, k=3): iter=  2, indx=150",
    ]


def test_first_rows_are_those_of_drop_duplicates():
    x = np.random.default_rng(0).choice([0.0, -0.0, 0.3, 0.1 + 0.2, -1.0, 1.0], (5000, 4))
    x.flags.writeable = False
    assert np.array_equal(first_rows(x), pd.DataFrame(x).drop_duplicates().index)


def test_arguments_without_effect_are_pointed_out(flowers):
    with pytest.warns(r.ExtraWarning, match="nstart"):
        r.kmeans(flowers, flowers.iloc[[0, 99]], nstart=5)
    with pytest.warns(r.ExtraWarning, match="trace"):
        r.kmeans(flowers, flowers.iloc[[0, 99]], algorithm="Lloyd", trace=True)


@pytest.mark.parametrize(
    ("x", "centers", "more", "message"),
    [
        (pd.DataFrame({"a": [1, 2, 3], "b": [1, None, 3]}), 2, {}, "row 2.*column 'b'"),
        (pd.DataFrame({"a": [1, 2, 3], "b": ["1", "x", "3"]}), 2, {}, "column 'b'"),
        ([1, 1, 2, 2], 3, {}, "only 2 distinct rows"),
        ([1, 2, 3, 4], [1, 2, 1], {}, "row 3.*repeat"),
        ([1, 2, 3, 4], [1, 2, 30], {}, "empty"),
        ([[1, 2], [3, 4], [5, 6]], [1, 2], {}, "one centre as a row"),
        ([1, 2, 3], 2, {"iter_max": 0}, "iter_max"),
        ([1, 2, 3], "two", {}, "centers"),
        ([1, 2, 3], [1e200, -1e200], {"algorithm": "Lloyd"}, "overflow"),
    ],
)
def test_errors_name_the_cause(x, centers, more, message):
    with pytest.raises((ValueError, TypeError), match=message):
        r.kmeans(x, centers, **more, rng=r.RNG(1))


def test_fitted_checks_edited_labels(flowers):
    km = r.kmeans(flowers, 3, rng=r.RNG(1))
    km.cluster.iloc[0] = 0
    with pytest.raises(ValueError, match="label 0"):
        r.fitted(km)
