import pickle

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import rport as r
from rport._core.errors import departures
from rport.stats import _bidiagonal, _svd


@pytest.fixture
def arrests():
    return r.datasets.load("USArrests")


def synthetic(n, p, decades=0.0, seed=0):
    """Centred data with singular values that fall evenly over `decades` powers of ten."""
    rng = np.random.default_rng(seed)
    rank = min(n - 1, p)
    left = rng.normal(size=(n, rank))
    left = np.linalg.qr(left - left.mean(axis=0))[0]
    right = np.linalg.qr(rng.normal(size=(p, rank)))[0]
    values = np.logspace(0, -decades, rank)
    return (left * values) @ right.T, values, right


SHAPES = [(30, 5), (4500, 1), (3000, 12), (90, 60), (60, 90), (150, 70), (20, 900), (1100, 260)]


@pytest.mark.parametrize("shape", [*SHAPES, (210, 700)])
@pytest.mark.parametrize("order", "CF")
def test_recovers_a_known_decomposition(shape, order):
    x, values, right = synthetic(*shape, decades=1)
    fit = r.prcomp(np.asarray(x, order=order))
    rotation, rank = fit.rotation.to_numpy(), len(values)
    np.testing.assert_allclose(fit.sdev[:rank] * np.sqrt(len(x) - 1), values, rtol=1e-12)
    np.testing.assert_allclose(np.abs(rotation[:, :rank]), np.abs(right), atol=1e-11)
    np.testing.assert_allclose(rotation.T @ rotation, np.eye(min(shape)), atol=1e-13)
    np.testing.assert_allclose(fit.x, x @ rotation, atol=1e-13)


@pytest.mark.parametrize("decades", [2, 3, 5, 7, 11])
def test_ill_conditioned_input_keeps_the_accuracy_of_an_svd(decades):
    x, values, right = synthetic(40_000, 8, decades)
    fit = r.prcomp(x, retx=False)
    np.testing.assert_allclose(fit.sdev * np.sqrt(len(x) - 1), values, rtol=1e-12, atol=2e-15)
    errors = np.abs(np.abs(fit.rotation.to_numpy()) - np.abs(right)).max(axis=0)
    assert (errors < 1e-12 + 2e-15 / values).all()


@pytest.mark.parametrize(("decades", "quick"), [(1, True), (6, False)])
def test_cholesky_serves_only_where_it_is_accurate(decades, quick):
    x = synthetic(2000, 8, decades)[0]
    assert (
        _svd._by_squaring(lambda a, b: x[a:b].copy(), *x.shape, x.shape[1]) is not None
    ) == quick


@pytest.mark.parametrize("shape", [(4500, 1), (3000, 12), (700, 20), (20, 900)])
@pytest.mark.parametrize("decades", [1, 6])
def test_signs_are_those_of_gesdd(shape, decades):
    for seed in range(5):
        x, values, _ = synthetic(*shape, decades, seed)
        fit = r.prcomp(x, rank=len(values))
        expected = np.linalg.svd(x - fit.center.to_numpy(), full_matrices=False)[2]
        assert (np.diag(expected @ fit.rotation.to_numpy()) > 0.999).all()


def test_bidiagonal_with_zeros_splits_into_blocks():
    rng = np.random.default_rng(0)
    d, e = rng.normal(size=(2, 140))
    d[7] = e[0] = e[60] = e[61] = e[138] = 0
    for upper in (True, False):
        matrix = np.diag(d) + np.diag(e[:-1], 1 if upper else -1)
        values, left, right = _bidiagonal.bidiagonal_svd(d, e, upper)
        np.testing.assert_allclose(left * values @ right.T, matrix, atol=1e-12)
        np.testing.assert_allclose(right.T @ right, np.eye(140), atol=1e-13)


@pytest.mark.live
def test_signs_follow_the_deflation_tolerance_of_the_reference_r():
    from rpy2 import robjects

    in_r = robjects.r("function(values) prcomp(matrix(values, 68))$rotation")
    rng = np.random.default_rng(0)
    differing = 0
    for _ in range(60):
        x = rng.normal(size=(68, 48)) * 10 ** rng.uniform(-2, 2, 48)
        theirs = np.array(in_r(robjects.FloatVector(x.ravel("F"))))
        differing += ((r.prcomp(x).rotation.to_numpy() * theirs).sum(axis=0) < 0).any()
    assert differing <= 3  # R's own builds differ on 3 in 100; the narrow tolerance on 20.


@pytest.mark.parametrize("shape", [(30_000, 40, 1), (30_000, 40, 6), (900, 420, 1), (210, 2000, 1)])
def test_no_thread_count_changes_a_bit(shape):
    x = synthetic(*shape)[0]
    found = []
    for threads in (1, 2):
        with r.options(threads=threads), threadpool_limits(threads, "blas"):
            before = [each["num_threads"] for each in threadpool_info()]
            fit = r.prcomp(x)
            assert [each["num_threads"] for each in threadpool_info()][: len(before)] == before
        found.append([np.asarray(fit[name]).tobytes() for name in ("sdev", "rotation", "x")])
    assert found[0] == found[1]


@pytest.mark.parametrize("n", [20, 3000])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("value", "words"), [(np.nan, "missing"), (np.inf, "infinite")])
def test_a_bad_cell_is_named(n, scale, value, words):
    x = pd.DataFrame(synthetic(n, 3)[0], columns=list("abc"))
    x.loc[14, "b"] = value
    with pytest.raises(ValueError, match=rf"{words}.* row 15 .*column 'b'"):
        r.prcomp(x, scale=scale)


