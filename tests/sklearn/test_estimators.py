"""The estimators keep scikit-learn's rules, and give R's answers."""

import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import rport as r
from rport.base.random import resolve
from rport.sklearn import PAM, PCA, HClust, KMeans, Scaler
from tests.paths import FIXTURES

IN_R = r.readRDS(FIXTURES / "predictions.rds")
ARRESTS = r.datasets.load("USArrests")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [Scaler(), PCA(), KMeans(), HClust(), PAM()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    statuses = [found["status"] for found in check_estimator(estimator)]
    assert statuses.count("passed") > 30


@pytest.mark.parametrize(
    ("clusterer", "in_r"),
    [
        (KMeans(4, nstart=25, random_state=2), "kmeans"),
        (HClust(4, "ward.D2"), "tree"),
        (PAM(4, "manhattan"), "medoids"),
    ],
)
def test_a_pipeline_has_rs_clusters_and_leaves_the_generator(clusterer, in_r):
    before = resolve(None).state
    labels = make_pipeline(Scaler(), clone(clusterer)).fit_predict(ARRESTS)
    assert labels.tolist() == (IN_R[in_r] - 1).tolist()
    assert np.array_equal(resolve(None).state, before)


def test_an_unseeded_estimator_leaves_the_generator_too():
    before = resolve(None).state
    KMeans(3).fit(ARRESTS)
    assert np.array_equal(resolve(None).state, before)


def test_scaler_has_rs_bits_on_new_rows():
    scaler = Scaler().set_output(transform="pandas").fit(ARRESTS.iloc[:35])
    new = scaler.transform(ARRESTS.iloc[35:])
    pd.testing.assert_frame_equal(
        new, IN_R["cases"]["kmeans"]["rows"], check_exact=True, check_names=False
    )
    assert np.allclose(scaler.inverse_transform(new), ARRESTS.iloc[35:])


@pytest.mark.parametrize("wanted", [2, 0.8])
def test_pca_has_rs_scores_and_signs(wanted):
    pca = PCA(wanted, scale=True).set_output(transform="pandas")
    for scores in (pca.fit_transform(ARRESTS), pca.transform(ARRESTS)):
        assert np.allclose(scores, IN_R["scores"], rtol=0, atol=1e-12)
        assert scores.index.equals(ARRESTS.index)
        assert scores.columns.tolist() == ["pca0", "pca1"]
    assert pca.components_.shape == (2, 4)
    whole = PCA(scale=True)
    assert np.allclose(whole.inverse_transform(whole.fit_transform(ARRESTS)), ARRESTS)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("column", ["Murder", "constant"])
@pytest.mark.parametrize("form", [pd.DataFrame.copy, np.array])
def test_new_rows_must_be_finite_even_where_a_column_has_no_weight(bad, column, form):
    x = ARRESTS.astype(float).assign(constant=1.0)
    spoilt = x.copy()
    spoilt.loc["Ohio", column] = bad
    for use in (PCA(1).fit(form(x)).transform, KMeans(2, random_state=1).fit(form(x)).predict):
        with pytest.raises(ValueError, match=r"Input X contains (NaN|infinity)"):
            use(form(spoilt))


def test_results_keep_the_rows_labels():
    model = make_pipeline(Scaler(), KMeans(4, random_state=1)).set_output(transform="pandas")
    assert model.fit(ARRESTS)[-1].result_.cluster.index.equals(ARRESTS.index)
    assert model.feature_names_in_.tolist() == ARRESTS.columns.tolist()


def test_a_tree_has_scikit_learns_children():
    x = Scaler().fit_transform(ARRESTS)
    theirs = AgglomerativeClustering(None, distance_threshold=4).fit(x)
    square = r.as_matrix(r.dist(x))
    ours = HClust(None, "ward.D2", metric="precomputed", distance_threshold=4).fit(square)
    assert np.array_equal(np.sort(ours.children_), np.sort(theirs.children_))
    assert np.allclose(ours.distances_, theirs.distances_)
    assert ours.n_clusters_ == theirs.n_clusters_


def test_a_search_and_a_saved_model(tmp_path):
    model = make_pipeline(Scaler(), PCA(2), KMeans(nstart=5, random_state=1))
    search = GridSearchCV(model, {"kmeans__n_clusters": [1, 3]}, cv=3).fit(ARRESTS)
    assert search.best_params_ == {"kmeans__n_clusters": 3}
    joblib.dump(search.best_estimator_, tmp_path / "model.joblib")
    pickled = pickle.dumps(search.best_estimator_)
    assert b"rport.sklearn:KMeans" in pickled
    for loaded in (joblib.load(tmp_path / "model.joblib"), pickle.loads(pickled)):
        assert np.array_equal(loaded.predict(ARRESTS), search.predict(ARRESTS))
