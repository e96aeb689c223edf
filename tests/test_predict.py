"""New rows go to the cluster that R's own distances put them nearest to."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import rport as r
from tests.paths import FIXTURES

IN_R = r.readRDS(FIXTURES / "predictions.rds")
ARRESTS = r.datasets.load("USArrests")
OLD, NEW = ARRESTS.iloc[:35], ARRESTS.iloc[35:]
MANY = r.datasets.load("iris").iloc[:120, :4]
FITS = {
    "kmeans": lambda: r.kmeans(r.scale(OLD), 4, nstart=25, rng=r.RNG(2)),
    "pam": lambda: r.pam(OLD, 4),
    "manhattan": lambda: r.pam(MANY, 6, metric="man"),
    "variable": lambda: r.pam(MANY, 6, **{"metric": "manhattan", "keep_data": False}),
    "stand": lambda: r.pam(OLD, 4, stand=True),
    "gaps": lambda: r.pam(OLD, 4, metric="manhattan"),
    "clara": lambda: r.clara(MANY, 6, metric="manhattan"),
    "clara_stand": lambda: r.clara(MANY, 5, stand=True),
}


def through_rds(fit, folder):
    r.saveRDS(fit, folder / "fit.rds")
    return r.readRDS(folder / "fit.rds")


@pytest.mark.parametrize("name", FITS)
def test_a_fit_predicts_however_it_came(name, tmp_path):
    case, ours = IN_R["cases"][name], FITS[name]()
    rows = case["rows"].iloc[:, ::-1].assign(note="ignored")
    for fit in (case["fit"], ours, pickle.loads(pickle.dumps(ours)), through_rds(ours, tmp_path)):
        found = r.predict(fit, rows)
        assert found.tolist() == case["expected"].tolist()
        assert found.index.equals(rows.index)


def test_a_saved_model_predicts_in_another_process(tmp_path):
    x = r.scale(OLD)
    r.saveRDS({"x": x, "km": FITS["kmeans"]()}, tmp_path / "model.rds")
    code = (
        "import rport as r; m = r.readRDS('model.rds'); x = m['x']\n"
        "new = r.datasets.load('USArrests').iloc[35:]\n"
        "new = r.scale(new, r.attr(x, 'scaled:center'), r.attr(x, 'scaled:scale'))\n"
        "print(r.predict(m['km'], new).tolist())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(IN_R["cases"]["kmeans"]["expected"].tolist()), done.stderr


@pytest.mark.parametrize("order", "CF")
def test_many_rows_against_the_plain_formula(order):
    rng = np.random.default_rng(1)
    rows = np.array(rng.integers(0, 4, (40_001, 3)), float, order=order)
    km = r.kmeans(rows[:200], 5, rng=r.RNG(1))
    km.centers = km.centers.round()  # So that many rows tie.
    squares = ((rows[:, None] - km.centers.to_numpy()) ** 2).sum(axis=2)
    assert np.array_equal(r.predict(km, rows), squares.argmin(axis=1) + 1)


def test_an_empty_cluster_gets_no_rows():
    with pytest.warns(r.RWarning):
        km = r.kmeans([[0], [1], [2]], [[50], [1]], algorithm="Lloyd")
    assert r.predict(km, [[49], [0]]).tolist() == [2, 2]


def test_without_new_rows_it_gives_the_fitted_clusters():
    fit = FITS["pam"]()
    pd.testing.assert_series_equal(r.predict(fit), fit.clustering)
    assert r.predict(fit, NEW.iloc[:0]).empty


def test_eclust_scales_new_rows_as_it_scaled_its_own(tmp_path):
    fit = r.eclust(OLD, "kmeans", k=4, stand=True, nstart=25, graph=False)
    assert r.predict(fit, OLD.iloc[:, ::-1]).equals(fit.cluster)
    loaded = through_rds(fit, tmp_path)
    with pytest.raises(r.RefusedError, match="scaled:center"):
        r.predict(loaded, OLD)
    steps = (r.attr(loaded.data, name) for name in ("scaled:center", "scaled:scale"))
    assert r.predict(loaded, r.scale(OLD, *steps)).tolist() == fit.cluster.tolist()


@pytest.mark.parametrize(
    ("fit", "rows", "message"),
    [
        ("kmeans", NEW.drop(columns="Rape"), "no column named 'Rape'"),
        ("kmeans", NEW.assign(Rape=np.nan), "missing value .* row 'Oklahoma', column 'Rape'"),
        ("pam", NEW.assign(Rape=np.inf), "infinite value .* 'Rape'"),
        ("pam", NEW * np.nan, "'Oklahoma' .* shares no column"),
        ("pam", NEW * 1e200, "too far away"),
    ],
)
def test_rows_that_cannot_be_placed(fit, rows, message):
    with pytest.raises(ValueError, match=message):
        r.predict(FITS[fit](), rows)


def test_fits_that_cannot_place_rows():
    with pytest.raises(ValueError, match="not its distances"):
        r.predict(r.pam(r.dist(OLD), 3), NEW)
    with pytest.raises(ValueError, match="which metric"):
        r.predict(IN_R["no_witness"], MANY)
