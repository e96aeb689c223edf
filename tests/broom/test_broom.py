"""What the comparison with R cannot show of broom's tables: labels, copies and errors."""

import numpy as np
import pandas as pd
import pytest

import rport as r

STATES = r.datasets.load("USArrests").head(12)
INDEXES = [pd.RangeIndex(12), pd.Index(range(120, 0, -10)), STATES.index]


@pytest.mark.parametrize("index", INDEXES)
def test_rows_are_named_by_their_own_labels(index):
    table = STATES.set_axis(index)
    pca = r.prcomp(table)
    for row, component, value in r.tidy(pca).itertuples(index=False):
        assert pca.x.loc[row, f"PC{component}"] == value
    assert r.augment(pca, table)[".rownames"].tolist() == index.tolist()
    medoids = r.pam(r.dist(table), 2)
    assert r.tidy(medoids)["value"].tolist() == index[medoids.id_med - 1].tolist()


@pytest.mark.parametrize("index", INDEXES[1:])
def test_sorted_or_selected_rows_get_their_own_clusters(index):
    table = STATES.set_axis(index)
    km = r.kmeans(table, table.iloc[:3])
    some = table.sort_values("Rape").head(7)
    assert r.augment(km, some)[".cluster"].to_dict() == km.cluster.loc[some.index].to_dict()


def test_an_array_takes_the_fits_labels():
    assert r.augment(r.pam(STATES, 2), STATES.to_numpy()).index.equals(STATES.index)


def test_results_share_nothing_with_the_data_or_the_fit():
    table = STATES.copy()
    pca = r.prcomp(table)
    scores = pca.x.copy()
    wide, long = r.augment(pca, table), r.tidy(pca)
    wide.iloc[0, 1:] = 0
    long.iloc[0, 2] = 0
    assert table.equals(STATES)
    assert pca.x.equals(scores)


def test_any_clustering_or_pca_is_augmented():
    cut, pca = r.hcut(STATES, 3), r.princomp(STATES)
    assert r.augment(cut)[".cluster"].tolist() == cut.cluster.tolist()
    assert np.array_equal(r.augment(pca)[".fittedComp.2"], pca.scores["Comp.2"])


def test_a_variable_named_like_a_figure_needs_another_name():
    km = r.kmeans(STATES.rename(columns={"Rape": "size"}), 2)
    with pytest.raises(ValueError, match="`col_names`"):
        r.tidy(km)
    assert r.tidy(km, col_names=list("abcd"))["size"].tolist() == km.size.tolist()


def test_glance_of_a_pca_points_to_tidy():
    with pytest.raises(TypeError, match="pcs"):
        r.glance(r.prcomp(STATES))