def test_a_long_constant_column_cannot_be_scaled():
    x = pd.DataFrame({"flat": np.full(10_000, 0.1), "b": np.arange(10_000)})
    with pytest.raises(ValueError, match=r"column 'flat' .* constant"):
        r.prcomp(x, scale=True)


def test_a_job_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr("rport._core.memory.available_memory", lambda: 10**7)
    with pytest.raises(r.TooLargeError, match="retx=False"):
        r.prcomp(np.zeros((2000, 1000)))


class TestPredict:
    def test_picks_columns_by_name(self, arrests):
        fit = r.prcomp(arrests, scale=True)
        shuffled = arrests.iloc[:, ::-1].assign(note="text")
        pd.testing.assert_frame_equal(r.predict(fit, shuffled), fit.x)

    def test_follows_an_edited_fit_and_checks_it(self, arrests):
        fit = r.prcomp(arrests)
        fit.rotation = -fit.rotation
        np.testing.assert_allclose(r.predict(fit, arrests), -fit.x)
        fit.center = fit.center[:2]
        with pytest.raises(ValueError, match="`center` has 2 values"):
            r.predict(fit, arrests)

    @pytest.mark.parametrize("center", [True, False])
    def test_does_not_repeat_an_earlier_scaling(self, arrests, center):
        scaled = r.scale(arrests)
        fit = pickle.loads(pickle.dumps(r.prcomp(scaled, center=center)))
        assert fit.scale.equals(r.attr(scaled, "scaled:scale"))
        for rows in (scaled, scaled.iloc[:5]):
            with departures() as reasons:
                np.testing.assert_allclose(r.predict(fit, rows), fit.x[: len(rows)], atol=1e-14)
            assert reasons

    @pytest.mark.parametrize("library", ["pyarrow", "dask.dataframe", "xarray", "polars"])
    def test_picks_the_columns_of_other_tables_by_name(self, arrests, library):
        module = pytest.importorskip(library)
        convert = {
            "pyarrow": lambda df: module.Table.from_pandas(df, preserve_index=False),
            "dask.dataframe": lambda df: module.from_pandas(df, npartitions=2, sort=False),
            "xarray": lambda df: module.DataArray(df),
            "polars": lambda df: module.DataFrame(df.to_dict("list")),
        }[library]
        fit = r.prcomp(arrests, scale=True)
        np.testing.assert_allclose(r.predict(fit, convert(arrests.iloc[:, ::-1])), fit.x)

    def test_never_pairs_numbered_columns_against_their_labels(self, arrests):
        table = pd.DataFrame(arrests.to_numpy())
        with pytest.raises(r.RefusedError, match="different orders"):
            r.predict(r.prcomp(table), table.iloc[:, ::-1])

    def test_takes_a_column_of_totals(self, arrests):
        table = arrests.assign(Total=arrests.sum(axis=1))
        fit = r.prcomp(table)
        np.testing.assert_allclose(r.predict(fit, table), fit.x, atol=1e-10)

    def test_sees_through_a_scaling_that_was_undone(self, arrests):
        scaled = r.scale(arrests)
        raw = scaled * r.attr(scaled, "scaled:scale") + r.attr(scaled, "scaled:center")
        fit = r.prcomp(arrests, scale=True)
        np.testing.assert_allclose(r.predict(fit, raw), fit.x, atol=1e-12)
        with pytest.raises(r.RefusedError, match="raw"):
            r.predict(r.prcomp(scaled, center=False), raw)

    def test_refuses_data_that_could_be_raw_or_scaled(self, arrests):
        with pytest.raises(r.RefusedError, match="raw"):
            r.predict(r.prcomp(r.scale(arrests), center=False), arrests)


class TestFormula:
    def test_selects_columns_and_keeps_the_index_of_complete_rows(self):
        iris = r.datasets.load("iris")
        iris.loc[3, "Petal.Width"] = np.nan
        fit = r.prcomp("~ . - Species", iris, scale=True)
        plain = r.prcomp(iris.drop(columns="Species").dropna(), scale=True)
        pd.testing.assert_frame_equal(fit.x, plain.x)
        assert fit.na_action.to_dict() == {3: 4}
        assert fit.call == "prcomp(formula = ~. - Species, data = iris, scale = TRUE)"

    def test_subset_takes_a_mask_or_row_numbers(self, arrests):
        expected = r.prcomp(arrests[2:]).x
        for subset in (np.arange(50) > 1, range(3, 51), [-1, -2]):
            pd.testing.assert_frame_equal(r.prcomp("~ .", data=arrests, subset=subset).x, expected)

    def test_backquotes_allow_any_name(self, arrests):
        data = arrests.rename(columns={"Rape": "a - b"})
        assert r.prcomp("~ `a - b` + Murder", data).rotation.index.tolist() == ["a - b", "Murder"]

    @pytest.mark.parametrize("terms", ["log(Rape)", "Rape:Murder", "Rape Murder", "exit()", ""])
    def test_nothing_is_evaluated(self, arrests, terms):
        with pytest.raises(ValueError, match="only column names"):
            r.prcomp(f"~ {terms}", data=arrests)

    def test_its_arguments_are_not_ignored_without_it(self, arrests):
        with pytest.raises(TypeError, match="only with a formula"):
            r.prcomp(arrests, na_action="omit")


def test_a_misspelt_argument_is_an_error():
    x = r.datasets.load("USArrests")
    with pytest.raises(TypeError, match="scaled"):
        r.prcomp(x, scaled=True)
    with pytest.raises(TypeError, match=r"takes no `digits`: give it to `r\.print`"):
        r.summary(r.prcomp(x), digits=3)
